"""The skill of default runs on everyday data, beside mlforecast and AutoETS on the same test rows.

python -m benchmarks.skill [NAME ...]
"""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import rashomon_lab
from benchmarks.earlier import ROOT, first_release
from benchmarks.forecasters import auto_ets, mlforecast
from benchmarks.measure import DATA, RASHOMON, cost_of, print_table
from rashomon_lab.ingest.clean.panel import read_panel
from rashomon_lab.ingest.design.build import build_design
from rashomon_lab.ingest.design.design import Design
from rashomon_lab.ingest.design.splits import Split
from rashomon_lab.settings import option
from rashomon_lab.study.sources import resolve

BY_NAME = {"data_dir": DATA, "form": "auto"}
ELEVEN: dict[str, dict[str, Any]] = {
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
TWO_MORE: dict[str, dict[str, Any]] = {"wild/spain_fuel_wide.csv": {"wide": True}, "etth1": BY_NAME}
HELD_OUT: dict[str, dict[str, Any]] = {
    "wild/AirQualityUCI.csv": {"time": "Date,Time", "target": "CO(GT)", "missing": "-200"},
    "wild/pjm_AEP_hourly.csv": {},
    "benchmarks/ecl_6clients_full.csv": {"wide": True, "largest": 1},
}
"""No choice in the search was made with a look at these."""
GROUPS = {"The eleven": ELEVEN, "Two more": TWO_MORE, "Held out": HELD_OUT}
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


def run(data: str | Path, options: dict[str, Any], out: str, checkout: Path) -> float:
    """The seconds of `rashomon run`, with the code in `checkout`."""
    flags = [option(name) + f"={value}" * (value is not True) for name, value in options.items()]
    env = {"PYTHONPATH": str(checkout)}
    return cost_of(RASHOMON, "run", data, *flags, "--out", out, env=env).seconds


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
    sets: dict[str, dict[str, Any]], earlier: Path, means: list[list[float]]
) -> Iterator[list[str]]:
    """A row for each data set. Its mean skills are added to `means`."""
    for name, options in sets.items():
        data = DATA.parent / name if "/" in name else name
        settings, source = resolve(data, options)
        design = build_design(read_panel(source, settings), settings)
        peers = peer_skills(design)
        with tempfile.TemporaryDirectory() as out:
            seconds = run(data, options, out, ROOT)
            ours = rashomon_lab.open(out).sql(VERDICT).iloc[0]
        with tempfile.TemporaryDirectory() as out:
            before = run(data, {k: v for k, v in options.items() if k != "form"}, out, earlier)
        means.append([ours["skill"], *peers.mean(axis=1)])
        yield [
            str(settings.study),
            design.form,
            f"{ours['skill']:.1f} ({ours['worst']:.0f})",
            *(f"{each.mean():.1f} ({each.min():.0f})" for each in peers),
            f"`{ours['verdict']}`",
            str(ours["members"]),
            f"{seconds:.0f}",
            f"{seconds / before:.2f}",
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="Parts of the names of the data sets to run.")
    given = parser.parse_args()
    if not (DATA.parent / "forecasting").is_dir():
        sys.exit("Set RASHOMON_DATA to the folder benchmarks/, beside forecasting/ and wild/.")
    columns = ["data", "form", "`quick`", *PEERS, "verdict", "members", "seconds", "time ratio"]
    means: dict[str, list[list[float]]] = {}
    with first_release() as earlier:
        for title, sets in GROUPS.items():
            if chosen := {
                k: v for k, v in sets.items() if any(n in k for n in given.names or [""])
            }:
                print_table(title, columns, measure(chosen, earlier, means.setdefault(title, [])))
    rows = [[title, *np.mean(each, axis=0).round(1)] for title, each in means.items()]
    print_table("Mean skill", ["data", "`quick`", *PEERS], rows)


if __name__ == "__main__":
    main()
