"""The skill of default runs on everyday data, beside mlforecast and AutoETS on the same test rows.

python -m benchmarks.skill [--against CHECKOUT] [NAME ...]
"""

import argparse
import resource
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import rashomon_lab
from benchmarks.forecasters import auto_ets, mlforecast
from benchmarks.measure import DATA, RASHOMON, cost_of, print_table
from rashomon_lab.ingest.clean.panel import read_panel
from rashomon_lab.ingest.design.build import Design, build_design
from rashomon_lab.ingest.design.splits import Split
from rashomon_lab.settings import option
from rashomon_lab.study.sources import resolve

BY_NAME = {"data_dir": DATA, "form": "auto"}
DEVELOPED_ON: dict[str, dict[str, Any]] = {
    "forecasting/australia_tourism.csv.gz": {"target": "Trips", "id": "Region,State,Purpose"},
    "forecasting/simulated_items_sales.csv": {"wide": True},
    "forecasting/bike_sharing_dataset_clean.csv.gz": {
        "target": "users",
        "horizon": 24,
        "known": "holiday,workingday,weather,temp,hum,windspeed",
    },
    "wild/prophet_peyton_manning.csv": {},
    "wild/walmart_weekly.csv": {"target": "Weekly_Sales", "id": "Store", "known": "Holiday_Flag"},
    "benchmarks/stallion.parquet": {
        "time": "date",
        "target": "volume",
        "id": "agency,sku",
        "known": "price_actual,discount_in_percent,avg_max_temp",
    },
    "m4_monthly": BY_NAME,
}
HELD_OUT: dict[str, dict[str, Any]] = {
    "forecasting/public-transport-madrid.csv": {"target": "total"},
    "forecasting/us_gasoline.csv": {},
    "forecasting/vic_electricity.csv.gz": {
        "time": "Time",
        "target": "Demand",
        "horizon": 48,
        "known": "Temperature,Holiday",
    },
    "etth2": BY_NAME,
}
PEERS: dict[str, Callable[[Design, Split], np.ndarray]] = {
    "mlforecast, differences": partial(mlforecast, on_differences=True),
    "mlforecast, levels": partial(mlforecast, on_differences=False),
    "AutoETS": auto_ets,
}
# A model that ignores its seed has the same scores in each fit of a window, and counts once.
VERDICT = """
    with windows as (
        select count(distinct (val_mae, test_mae)) as members
        from marts.model_scores where min_eps <= 0.05 group by window_id
    )
    select
        verdict, 100 * skill as skill, 100 * worst_window_skill as worst,
        (select min(members) from windows) as members
    from marts.verdicts where eps = 0.05
"""


def run(data: str | Path, options: dict[str, Any], out: str, checkout: Path) -> tuple[float, float]:
    """The seconds and CPU seconds of `rashomon run`, with the code in `checkout`."""
    flags = [option(name) + f"={value}" * (value is not True) for name, value in options.items()]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    cost = cost_of(RASHOMON, "run", data, *flags, "--out", out, env={"PYTHONPATH": str(checkout)})
    return cost.seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def peer_skills(design: Design) -> np.ndarray:
    """In %, peers by windows: how far the MAE lies below that of the best naive forecast."""
    skills = []
    for window_id, split in enumerate(design.splits):
        test = design.window(window_id).test
        naive = min(np.abs(each - test.y).mean() for each in test.naive.values())
        skills.append(
            [np.abs(peer(design, split) - test.y).mean() / naive for peer in PEERS.values()]
        )
    return 100 * (1 - np.array(skills).T)


def measure(
    sets: dict[str, dict[str, Any]], against: Path | None, means: list[list[float]]
) -> Iterator[list[str]]:
    """A row for each data set. Its mean skills are added to `means`."""
    for name, options in sets.items():
        data = DATA.parent / name if "/" in name else name
        settings, source = resolve(data, options)
        design = build_design(read_panel(source, settings), settings)
        peers = peer_skills(design)
        with tempfile.TemporaryDirectory() as out:
            seconds, cpu = run(data, options, out, Path(__file__).parents[1])
            ours = rashomon_lab.open(out).sql(VERDICT).iloc[0]
        times = [f"{seconds:.0f} / {cpu:.0f}"]
        if against:
            with tempfile.TemporaryDirectory() as out:
                earlier = run(data, {k: v for k, v in options.items() if k != "form"}, out, against)
            times += [f"{earlier[0]:.0f} / {earlier[1]:.0f}", f"{cpu / earlier[1]:.2f}"]
        means.append([ours["skill"], *peers.mean(axis=1)])
        yield [
            str(settings.study),
            design.form,
            f"{ours['skill']:.1f} ({ours['worst']:.0f})",
            *(f"{each.mean():.1f} ({each.min():.0f})" for each in peers),
            f"`{ours['verdict']}`",
            str(ours["members"]),
            *times,
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="Parts of the names of the data sets to run.")
    parser.add_argument("--against", type=Path, help="A checkout of an earlier version, to time.")
    given = parser.parse_args()
    if not (DATA.parent / "forecasting").is_dir():
        sys.exit("Set RASHOMON_DATA to the folder benchmarks/, beside forecasting/ and wild/.")
    against = given.against and given.against.resolve()
    columns = ["data", "form", "`quick`", *PEERS, "verdict", "members", "seconds / CPU"]
    columns += ["earlier", "CPU ratio"] if against else []
    means: dict[str, list[list[float]]] = {}
    for title, sets in (("Developed on", DEVELOPED_ON), ("Held out", HELD_OUT)):
        if chosen := {k: v for k, v in sets.items() if any(n in k for n in given.names or [""])}:
            print_table(title, columns, measure(chosen, against, means.setdefault(title, [])))
    means["All"] = [row for rows in means.values() for row in rows]
    rows = [[title, *np.mean(each, axis=0).round(1)] for title, each in means.items()]
    print_table("Mean skill", ["data", "`quick`", *PEERS], rows)


if __name__ == "__main__":
    main()
