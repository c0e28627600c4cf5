"""Run the six data sets of Rajasekar's thesis under AutoGluon and H2O, into one warehouse.

    python studies/replicate.py [--full] [--data-dir DIR]

Run it again to resume. It ends by printing the tables of docs/replication.md.
"""

import argparse
from pathlib import Path

import rashomon_lab

DEMAND = Path(__file__).with_name("monthly_demand.toml")
DATA = [DEMAND, "m4_monthly", "etth1", "etth2", "ettm1", "electricity"]
FULL = {"h2o": {"seeds": 3, "budget": 1800}, "autogluon": {"seeds": 3, "budget": 1800}}
# H2O stops at 20 models, as in the thesis. A short time limit could end it before XRT, its tenth.
REDUCED = {"h2o": {"seeds": 2}, "autogluon": {"seeds": 2, "budget": 180}}


def print_tables(lab: rashomon_lab.Lab) -> None:
    """Each query of the file starts with its title, as a comment."""
    for query in Path(__file__).with_name("replication.sql").read_text("utf-8").split(";\n\n"):
        table = lab.sql(query).map(lambda x: f"{x:.3f}" if isinstance(x, float) else x, "ignore")
        print(f"\n### {query.splitlines()[0].removeprefix('-- ')}\n")
        print(table.fillna("–").to_markdown(index=False, disable_numparse=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--full", action="store_true", help="the thesis's 3 seeds and 1,800 s a fit"
    )
    parser.add_argument("--data-dir", help="a folder with the benchmarks' files")
    parser.add_argument("--jobs", type=int, default=2, help="fits to run at once")
    parser.add_argument("--scheduler", help="a Dask scheduler's address")
    parser.add_argument("--out", default="rashomon-out")
    given = vars(parser.parse_args())
    efforts = FULL if given.pop("full") else REDUCED
    methods = {"method": ["interventional", "path_dependent"], "sampled_rows": 50}
    for engine, effort in efforts.items():
        for data in DATA:
            rashomon_lab.run(data, engine=engine, **effort, **methods, **given)
    print_tables(rashomon_lab.open(given["out"]))


if __name__ == "__main__":
    main()
