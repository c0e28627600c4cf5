"""The table of features: each one's group, its variable, and what it is in plain words."""

import pandas as pd

from rashomon_lab.ingest import names
from rashomon_lab.ingest.clean.axis import Step
from rashomon_lab.ingest.clean.panel import Panel
from rashomon_lab.ingest.design.features import SEASONS_IN_A_MEAN, Feature
from rashomon_lab.ingest.design.options import DesignOptions
from rashomon_lab.ingest.errors import InputError

LARGER_UNITS = {
    "second": (60, "minute"),
    "minute": (60, "hour"),
    "hour": (24, "day"),
    "day": (7, "week"),
    "week": (52, "year"),
    "month": (12, "year"),
}
CALENDAR_WORDS = {
    "hour": "the hour of the day",
    "public_holiday": "public holidays",
    "after_holiday": "just after a public holiday",
    "before_holiday": "just before a public holiday",
}


def describe(features: list[Feature], panel: Panel, options: DesignOptions) -> pd.DataFrame:
    groups = _groups(features, panel.target_name, options.group)
    rows = [
        (
            each.name,
            groups[each.name],
            each.kind,
            "calendar" if each.kind == "calendar" else each.variable,
            _in_words(each, panel, options) + " (against the latest)" * each.is_relative,
        )
        for each in features
    ]
    return pd.DataFrame(
        rows, columns=["feature", "feature_group", "kind", "variable", "description"]
    )


def _groups(features: list[Feature], target: str, groups: tuple[str, ...]) -> dict[str, str]:
    """A name in a group stands for that feature or that variable's."""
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
    return group_of | chosen


def _in_words(feature: Feature, panel: Panel, options: DesignOptions) -> str:
    what = feature.variable
    if feature.kind == "calendar":
        return CALENDAR_WORDS.get(what, "the " + what.replace("_of_", " of the ").replace("_", " "))
    if feature.kind == "target_lag":
        what = "change in " * options.difference + panel.target_name
    elif not feature.is_lagged:
        return what
    back, length = (_duration(n, panel.interval) for n in (feature.back, feature.length))
    match feature.reading:
        case "mean":
            return f"mean {what} over the latest {length.removeprefix('a ').removeprefix('an ')}"
        case "season_mean":
            seasons = _duration(SEASONS_IN_A_MEAN * feature.length, panel.interval)
            cycle = length.removeprefix("a ").removeprefix("an ")
            return f"mean {what} at this point of the {cycle}, over {seasons}"
        case "change":
            return f"how {what} changed over the same stretch {back} earlier"
        case "level":
            return f"the series' mean {what} so far"
    return f"the latest {what}" if feature.back == options.span else f"{what} {back} earlier"


def _duration(steps: int, interval: Step) -> str:
    count, unit = steps * interval.count, interval.unit
    while unit in LARGER_UNITS and count % LARGER_UNITS[unit][0] == 0:
        count, unit = count // LARGER_UNITS[unit][0], LARGER_UNITS[unit][1]
    return f"{count:,} {unit}s" if count > 1 else f"{'an' if unit == 'hour' else 'a'} {unit}"
