"""How often `check --steady` raises a false alarm in twelve refits, and what it catches."""

from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from scipy.signal import lfilter
from sklearn.metrics import ndcg_score

from benchmarks import draws as harness
from rashomon_lab.ingest.imports.stored import Stored
from rashomon_lab.output import Output
from rashomon_lab.study.comparing import study_tables
from rashomon_lab.study.comparison_input import Comparison, read_refits
from rashomon_lab.study.inventory import loaded_fits
from rashomon_lab.warehouse.load import Study, load

CHANGING = ("sudden", "gradual", "searched_change")
KINDS = ("ordered", "tied", "copies", "seasonal", *CHANGING[:2], "searched", CHANGING[2])
"""The searched kinds are runs of the quick engine. The others are one model a month."""
REFITS, HISTORY = 12, 12
FEATURES = [*"abcdef", "season"]
NDCG_ALARM = 0.9


@dataclass(frozen=True)
class Run:
    X: pd.DataFrame
    y: pd.Series
    month: np.ndarray
    memory: int
    """The months that each refit learns from."""
    changes: bool


def draw(kind: str, batch: int, number: int) -> Run:
    random = np.random.default_rng([200 + KINDS.index(kind), batch, number])
    size, persistence = (300, 600)[number % 2], (0.0, 0.5, 0.8)[number % 3]
    month = np.repeat(np.arange(-HISTORY, REFITS), size)
    shocks = random.normal(size=(len(month), len(FEATURES))) * np.sqrt(1 - persistence**2)
    X = lfilter([1], [1, -persistence], shocks, axis=0)
    X[:, -1] = (month % 12 == random.integers(12)) & (random.random(len(month)) < 0.5)
    effects = np.zeros_like(X)
    if kind == "searched":
        kind = ("tied", "copies", "seasonal")[number // 3 % 3]
    effects[:, :3] = (3, 3, 1) if kind in ("tied", "copies") else (4, 2, 1)
    memory = int(random.choice([12, 24] if kind == "seasonal" else [2, 6, 12, 24]))
    if kind == "copies":
        X[:, 1] = 0.99 * X[:, 0] + np.sqrt(1 - 0.99**2) * X[:, 1]
    elif kind == "seasonal":
        effects[:, -1] = 20
    elif kind in ("sudden", "gradual"):
        memory = int(random.choice([1, 2] if kind == "sudden" else [6, 8]))
        effects[month >= random.integers(1, 9 if kind == "sudden" else 5), :2] = (2, 4)
    elif kind == "searched_change":
        effects[month >= random.integers(-2, 2), :2] = (0, 6)
    y = (np.tanh(2 * X) / 0.8 * effects).sum(axis=1) + random.normal(0, 2.5, len(month))
    return Run(pd.DataFrame(X, columns=FEATURES), pd.Series(y), month, memory, kind in CHANGING)


def store(out: Output, runs: dict[str, Run]) -> None:
    done = {fit.study for fit in loaded_fits(out)}
    for name, run in runs.items():
        if name in done:
            continue
        if name.startswith("searched"):
            size = int((run.month == 0).sum())
            table = run.X.assign(y=run.y, time=pd.date_range("2020", periods=len(run.y), freq="h"))
            settings = {"target": "y", "features_as_is": True, "seeds": 1, "windows": REFITS}
            settings |= {"val_size": size, "test_size": size}
            harness.train(out, {name: SimpleNamespace(table=table, settings=settings)})
            continue
        models, X, y = {}, {}, {}
        for month in range(REFITS):
            past = (run.month < month) & (run.month >= month - run.memory)
            model = LGBMRegressor(n_estimators=60, num_leaves=8, n_jobs=1, verbose=-1)
            models[month] = {"production": model.fit(run.X[past], run.y[past])}
            X[month], y[month] = run.X[run.month == month], run.y[run.month == month]
        given = Comparison(study=name, eps=(0.05,))
        tables = study_tables(read_refits(models, X, y, given), Stored(), {}, given)
        load(out.warehouse, [Study(name, tables)])


def outcomes(out: Output, runs: dict[str, Run]) -> pd.DataFrame:
    by_study = partial(harness.by_study, out)
    moved = by_study("select study, window_id from marts.story_shifts where moved")
    charts = by_study(
        """select study, window_id, feature, avg(value) as value from marts.importances
        inner join marts.model_scores using (study, engine, seed, window_id, model)
        where min_eps <= 0.05 group by all"""
    )
    counts = {}
    for name, run in runs.items():
        chart = charts[name].pivot(index="window_id", columns="feature", values="value")
        baseline = chart.iloc[[0]]
        alarms = {
            "steady": set(moved[name].window_id),
            "NDCG": {n for n in chart.index if ndcg_score(baseline, chart.loc[[n]]) < NDCG_ALARM},
        }
        learnt = (chart["b"] > chart["a"]).idxmax()
        counts[name] = {
            f"{rule}: {what}": found if is_counted else None
            for rule, windows in alarms.items()
            for what, found, is_counted in (
                ("false alarm", bool(windows), not run.changes),
                ("caught when learnt", learnt in windows, run.changes),
                ("caught by then", any(n <= learnt for n in windows), run.changes),
            )
        }
    return pd.DataFrame.from_dict(counts, orient="index")


if __name__ == "__main__":
    harness.main(__doc__, KINDS, draw, outcomes, store)
