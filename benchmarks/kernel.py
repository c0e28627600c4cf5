"""`rashomon_lab.explain`, with its conversion and its check, against the fastest peer.

Arguments choose among the parts (peers, sizes, cores) and the kinds (see `KINDS`).
"""

import sys
from collections.abc import Iterator
from contextlib import suppress
from statistics import geometric_mean
from typing import Any

import catboost
import lightgbm
import numpy as np
import pandas as pd
import xgboost
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from threadpoolctl import threadpool_limits

from benchmarks.measure import best_time, data_file, print_table
from benchmarks.peers import KINDS, Background, Kind, on_one_core
from rashomon_lab.ingest.clean.panel import read_panel
from rashomon_lab.ingest.design.build import build_design
from rashomon_lab.ingest.design.options import DesignOptions
from rashomon_lab.training.explain.convert import to_trees
from rashomon_lab.training.explain.kernel.interventional import explain_trees, prepare

TRAINING_ROWS = 10_000
CHECKED_ROWS = 10
ONE = {"n_jobs": 1, "random_state": 0}
SHAPES = {
    "LightGBM, 200 trees of 31 leaves": lambda: lightgbm.LGBMRegressor(
        n_estimators=200, verbose=-1, **ONE
    ),
    "XGBoost, 100 trees of depth 8": lambda: xgboost.XGBRegressor(max_depth=8, **ONE),
    "CatBoost, 300 trees of depth 6": lambda: catboost.CatBoostRegressor(
        300, verbose=0, thread_count=1, allow_writing_files=False
    ),
    "random forest, 50 trees of depth 6": lambda: RandomForestRegressor(50, max_depth=6, **ONE),
    "extra trees, 4 of full depth": lambda: ExtraTreesRegressor(4, **ONE),
    "random forest, 4 of full depth": lambda: RandomForestRegressor(4, **ONE),
}
# The peers would need many minutes for four full trees on the larger sizes.
OTHER_SHAPES = {name: SHAPES[name] for name in list(SHAPES)[::3]} | {
    "random forest, 1 of full depth": lambda: RandomForestRegressor(1, **ONE)
}
DATA_SETS = {
    "ETTh1": ("ETTh1.csv", {"target": "HUFL"}),
    "Electricity": ("ecl_6clients_full.csv", {"wide": True}),
    "Stallion": ("stallion.parquet", {"target": "volume", "time": "date", "id": "agency,sku"}),
}
PARTS = ("peers", "sizes", "cores")

Table = tuple[pd.DataFrame, np.ndarray]


def features(name: str) -> Table:
    """The complete training rows of a study's last window, in random order."""
    file, given = DATA_SETS[name]
    options = DesignOptions(form="level", features="basic", **given)
    design = build_design(read_panel(data_file(file), options), options)
    train = design.window(design.n_windows - 1).train
    rows = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(train.X).any(axis=1)))
    return pd.DataFrame(train.X[rows], dtype=float).add_prefix("x"), train.y[rows]


def wide_features() -> Table:
    """200 lags of one load."""
    load = pd.read_csv(data_file("ETTh2.csv"))["HUFL"].astype("float32").astype(float)
    lags = pd.concat({f"x{k}": load.shift(k) for k in range(1, 201)}, axis=1).dropna()
    lags = lags.sample(frac=1, random_state=0)
    return lags.reset_index(drop=True), load[lags.index].to_numpy()


def fitted(shape: str, table: Table) -> Any:
    with threadpool_limits(1):
        return (SHAPES | OTHER_SHAPES)[shape]().fit(
            table[0][:TRAINING_ROWS], table[1][:TRAINING_ROWS]
        )


def difference_from_peer(kind: Kind, model: Any, X: pd.DataFrame, background: Background) -> float:
    """As a part of the largest value. This also loads the compiled kernel."""
    with threadpool_limits(1):  # A process that is forked after OpenMP has made threads hangs.
        values = kind.ours(model, X, background)
        # The other peers misroute some rows that lie on a threshold.
        for name in filter(kind.peers.__contains__, ("own library", "shapiq")):
            with suppress(NotImplementedError):
                expected = kind.peers[name](model, X, background)
                break
    difference = np.abs(values - expected).max() / np.abs(values).max()
    if not difference <= 1e-5:
        raise RuntimeError(f"Our values differ from {name}'s by {difference:.0e} of the largest.")
    return difference


