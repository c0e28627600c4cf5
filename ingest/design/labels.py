"""A window's labels and naive forecasts. Whatever is fitted here sees only its training rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rashomon_lab.ingest.clean.panel import Panel
from rashomon_lab.ingest.design.features import same_season
from rashomon_lab.ingest.design.timeline import Timeline

FEWEST_ROWS_TO_SCALE = 6


@dataclass(frozen=True)
class Labels:
    """For every row of the panel, in the target's own units."""

    y: np.ndarray
    base: np.ndarray | None
    """The reading that was subtracted, where y is a change."""
    last: np.ndarray
    seasonal: list[np.ndarray]


@dataclass(frozen=True)
class Scaling:
    """By series. The spread is NaN for a series that cannot be scaled."""

    centre: np.ndarray
    spread: np.ndarray

    def apply(self, values: np.ndarray, series: np.ndarray) -> np.ndarray:
        return (values - self.centre[series]) / self.spread[series]


def make_labels(panel: Panel, timeline: Timeline, span: int, difference: bool) -> Labels:
    if panel.layout != "series":
        return Labels(panel.target, None, np.full(len(panel.target), np.nan), [])
    last = timeline.last_known(panel.target, span)
    backs = [same_season(season, span) for season in panel.interval.seasons]
    seasonal = [timeline.lagged(panel.target, back) for back in backs]
    if not difference:
        return Labels(panel.target, None, last, seasonal)
    base = timeline.lagged(panel.target, span)
    change = panel.target - base
    seasonal = [each - base for each in seasonal]
    seasonal += [timeline.lagged(change, back) for back in backs]
    return Labels(change, base, last - base, seasonal)


def fit_scaling(labels: Labels, train: np.ndarray, series: np.ndarray, count: int) -> Scaling:
    groups = pd.Series(labels.y[train]).groupby(series[train])
    stats = groups.agg(["mean", "std", "size"]).reindex(range(count))
    varies = stats["std"] > 1e-9 * stats["mean"].abs()
    spread = stats["std"].where(varies & (stats["size"] >= FEWEST_ROWS_TO_SCALE))
    # A series that mostly sits at one value, as before a launch, does not yet show its size.
    is_flat = (groups.quantile(0.25) == groups.quantile(0.5)).reindex(
        range(count), fill_value=False
    )
    spread = spread.mask(is_flat, spread.clip(lower=spread.dropna().median()))
    centre = stats["mean"].to_numpy() if labels.base is None else np.zeros(count)
    return Scaling(centre, spread.to_numpy())


def naive_forecasts(
    labels: Labels, scaling: Scaling, rows: np.ndarray, series: np.ndarray, tail: slice, head: int
) -> dict[str, np.ndarray]:
    """For `rows`, whose training part ends with `tail`.

    A weak baseline would pass noise off as skill. So where a forecast has several forms, such as
    a daily and a weekly season, it takes the one that does best on the tail.
    """
    own = series[rows]
    y = scaling.apply(labels.y[rows], own)

    def medians(stop: int) -> list[np.ndarray]:
        forms = [_medians(y, own, stop), np.full(len(y), np.median(y[:stop]))]
        if labels.base is not None:  # Noise around a level, differenced, is easy to forecast.
            base = labels.base[rows]
            forms.append(scaling.apply(_medians(labels.y[rows] + base, own, stop) - base, own))
        return forms

    def best(forms: list[np.ndarray]) -> int:
        return int(np.argmin([np.abs(form[tail] - y[tail]).mean() for form in forms]))

    def completed(forecast: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
        scaled = scaling.apply(forecast[rows], own)
        return np.where(np.isnan(scaled), otherwise, scaled)

    median = medians(tail.stop)[best(medians(head))]
    if np.isnan(labels.last).all():  # Records have no past.
        return {"median": median}
    last = completed(labels.last, median)
    seasonal = [completed(each, last) for each in labels.seasonal] or [last]
    return {"last": last, "seasonal": seasonal[best(seasonal)], "median": median}


def _medians(values: np.ndarray, series: np.ndarray, stop: int) -> np.ndarray:
    """Each series' median over the first rows, or all series' for one that has none."""
    each = pd.Series(values[:stop]).groupby(series[:stop]).median()
    return each.reindex(series, fill_value=np.median(values[:stop])).to_numpy()
