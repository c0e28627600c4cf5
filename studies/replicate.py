"""Run the six data sets of Rajasekar's thesis under AutoGluon and H2O, into one warehouse.

    python studies/replicate.py [--full | --auto] [--data-dir DIR]

Run it again to resume. It ends by printing the tables of docs/evidence/replication.md.
"""

import argparse
from pathlib import Path

import rashomon_lab

DEMAND = Path(__file__).with_name("monthly_demand.toml")
MONTHLY = [DEMAND, "m4_monthly"]
ETT = ["etth1", "etth2", "ettm1"]
ALL = [*MONTHLY, *ETT, "electricity"]
COMMON = {"method": ["interventional", "path_dependent"], "sampled_rows": 50}
FULL = [(engine, ALL, {"seeds": 3, "budget": 1800}) for engine in ("h2o", "autogluon")]
REDUCED = [
    # H2O stops at 20 models, as in the thesis. A time limit could end it before XRT, its tenth.
    ("h2o", ALL, {"seeds": 2}),
    ("autogluon", MONTHLY, {"seeds": 2, "budget": 180}),
    # Here a row of the stackers and of the forests' paths takes some ten seconds.
    ("autogluon", ETT, {"seeds": 2, "budget": 120, "sampled_rows": 20}),
    # With 120 s on one core, half of these fits end without a model.
    ("autogluon", ["electricity"], {"seeds": 2, "budget": 240, "sampled_rows": 20}),
]

AUTO = [
    ("quick", ALL, {"form": "auto", "seeds": 2}),
    ("h2o", ["m4_monthly"], {"form": "auto", "seeds": 2}),
    ("autogluon", ["m4_monthly"], {"form": "auto", "seeds": 2, "budget": 120}),
]


def print_tables(lab: rashomon_lab.Lab, queries: str = "replication.sql") -> None:
    """Each query of the file starts with its title, as a comment."""
    for query in Path(__file__).with_name(queries).read_text("utf-8").split(";\n\n"):
        table = lab.sql(query).map(lambda x: f"{x:.3f}" if isinstance(x, float) else x, "ignore")
        print(f"\n### {query.splitlines()[0].removeprefix('-- ')}\n")
        print(table.fillna("–").to_markdown(index=False, disable_numparse=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--full", action="store_true", help="the thesis's 3 seeds and 1,800 s a fit"
    )
    parser.add_argument("--auto", action="store_true", help="today's features, under --form auto")
    parser.add_argument("--data-dir", help="a folder with the benchmarks' files")
    parser.add_argument("--jobs", type=int, default=2, help="fits to run at once")
    parser.add_argument("--scheduler", help="a Dask scheduler's address")
    parser.add_argument("--out", default="rashomon-out")
    given = vars(parser.parse_args())
    is_full, is_auto = given.pop("full"), given.pop("auto")
    for engine, sets, effort in AUTO if is_auto else FULL if is_full else REDUCED:
        for data in sets:
            rashomon_lab.run(data, engine=engine, **({} if is_auto else COMMON) | effort, **given)
    print_tables(
        rashomon_lab.open(given["out"]), "with_skill.sql" if is_auto else "replication.sql"
    )


if __name__ == "__main__":
    main()
