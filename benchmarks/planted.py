"""Simulated tables whose true drivers are known."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import lfilter

NUMERIC = ("ordered", "equal", "changing", "duplicates", "noise", "walk", "linear")
KINDS = (*NUMERIC, "staggered", "noise_text", "text_copies", "credit")
FEATURES = ("a", "b", "c", "d", "e")
ROWS = 1200


@dataclass(frozen=True)
class Draw:
    table: pd.DataFrame
    settings: dict[str, Any]
    effects: pd.DataFrame
    """The true coefficient of each feature at each time. All features have the same variance."""
    clear: list[set[str]]
    """The sets of leaders that a useful verdict must find."""

    def is_true(self, leaders: Sequence[str], periods: Sequence[tuple[Any, Any]]) -> bool:
        """In every period, each leader has a larger effect than each of the others."""
        for start, end in periods:
            effects = self.effects.loc[start:end].mean()
            inside = effects.reindex(leaders, fill_value=0.0)
            if inside.min() <= max(effects.drop(leaders, errors="ignore"), default=0.0) + 1e-9:
                return False
        return True


def draw(kind: str, batch: int, number: int) -> Draw:
    random = np.random.default_rng([KINDS.index(kind), batch, number])
    if kind == "staggered":
        return _staggered(random)
    if kind == "credit":
        return _credit(random)
    return _numeric(kind, number, random) if kind in NUMERIC else _with_text(kind, random)


def _numeric(kind: str, number: int, random: np.random.Generator) -> Draw:
    memory = (0.0, 0.5, 0.9)[number % 3]
    X = _autocorrelated(random, memory, len(FEATURES))
    noise = _autocorrelated(random, memory / 2, 1)[:, 0] * random.uniform(2, 3)
    effects = np.zeros_like(X)
    depths: tuple[int, ...] = ()
    if kind in ("ordered", "linear"):
        effects[:, :3], depths = (4, 2, 1), (1, 2, 3)
    elif kind == "equal":
        effects[:, :3], depths = (3, 3, 1), (2,)
    elif kind == "changing":
        change = int(ROWS * random.uniform(0.3, 0.8))
        effects[:change, :3], effects[change:, :3] = (4, 2, 1), (2, 4, 1)
    elif kind == "duplicates":
        likeness = random.choice([0.95, 0.99, 0.999])
        X[:, 1] = likeness * X[:, 0] + np.sqrt(1 - likeness**2) * X[:, 1]
        effects[:, :3], depths = (3, 3, 1), (2,)
    # A bend that no linear model can follow, scaled to a variance of about 1.
    response = X if kind == "linear" else np.tanh(2 * X) / 0.8
    target = (response * effects).sum(axis=1) + noise
    if kind == "noise":
        # Skewed noise too, on which the mean and the median differ.
        target = random.exponential(size=ROWS) if number % 2 else random.normal(size=ROWS)
    elif kind == "walk":
        target = random.normal(size=ROWS).cumsum()

    # Libraries break ties by column, so the roles go to the columns at random.
    names = [str(name) for name in random.permutation(FEATURES)]
    time = pd.date_range("2020-01-01", periods=ROWS, name="time")
    table = pd.DataFrame(X, time, names)[list(FEATURES)].assign(y=target).reset_index()
    settings: dict[str, Any] = {"time": "time", "target": "y"}
    if kind == "duplicates":
        settings["group"] = {"pair": names[:2]}
    if effects.any():
        settings["features_as_is"] = True
    else:
        # Forecasting changes brings the models of a walk closest to the naive forecast.
        settings |= {"lags": 2, "calendar": False, "difference": kind == "walk" and number % 2 == 1}
    return Draw(
        table, settings, pd.DataFrame(effects, time, names), [set(names[:d]) for d in depths]
    )


def _staggered(random: np.random.Generator) -> Draw:
    """Products that live at different times and share each day's shock, which nothing foretells."""
    time = pd.date_range("2020-01-01", periods=500, name="time")
    shock, temp = random.normal(size=(2, len(time)))
    lives = [
        pd.DataFrame({"time": time, "temp": temp, "y": shock, "sku": sku})[start : start + 250]
        for sku, start in enumerate(random.integers(0, 250, 12))
    ]
    table = pd.concat(lives)
    table["y"] += 0.3 * random.normal(size=len(table))
    settings = {"time": "time", "target": "y", "id": ["sku"], "known": ["temp"], "lags": 2}
    return Draw(table, settings | {"calendar": False}, pd.DataFrame(index=time), [])


def _with_text(kind: str, random: np.random.Generator) -> Draw:
    """An idle text of 150 levels, or a driving text that the table holds twice."""
    a, b, c = _autocorrelated(random, 0, 3).T
    table = pd.DataFrame(
        {"a": a, "b": b, "c": c, "y": 2 * random.normal(size=ROWS) + 2 * a + b + c / 2}
    )
    effects, clear = {"a": 2, "b": 1, "c": 0.5}, [{"a"}, {"a", "b"}]
    if kind == "noise_text":
        table["clerk"] = [f"clerk {each}" for each in random.integers(0, 150, ROWS)]
    else:
        level = random.integers(0, 20, ROWS)
        table["y"] += 4 * np.linspace(-1.7, 1.7, 20)[random.permutation(20)][level]
        table["town"] = [f"town {each}" for each in level]
        table["postcode"] = [f"P{each}" for each in random.permutation(20)[level]]
        # Either copy may take all of the credit, so only claims about both are true.
        effects, clear = effects | {"town": 3, "postcode": 3}, []
    return _as_is(table, effects, clear)


def _credit(random: np.random.Generator) -> Draw:
    """Rare defaults, from drivers that never change."""
    X = random.normal(size=(5 * ROWS, len(FEATURES)))
    effects = np.array([1.1, 0.6, 0.3, 0, 0])[random.permutation(len(FEATURES))]
    y = random.random(len(X)) < 1 / (1 + np.exp(2.9 - X @ effects))
    table = pd.DataFrame(X, columns=FEATURES).assign(y=y.astype(float))
    return _as_is(
        table, dict(zip(FEATURES, effects, strict=True)), [], metric="rmse", task="regression"
    )


def _as_is(table: pd.DataFrame, effects: dict, clear: list[set[str]], **more: Any) -> Draw:
    time = pd.date_range("2010-01-01", periods=len(table), name="time")
    settings = {"time": "time", "target": "y", "features_as_is": True, **more}
    return Draw(table.assign(time=time), settings, pd.DataFrame(effects, time), clear)


def _autocorrelated(random: np.random.Generator, memory: float, columns: int) -> np.ndarray:
    """AR(1) columns of variance 1."""
    shocks = random.normal(size=(ROWS + 100, columns)) * np.sqrt(1 - memory**2)
    return lfilter([1], [1, -memory], shocks, axis=0)[100:]
