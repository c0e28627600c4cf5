"""Simulated panels of stores, where history dominates and the levers' true effects are known."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import lfilter

KINDS = ("idle", "copies", "bend", "regions", "additive", "pair", "units")
STORES, DAYS = 8, 400
MEMORY = 0.9
"""The part of yesterday's sales that carries over."""
PRICE, PROMO = -1.2, 1.4
"""Their effects, in standard deviations of the noise. Price has a standard deviation of 1."""


@dataclass
class Levers:
    table: pd.DataFrame
    settings: dict[str, Any]
    slopes: dict[str, np.ndarray]
    """Of the features that have a direction: in each store, in the target's units."""
    weights: dict[str, float]
    """The true mean |effect| of each covariate that has one."""
    bends: set[str] = field(default_factory=set)
    needed: set[str] = field(default_factory=lambda: {"target", "price", "promo"})
    pairs: list[set[str]] = field(default_factory=list)
    tolerated: set[str] = field(default_factory=set)
    """What marks the stores for which an effect differs. Any of them may carry that interaction."""

    def stores(self, segment: str) -> np.ndarray:
        rows = self.table.drop_duplicates("store")
        column, _, value = segment.partition("=")
        return np.flatnonzero(rows[column] == value) if value else np.arange(STORES)

    def direction(self, feature: str, segment: str) -> str:
        if feature in self.bends:
            return "bends"
        slope = self.slopes.get(feature, np.zeros(STORES))[self.stores(segment)].mean()
        return "none" if slope == 0 else "raises" if slope > 0 else "lowers"


def draw(kind: str, batch: int, number: int) -> Levers:
    random = np.random.default_rng([100 + KINDS.index(kind), batch, number])
    memory = (0.0, 0.5, 0.8)[number % 3]

    def covariate() -> np.ndarray:
        shocks = random.normal(size=(STORES, DAYS + 50)) * np.sqrt(1 - memory**2)
        return lfilter([1], [1, -memory], shocks)[:, 50:]

    def like(x: np.ndarray, correlation: float) -> np.ndarray:
        return correlation * x + np.sqrt(1 - correlation**2) * covariate()

    scale = 100 * random.lognormal(0, 0.4 if kind == "units" else 1, STORES)
    # A lever moves each store in proportion to its size, or all stores by the same amount.
    reach = np.full(STORES, scale.mean()) if kind == "units" else scale
    x = {"price": covariate(), "promo": (random.random((STORES, DAYS)) < 0.3).astype(float)}
    x |= {f"idle{each}": covariate() for each in range(30 if kind == "idle" else 2)}
    slopes = {"price": PRICE * reach, "promo": PROMO * reach}
    truth = Levers(pd.DataFrame(), {}, slopes, {"price": 0.8 * -PRICE, "promo": 0.42 * PROMO})
    region = np.array(["north", "south"])[np.arange(STORES) % 2]
    curved = np.zeros((STORES, DAYS))
    if kind == "copies":
        x["list_price"] = like(x["price"], random.choice([0.97, 0.99, 0.999]))
        truth.needed.remove("price")
    elif kind == "bend":
        x["temp"] = covariate()
        curved = 2.5 * (np.minimum(np.abs(x["temp"]), 2) - 0.8)
        truth.bends, truth.weights["temp"] = {"temp"}, 1.15
    elif kind == "regions":
        x["display"] = covariate()
        slopes["display"] = np.where(region == "north", 1.5, -1.5) * scale
        truth.weights |= {"display": 0.6, "region": 0.6}
        truth.pairs, truth.tolerated = [{"display", "region"}], {"region", "target_level"}
    elif kind == "additive":
        x["temp"] = like(x["price"], 0.7)
        slopes["temp"], truth.weights["temp"] = 1.2 * scale, 0.96
    elif kind == "pair":
        x["temp"] = covariate()
        curved = 3 * (x["promo"] - 0.3) * x["temp"]
        truth.pairs, truth.tolerated = [{"promo", "temp"}], set()
        truth.weights |= {"temp": 0.5, "promo": 0.77}
    elif kind == "units":
        truth.tolerated = {"target_level"}
    truth.needed |= {"temp", "display"} & set(x)

    pushes = sum(slopes[name][:, None] * x[name] for name in slopes)
    pushes += scale[:, None] * (curved + random.normal(size=(STORES, DAYS)))
    sales = lfilter([1], [1, -MEMORY], pushes) + 40 * scale[:, None]
    slopes["target_lag1"] = scale
    keys = {
        "store": np.repeat([f"s{each}" for each in range(STORES)], DAYS),
        "day": np.tile(pd.date_range("2020-01-01", periods=DAYS), STORES),
    }
    columns = {str(name): x[name].ravel() for name in random.permutation(list(x))}
    truth.table = pd.DataFrame(keys | columns | {"sales": sales.ravel()})
    truth.settings = {"time": "day", "target": "sales", "id": ["store"], "known": list(x)}
    truth.settings |= {"refits": 8, "interactions": kind != "idle" or number % 4 == 0}
    if kind == "regions":
        truth.table["region"] = np.repeat(region, DAYS)
        # Few recipes follow a sign that differs, so a smaller search often leaves too few members.
        truth.settings |= {"by": ["region"], "seeds": 3, "max_models": None}
    return truth
