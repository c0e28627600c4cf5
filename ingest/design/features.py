"""Which features a study has, their values, and their groups."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np
import pandas as pd

from rashomon_lab.ingest import limits, names
from rashomon_lab.ingest.clean.panel import Panel
from rashomon_lab.ingest.design.calendar import calendar_features, calendar_values
from rashomon_lab.ingest.design.options import DesignOptions
from rashomon_lab.ingest.design.timeline import Timeline
from rashomon_lab.ingest.errors import InputError

DEFAULT_LAGS = 6


@dataclass(frozen=True)
class Feature:
    name: str
    kind: str
    variable: str
    back: int = 0
    """Steps from its latest reading to the label."""
    length: int = 1
    """Steps that it averages over."""
    is_static: bool = False
    """Whether it describes the series. It is read at the origin, in case it changes after all."""
    is_numbered: bool = False
    """Whether its text levels are just numbered, since their effect on the label would be nil."""


def plan_features(
    panel: Panel, options: DesignOptions, span: int, static: list[str], is_centred: bool
) -> list[Feature]:
    """Of `panel`, only the columns' types and the rows' times decide anything.

    `is_centred` says that each series' labels average about zero.
    """
    planned = []
    if not options.features_as_is or options.lags:
        lags = _target_lags(panel, options.lags, span)
        planned += [Feature(f"target_lag{n}", "target_lag", "target", span + n - 1) for n in lags]
    lengths = sorted(set(options.rolling) - {1})
    planned += [Feature(f"target_mean{n}", "target_lag", "target", span, n) for n in lengths]
    for name, column in panel.covariates.items():
        is_known, is_static = options.features_as_is or name in panel.known, name in static
        if is_known or is_static:
            back, is_numbered = 0 if is_known else span, is_static and is_centred
            planned.append(Feature(name, "covariate", name, back, 1, is_static, is_numbered))
            continue
        planned.append(Feature(f"{name}_lag1", "covariate", name, span))
        if isinstance(column, np.ndarray):
            planned += [Feature(f"{name}_mean{n}", "covariate", name, span, n) for n in lengths]
    if options.calendar and not options.features_as_is:
        taken = [each.name for each in planned]
        planned += [
            Feature(name, "calendar", name)
            for name in calendar_features(panel)
            if not any(_is_copy(panel, other, name) for other in names.matching(name, taken))
        ]
    if not planned:
        raise InputError("No column is left to be a feature. Add some, or drop --features-as-is.")
    limits.enforce("features", len(planned))
    free = names.unique(each.name for each in planned)
    return [replace(each, name=name) for each, name in zip(planned, free, strict=True)]


def feature_values(
    feature: Feature, panel: Panel, timeline: Timeline, target: np.ndarray
) -> np.ndarray:
    """For every row of the panel. Text comes as the number of its level, and -1 where blank."""
    if feature.kind == "calendar":
        return calendar_values(feature.variable, panel)
    source = target if feature.kind == "target_lag" else panel.covariates[feature.variable]
    if isinstance(source, pd.Categorical):
        source = source.codes.astype(np.float64)
    if feature.length > 1:
        return timeline.rolling_mean(source, feature.back, feature.length)
    if feature.is_static and feature.back:
        return np.append(source, np.nan)[timeline.latest(feature.back)]
    return timeline.lagged(source, feature.back)


def static_covariates(panel: Panel) -> list[str]:
    """Those that differ between series, and never within one."""
    is_within = np.diff(panel.series) == 0
    found = []
    for name, column in panel.covariates.items():
        changes = np.diff(column.codes if isinstance(column, pd.Categorical) else column) != 0
        if changes.any() and not changes[is_within].any():
            found.append(name)
    return found


def part_of(panel: Panel, rows: np.ndarray) -> Panel:
    if len(rows) == len(panel.step):
        return panel
    return replace(
        panel,
        series=panel.series[rows],
        step=panel.step[rows],
        time=None if panel.time is None else panel.time[rows],
        target=panel.target[rows],
        covariates={name: column[rows] for name, column in panel.covariates.items()},
    )


def describe(features: list[Feature], target: str, groups: tuple[str, ...]) -> pd.DataFrame:
    """The table `features`. A name in a group stands for that feature or that variable's."""
    covariates = list(dict.fromkeys(f.variable for f in features if f.kind == "covariate"))
    own = dict(zip(covariates, names.unique(["target", "calendar", *covariates])[2:], strict=True))
    built_in = {"target_lag": "target", "calendar": "calendar"}
    group_of = {f.name: built_in.get(f.kind) or own[f.variable] for f in features}
    members: dict[str, list[str]] = {}
    for each in features:
        aliases = [target] if each.kind == "target_lag" else []
        for alias in (each.name, group_of[each.name], *aliases):
            members.setdefault(alias, []).append(each.name)
    chosen: dict[str, str] = {}
    for group, _, listed in (each.partition("=") for each in groups):
        for alias in names.find_all([listed], members, "--group", "feature or variable"):
            for name in members[alias]:
                if chosen.setdefault(name, group.strip()) != group.strip():
                    raise InputError(f'"{name}" is in the groups "{chosen[name]}" and "{group}".')
    rows = [(f.name, chosen.get(f.name, group_of[f.name]), f.kind) for f in features]
    return pd.DataFrame(rows, columns=["feature", "feature_group", "kind"])


def same_season(season: int, span: int) -> int:
    """Steps back from the label to the latest known reading at its point of the season."""
    return ceil(span / season) * season


def _target_lags(panel: Panel, wanted: tuple[int, ...], span: int) -> list[int]:
    if len(wanted) > 1:
        return sorted(set(wanted))
    if wanted:
        limits.enforce("features", wanted[0])
        return list(range(1, wanted[0] + 1))
    length = np.median(pd.Series(panel.series).value_counts())
    backs = [same_season(season, span) for season in panel.interval.seasons]
    seasonal = [back - span + 1 for back in backs if 2.5 * back <= length]
    return sorted({*range(1, DEFAULT_LAGS + 1), *seasonal})


def _is_copy(panel: Panel, column: str, calendar: str) -> bool:
    """Whether the user's column of this name already is that calendar feature."""
    own = calendar_values(calendar, panel)
    return bool(np.array_equal(panel.covariates.get(column, ()), own))
