"""Which features a study has."""

from dataclasses import dataclass, replace
from math import ceil
from typing import Literal

import numpy as np
import pandas as pd

from rashomon_lab.ingest import limits, names
from rashomon_lab.ingest.clean.panel import Panel
from rashomon_lab.ingest.design.calendar import calendar_features, calendar_values
from rashomon_lab.ingest.design.options import DesignOptions
from rashomon_lab.ingest.design.public_holidays import HOLIDAY_FEATURES
from rashomon_lab.ingest.errors import InputError

DEFAULT_LAGS = 6
SEASONS_FOR_A_LAG = 2.5
SEASONS_IN_A_MEAN = 4
DAYS_IN_52_WEEKS = 364

Reading = Literal["value", "latest", "mean", "season_mean", "change", "level", "holiday"]


@dataclass(frozen=True)
class Feature:
    name: str
    kind: str
    variable: str
    back: int = 0
    """Steps from its latest reading to the label."""
    reading: Reading = "value"
    """`latest` looks further back where that step has no reading."""
    length: int = 1
    """Steps that a mean or a change covers, or the season of a mean over seasons."""
    is_relative: bool = False
    """Whether the target's latest reading is subtracted from it."""
    is_numbered: bool = False
    """Whether its text levels are just numbered, since their effect on the label would be nil."""

    @property
    def is_lagged(self) -> bool:
        """Unlike a known or a static covariate."""
        return self.back > 0 and self.reading != "latest"

    @property
    def is_past_level(self) -> bool:
        """The target's latest reading, or a lagged covariate."""
        return self.is_lagged if self.kind == "covariate" else self.reading == "latest"


def plan_features(
    panel: Panel, options: DesignOptions, static: list[str], is_scaled: bool, is_relative: bool
) -> list[Feature]:
    """Of `panel`, only the columns' types and the rows' times decide anything."""
    span, lengths = options.span, sorted(set(options.rolling) - {1})
    planned = _target_features(panel, options, is_relative)
    is_centred = is_scaled or is_relative or options.difference
    for name, column in panel.covariates.items():
        feature = Feature(name, "covariate", name, is_numbered=name in static and is_centred)
        if options.features_as_is or name in panel.known:
            planned.append(feature)
        elif name in static:  # It is read at the origin, in case it changes after all.
            planned.append(replace(feature, back=span, reading="latest"))
        else:
            planned.append(replace(feature, name=f"{name}_lag1", back=span))
            if isinstance(column, np.ndarray):
                planned += [
                    Feature(f"{name}_mean{n}", "covariate", name, span, "mean", n) for n in lengths
                ]
    if options.calendar and not options.features_as_is:
        taken = [each.name for each in planned]
        planned += [
            Feature(name, "calendar", name)
            for name in calendar_features(panel)
            if not any(_is_copy(panel, other, name) for other in names.matching(name, taken))
        ]
    if options.holidays:
        planned += [Feature(name, "calendar", name, reading="holiday") for name in HOLIDAY_FEATURES]
    if not planned:
        raise InputError("No column is left to be a feature. Add some, or drop --features-as-is.")
    limits.enforce("features", len(planned))
    free = names.unique(each.name for each in planned)
    return [replace(each, name=name) for each, name in zip(planned, free, strict=True)]


def static_covariates(panel: Panel) -> list[str]:
    """Those that differ between series, and never within one."""
    is_within = np.diff(panel.series) == 0
    found = []
    for name, column in panel.covariates.items():
        changes = np.diff(column.codes if isinstance(column, pd.Categorical) else column) != 0
        if changes.any() and not changes[is_within].any():
            found.append(name)
    return found


def same_season(season: int, span: int) -> int:
    """Steps back from the label to the latest known reading at its point of the season."""
    return ceil(span / season) * season


def _target_features(panel: Panel, options: DesignOptions, is_relative: bool) -> list[Feature]:
    """In the relative form the first is the latest reading, and other levels are relative to it."""
    span = options.span
    is_default = not (options.lags or options.features_as_is)
    is_full = is_default and options.features != "basic"
    steps = float(pd.Series(panel.series).value_counts().median())
    cycles = panel.interval.seasons
    if is_full and str(panel.interval) == "1 day":
        cycles = (*cycles, DAYS_IN_52_WEEKS)
    backs = {n: back for n in cycles if SEASONS_FOR_A_LAG * (back := same_season(n, span)) <= steps}

    lags = _listed_lags(options.lags) | ({1} if is_relative else set())
    if is_default:
        lags |= {*range(1, DEFAULT_LAGS + 1), *(back - span + 1 for back in backs.values())}
    lengths = set(options.rolling) - {1}
    if is_full:
        lags |= {back - span + 1 + side for back in backs.values() for side in (-1, 1)} - {0}
        if not options.rolling:
            lengths = {
                n for n in _mean_lengths(panel.interval.seasons) if SEASONS_FOR_A_LAG * n <= steps
            }

    def feature(name: str, back: int, reading: Reading, length: int = 1) -> Feature:
        is_compared = is_relative and reading in ("value", "mean", "season_mean")
        return Feature(f"target_{name}", "target_lag", "target", back, reading, length, is_compared)

    planned = [
        feature(f"lag{n}", span + n - 1, "latest" if is_relative and n == 1 else "value")
        for n in sorted(lags)
    ]
    planned += [feature(f"mean{n}", span, "mean", n) for n in sorted(lengths)]
    if is_full:
        planned += [
            feature(f"season_mean{n}", back, "season_mean", n)
            for n, back in backs.items()
            if n > 1 and SEASONS_FOR_A_LAG * SEASONS_IN_A_MEAN * n <= steps
        ]
    if is_full and not options.difference:
        planned += [
            feature(f"change{n}", back, "change", span) for n, back in backs.items() if back > span
        ]
        if len(panel.series_names) > 1:
            planned.append(feature("level", span, "level"))
    return planned


def _listed_lags(wanted: tuple[int, ...]) -> set[int]:
    if len(wanted) != 1:
        return set(wanted)
    limits.enforce("features", wanted[0])
    return set(range(1, wanted[0] + 1))


def _mean_lengths(seasons: tuple[int, ...]) -> set[int]:
    """Each season, and for a lone one also four of it if it is short, or else its quarter."""
    if len(seasons) != 1:
        return set(seasons or (4, 16)) - {1}
    return {seasons[0], 4 * seasons[0] if seasons[0] < 12 else seasons[0] // 4} - {1}


def _is_copy(panel: Panel, column: str, calendar: str) -> bool:
    """Whether the user's column of this name already is that calendar feature."""
    own = calendar_values(calendar, panel)
    return bool(np.array_equal(panel.covariates.get(column, ()), own))