def race(kind: Kind, model: Any, table: Table, n: int, m: int) -> tuple[float, list[str]]:
    X = table[0].tail(n).reset_index(drop=True)
    background = table[0].head(m) if kind.has_background else None
    difference = difference_from_peer(kind, model, X[:CHECKED_ROWS], background)
    result = on_one_core(kind.ours, model, X, background, None)
    if isinstance(result, str):
        raise RuntimeError(result)
    seconds, values = result
    cells, best = {}, None
    # The likely winner goes first, so that the others can be stopped early.
    is_deep = getattr(model, "max_depth", 0) is None and hasattr(model, "estimators_")
    order = list(kind.peers)
    if is_deep or n < 100:
        order.sort(key=lambda name: name == "woodelf")
    for name in order:
        result = on_one_core(kind.peers[name], model, X, background, best)
        cells[name] = result if isinstance(result, str) else f"{result[0]:.3g}"
        if not isinstance(result, str):
            best = min(result[0], best or np.inf)
            if not np.abs(result[1] - values).mean() <= 0.01 * np.abs(values).mean():
                cells[name] += " (other values)"
    if best is None:
        raise RuntimeError(f"No peer finished: {cells}")
    shown = [f"{seconds:.3g}", *(cells[name] for name in kind.peers), f"{best / seconds:.1f}×"]
    return best / seconds, [*shown, f"{difference:.0e}"]


def main_cases(kind: Kind) -> Iterator[list[str]]:
    ratios = []
    for name in DATA_SETS:
        table = features(name)
        for shape in SHAPES:
            ratio, cells = race(kind, fitted(shape, table), table, 2000, 100)
            ratios.append(ratio)
            yield [name, shape, *cells]
    for name, figure in (("geometric mean", geometric_mean(ratios)), ("least", min(ratios))):
        yield ["all", name, "", *("" for _ in kind.peers), f"**{figure:.1f}×**", ""]


def other_sizes(kind: Kind) -> Iterator[list[str]]:
    table, wide = features("Electricity"), wide_features()
    for shape in OTHER_SHAPES:
        model = fitted(shape, table)
        yield ["50 rows", shape, *race(kind, model, table, 50, 100)[1]]
        yield ["100,000 rows", shape, *race(kind, model, table, 100_000, 100)[1]]
        if kind is KINDS["interventional"]:
            yield ["1,000 background rows", shape, *race(kind, model, table, 2000, 1000)[1]]
            yield ["200 features", shape, *race(kind, fitted(shape, wide), wide, 2000, 100)[1]]


def two_cores() -> Iterator[list[str]]:
    prepare()
    table = features("ETTh1")
    X, background = table[0].tail(2000).to_numpy(), table[0].head(100).to_numpy()
    for shape in SHAPES:
        trees = to_trees(fitted(shape, table))
        one, two = (
            best_time(lambda: explain_trees(trees, X, background, cores), 1.5)[0]  # noqa: B023
            for cores in (1, 2)
        )
        yield [shape, f"{one:.3g}", f"{two:.3g}", f"{one / two:.2f}×"]


def main(chosen: list[str]) -> None:
    parts = [part for part in PARTS if part in chosen] or PARTS
    for name in [name for name in KINDS if name in chosen] or KINDS:
        kind, title = KINDS[name], name.capitalize()
        peers = (f"{peer}, s" for peer in kind.peers)
        columns = ["case", "model", "ours, s", *peers, "ratio", "difference"]
        if "peers" in parts:
            print_table(f"{title}: 2,000 rows, one core", columns, main_cases(kind))
        if "sizes" in parts:
            print_table(f"{title}: other sizes, one core", columns, other_sizes(kind))
    if "cores" in parts:
        print_table("The kernel on two cores", ["model", "one, s", "two, s", "ratio"], two_cores())


if __name__ == "__main__":
    main(sys.argv[1:])
