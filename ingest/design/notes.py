"""What the user is told about a study's features and windows."""

import numpy as np

from rashomon_lab.ingest import names
from rashomon_lab.ingest.clean import screening
from rashomon_lab.ingest.clean.panel import Panel
from rashomon_lab.ingest.design.features import Feature
from rashomon_lab.ingest.design.splits import Split
from rashomon_lab.ingest.design.values import FeatureValues


def design_notes(
    planned: list[Feature], values: FeatureValues, splits: list[Split], units: str
) -> list[str]:
    first = splits[0]
    windows = f"{len(splits)} windows; the first" if len(splits) > 1 else "1 window, which"
    notes = [
        f"Made {len(planned):,} features and {windows} has {len(first.train):,} training, "
        f"{len(first.val):,} validation and {len(first.test):,} test rows. "
        + (
            f"Forecasts are {units}."
            if values.panel.positive
            else f"Labels are in units of {units}."
        )
    ]
    covariates = [each for each in planned if each.kind == "covariate"]
    if lagged := [each.variable for each in covariates if each.is_lagged]:
        notes.append(
            "Lagged, since --known does not name them as known in advance: "
            f"{names.listing(list(dict.fromkeys(lagged)), 12)}."
        )
    return [*notes, *_left_out(values.panel, splits), *_give_aways(covariates, values, first.train)]


def _left_out(panel: Panel, splits: list[Split]) -> list[str]:
    uses = np.zeros(len(panel.series_names), int)
    for split in splits:
        uses[panel.series[np.concatenate([split.train, split.val, split.test])]] += 1
    return [
        f"Left {len(out):,} series out of {where} windows, as too short or constant "
        f"there: {names.listing(out)}."
        for where, is_out in (("all", uses == 0), ("early", (uses > 0) & (uses < len(splits))))
        if (out := [panel.series_names[code] for code in np.flatnonzero(is_out)])
    ]


def _give_aways(covariates: list[Feature], values: FeatureValues, train: np.ndarray) -> list[str]:
    panel = values.panel
    columns = {each.name: values.of(each)[train] for each in covariates if not values.is_text(each)}
    found = screening.giving_away(columns, panel.target[train])
    # A smooth series follows from its own past, and so from the past of anything like it.
    is_lagged = all(each.is_lagged for each in covariates if each.name in found)
    past = values.timeline.lagged(panel.target, values.options.span)[train]
    if not found or (is_lagged and screening.giving_away({"past": past}, panel.target[train])):
        return []
    return [
        f"Warning: the target follows almost exactly from {names.listing(found)}. If that is not "
        "known at the forecast origin, it gives the target away: leave it out with --ignore."
    ]
