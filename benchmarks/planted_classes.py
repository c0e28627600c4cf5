"""Simulated records, with two classes or with no time, whose true drivers are known."""

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit

from benchmarks.planted import FEATURES, Draw

SHAPES = ("ordered", "equal", "shuffled")
ROWS = {1: 20_000, 10: 4000, 50: 2000}
"""By the percentage of positive rows."""
KINDS = (
    *(f"{shape}_{percent}" for percent in ROWS for shape in SHAPES),
    *(f"{shape}_number" for shape in SHAPES),
    *("shuffled_copies", "shuffled_clusters"),
)
EFFECTS = {"ordered": (1.6, 0.8, 0.3, 0, 0), "equal": (1.1, 1.1, 0.3, 0, 0)}


def draw(kind: str, batch: int, number: int) -> Draw:
    """Every other draw of classes has dates, many rows to each. The rest have no time."""
    random = np.random.default_rng([100 + KINDS.index(kind), batch, number])
    shape, variety = kind.split("_")
    percent = int(variety) if variety.isdigit() else 50
    X = random.normal(size=(ROWS[percent], len(FEATURES)))
    names = [str(name) for name in random.permutation(FEATURES)]
    effects = np.array(EFFECTS.get(shape, EFFECTS["ordered"]))
    # Half of the draws have a bend that no linear model can follow.
    signal = (X if number % 4 < 2 else np.tanh(2 * X) / 0.8) @ effects
    if variety == "number":
        y = signal + 1.5 * random.normal(size=len(X))
    else:
        offset = brentq(lambda at: expit(signal + at).mean() - percent / 100, -20, 20)
        y = (random.random(len(X)) < expit(signal + offset)).astype(float)
    if shape == "shuffled":
        y, effects = random.permutation(y), 0 * effects

    table = pd.DataFrame(X, columns=names)[list(FEATURES)].assign(y=y)
    settings = {"target": "y", "features_as_is": True, "explain_rows": 500}
    if variety != "number":
        settings |= {"positive": 1, "eps": 0.02}
    if variety in ("copies", "clusters"):  # Models could learn these by heart.
        table = table.iloc[np.repeat(np.arange(len(table) // 5), 5)]
    if variety == "clusters":
        table[list(FEATURES)] += 0.01 * random.normal(size=X.shape)
        table, settings = table.assign(customer=table.index), settings | {"cluster": "customer"}
    if variety.isdigit() and number % 2:
        days = random.integers(0, 200, len(table))
        table["day"] = pd.Timestamp("2020") + pd.to_timedelta(days, "D")
    depths = {"ordered": (1, 2), "equal": (2,)}.get(shape, ())
    truth = pd.DataFrame([effects], columns=names)
    return Draw(table.reset_index(drop=True), settings, truth, [set(names[:d]) for d in depths])
