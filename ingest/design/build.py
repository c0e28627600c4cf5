"""Clean series to features and leak-free rolling windows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from rashomon_lab.ingest import limits
from rashomon_lab.ingest.clean.panel import Panel, data_hash
from rashomon_lab.ingest.design import keys, tasks
from rashomon_lab.ingest.design.descriptions import describe
from rashomon_lab.ingest.design.design import Design
from rashomon_lab.ingest.design.features import plan_features, static_covariates
from rashomon_lab.ingest.design.form import choose_form
from rashomon_lab.ingest.design.labels import (
    FEWEST_ROWS_TO_SCALE,
    Labels,
    Scaling,
    fit_scaling,
    make_labels,
)
from rashomon_lab.ingest.design.matrix import float32_offset
from rashomon_lab.ingest.design.notes import design_notes
from rashomon_lab.ingest.design.options import DesignOptions
from rashomon_lab.ingest.design.random_splits import RandomSplits
from rashomon_lab.ingest.design.rolling_origin import RollingOrigin
from rashomon_lab.ingest.design.segments import find_segments
from rashomon_lab.ingest.design.splits import (
    FEWEST_SCORED_ROWS,
    FEWEST_TRAINING_ROWS,
    Cutoffs,
    Periods,
    Split,
    Splitter,
    hash_rows,
)
from rashomon_lab.ingest.design.timeline import Timeline, line_up
from rashomon_lab.ingest.design.values import FeatureValues
from rashomon_lab.ingest.errors import InputError


def build_design(
    panel: Panel, options: DesignOptions, cutoffs: Sequence[Cutoffs] = (), and_later: bool = False
) -> Design:
    """With `cutoffs`, those windows, and if asked all that later rows complete.

    The first ones decide the features.
    """
    if panel.facts["questions"]:
        raise InputError(panel.facts["questions"][0])
    tasks.refuse_unsuited(panel, options)
    span = options.span
    timeline = line_up(panel, options.align)
    if span > timeline.end:
        raise InputError(f"--horizon and --gap reach {span:,} steps back, past all of the data.")
    labels = make_labels(panel, timeline, span, options.difference)
    is_usable = ~np.isnan(labels.y)
    if not options.features_as_is or options.form == "relative":
        is_usable &= ~np.isnan(labels.last)
    rows = np.flatnonzero(is_usable)
    rows = rows[np.argsort(timeline.step[rows], kind="stable")]
    is_panel = len(panel.series_names) > 1
    wants_scale = is_panel and not options.features_as_is and panel.positive is None
    scale = wants_scale if options.scale is None else options.scale

    named_rows = keys.find_rows(panel, options.explain)
    splitter: Splitter = RollingOrigin(panel, timeline, rows, span, options)
    if panel.layout == "records":
        splitter = RandomSplits(timeline.step, rows, named_rows, options.windows)
    cutoffs = cutoffs or splitter.choose_cutoffs()
    if and_later:
        cutoffs = [*cutoffs, *splitter.cutoffs_after(cutoffs[-1])]
    periods = [splitter.periods(each) for each in cutoffs]
    keys.require_tested(panel, named_rows, periods)
    if panel.positive is not None:
        tasks.require_both_classes(panel, timeline.step, span, periods)
    hashes = hash_rows(panel, [each.seen for each in periods])
    splits = [
        Split(*_scaled(panel, timeline, labels, each, scale), dict(named), rows_hash)
        for each, named, rows_hash in zip(periods, cutoffs, hashes, strict=True)
    ]

    # Values decide only from the first training period. Times decide from the windows that the
    # study began with, so that later windows leave its features as they are.
    is_early = timeline.step <= timeline.step[periods[0].train[-1]]
    static = static_covariates(_part_of(panel, np.flatnonzero(is_early)))
    extent = _part_of(panel, periods[: options.windows][-1].seen)
    first = FeatureValues(panel, timeline, labels, splits[0].scaling, options)
    plan = partial(plan_features, extent, options, static, scale)
    form, form_note = choose_form(first, partial(plan, True), splits[0].train)
    planned = plan(form == "relative")
    limits.enforce("feature values", len(planned) * len(panel.step))

    segments = find_segments(panel, options.by)
    target_units = f"change in {panel.target_name}" if options.difference else panel.target_name
    if panel.positive is not None:
        target_units = f'the log-odds that {panel.target_name} is "{panel.positive}"'
    units = target_units + ", in standard deviations of each series" * scale
    return Design(
        data_hash=data_hash(panel),
        target=panel.target_name,
        units=units,
        target_units=target_units,
        label_span=span,
        n_series=len(pd.unique(panel.series[is_usable & (timeline.step <= timeline.end)])),
        features=describe(planned, panel, options),
        notes=[
            *panel.notes,
            *timeline.notes,
            *filter(None, [form_note]),
            *design_notes(planned, first, splits, units),
            *segments.notes,
        ],
        options=options,
        panel=panel,
        timeline=timeline,
        planned=planned,
        labels=labels,
        splits=splits,
        segments=segments,
        form=form,
        is_scaled=scale,
        revision_matters=timeline.is_staggered
        or _has_revised_columns(panel, options, static, splits[-1].train),
        named=named_rows,
    )


def _part_of(panel: Panel, rows: np.ndarray) -> Panel:
    if len(rows) == len(panel.step):
        return panel
    return replace(
        panel,
        series=panel.series[rows],
        step=panel.step[rows],
        time=None if panel.time is None else panel.time[rows],
        target=panel.target[rows],
        keys=None,
        covariates={name: column[rows] for name, column in panel.covariates.items()},
    )


def _has_revised_columns(
    panel: Panel, options: DesignOptions, static: list[str], train: np.ndarray
) -> bool:
    """Text, a large offset, or a column that is static only at first."""
    changing = {*static} ^ {*static_covariates(panel)}
    if changing - {*panel.known} and not options.features_as_is:
        return True
    return any(
        isinstance(column, pd.Categorical) or float32_offset(column[train])
        for column in panel.covariates.values()
    )


def _scaled(
    panel: Panel, timeline: Timeline, labels: Labels, cut: Periods, scale: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray, Scaling]:
    """The three periods without the series that cannot be scaled, and the scaling."""
    count = len(panel.series_names)
    parts = [cut.train, cut.val, cut.test]
    if np.ptp(labels.y[parts[0]]) == 0:
        raise InputError(
            f'"{panel.target_name}" leaves nothing to learn: the label is '
            f"{labels.y[parts[0][0]]:g} in all {len(parts[0]):,} training rows of a window."
        )
    if not scale:
        return cut.train, cut.val, cut.test, Scaling(np.zeros(count), np.ones(count))
    scaling = fit_scaling(labels, parts[0], panel.series, count)
    train, val, test = (part[~np.isnan(scaling.spread[panel.series[part]])] for part in parts)
    if len(train) < FEWEST_TRAINING_ROWS or min(len(val), len(test)) < FEWEST_SCORED_ROWS:
        raise InputError(
            f"Too few series have {FEWEST_ROWS_TO_SCALE} varying training rows to be scaled by, "
            "and go on into the test period. Try --no-scale or fewer --windows"
            + (
                f".{timeline.advice}"
                if timeline.advice
                else ", or --align end for unrelated series."
            )
        )
    return train, val, test, scaling
