"""Clean series to features and leak-free rolling windows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from rashomon_lab.ingest import limits
from rashomon_lab.ingest.clean.panel import Panel, data_hash
from rashomon_lab.ingest.design import keys, tasks
from rashomon_lab.ingest.design.descriptions import describe
from rashomon_lab.ingest.design.features import Feature, plan_features, static_covariates
from rashomon_lab.ingest.design.form import Form, choose_form
from rashomon_lab.ingest.design.labels import (
    FEWEST_ROWS_TO_SCALE,
    Labels,
    Scaling,
    fit_scaling,
    make_labels,
    naive_forecasts,
)
from rashomon_lab.ingest.design.matrix import build_matrix, float32_offset
from rashomon_lab.ingest.design.notes import design_notes
from rashomon_lab.ingest.design.options import DesignOptions
from rashomon_lab.ingest.design.random_splits import RandomSplits
from rashomon_lab.ingest.design.rolling_origin import RollingOrigin
from rashomon_lab.ingest.design.segments import Segmentation, find_segments
from rashomon_lab.ingest.design.splits import (
    FEWEST_SCORED_ROWS,
    FEWEST_TRAINING_ROWS,
    Cutoffs,
    Periods,
    Split,
    Splitter,
    hash_rows,
    split_tail,
)
from rashomon_lab.ingest.design.tables import window_tables
from rashomon_lab.ingest.design.text_codes import TextCoder
from rashomon_lab.ingest.design.timeline import Timeline, line_up
from rashomon_lab.ingest.design.values import FeatureValues
from rashomon_lab.ingest.design.window import PREVIOUS_ROWS, Baseline, Rows, Window
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.sampling import spread_sample


@dataclass(frozen=True)
class Design:
    data_hash: str
    target: str
    units: str
    target_units: str
    """Those of the labels before any scaling."""
    label_span: int
    n_series: int
    features: pd.DataFrame
    notes: list[str]
    options: DesignOptions
    panel: Panel
    timeline: Timeline
    planned: list[Feature]
    labels: Labels
    splits: list[Split]
    segments: Segmentation
    form: Form
    is_scaled: bool
    revision_matters: bool
    """Whether the first release built other windows from this data, so that its fits are stale."""
    named: np.ndarray
    """The rows of the panel that must be explained."""

    @property
    def task(self) -> str:
        return "regression" if self.panel.positive is None else "classification"

    @property
    def is_ordered(self) -> bool:
        return self.panel.layout != "records"

    @property
    def splitting(self) -> str:
        return str(self.splits[0].cutoffs["kind"])

    @property
    def n_windows(self) -> int:
        return len(self.splits)

    def window(self, window_id: int) -> Window:
        """Built anew on each call, so that only the windows in use take memory."""
        split = self.splits[window_id]
        rows = np.concatenate([split.train, split.val, split.test])
        n_train, test_start = len(split.train), len(rows) - len(split.test)
        series, step = self.panel.series, self.timeline.step[rows]
        y = split.scaling.apply(self.labels.y[rows], series[rows])
        head_end, tail_start = split_tail(step[:n_train], self.label_span)
        tail = slice(tail_start, n_train)
        is_classes, is_forecast = self.task == "classification", not self.options.features_as_is
        if is_classes:
            naive = tasks.naive_log_odds(self.labels, rows, series, n_train, is_forecast)
        else:
            naive = naive_forecasts(self.labels, split.scaling, rows, series, tail, head_end)
        named = np.flatnonzero(np.isin(split.test, self.named))
        explained, extra = self.segments.explained(
            split.test, self.options.explain_rows, named.tolist()
        )
        background = spread_sample(n_train, self.options.background)
        features = FeatureValues(
            self.panel, self.timeline, self.labels, split.scaling, self.options
        )
        coder = self._text_coder(split.train, features, head_end)
        matrix = build_matrix(
            self.planned, features, coder, rows, background, test_start + explained
        )
        if self.form == "relative":
            baseline = Baseline(0, float(matrix.offsets[0]))
        else:
            baseline = Baseline(None, float32_offset(y[:n_train]))

        def period(part: slice) -> Rows:
            forecasts = {name: each[part] for name, each in naive.items()} if part.start else {}
            levels = {column: text[part] for column, text in matrix.levels.items()}
            return Rows(matrix.X[part], y[part], step[part], forecasts, is_classes, levels)

        previous, positions = self._previous_rows(window_id, rows)
        window = Window(
            window_id=window_id,
            features=tuple(each.name for each in self.planned),
            train=period(slice(0, n_train)),
            val=period(slice(n_train, test_start)),
            test=period(slice(test_start, None)),
            head_end=head_end,
            tail_start=tail_start,
            explained=explained,
            background=background,
            background_X=matrix.background,
            baseline=baseline,
            seasonal_changes=self._columns(lambda each: each.reading == "change"),
            past_levels=self._columns(lambda each: each.is_past_level),
            extra=extra,
            named=named,
            is_ordered=self.is_ordered,
            segments=self.segments.table(split.test[explained], explained),
            variables=tuple(self.features["variable"]),
            known=tuple(self.panel.known),
            previous=previous,
            previous_X=matrix.X[positions],
            previous_levels={column: text[positions] for column, text in matrix.levels.items()},
        )
        tables = window_tables(window, split, self.panel, self.timeline, matrix.shown, matrix.texts)
        return replace(window, tables=tables)

    def _columns(self, is_wanted: Callable[[Feature], bool]) -> tuple[int, ...]:
        """None but in the relative form."""
        planned = self.planned if self.form == "relative" else []
        return tuple(column for column, each in enumerate(planned) if is_wanted(each))

    def _previous_rows(self, window_id: int, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Explained rows of the window before: their ids there, and their positions in `rows`."""
        test = self.splits[window_id - 1].test if window_id and self.is_ordered else rows[:0]
        even = spread_sample(len(test), self.options.explain_rows)
        ids = even[spread_sample(len(even), PREVIOUS_ROWS)]
        positions = pd.Index(rows).get_indexer(test[ids])
        return ids[positions >= 0], positions[positions >= 0]

    def _text_coder(self, train: np.ndarray, features: FeatureValues, head_end: int) -> TextCoder:
        y, origin = features.target[train], np.full(len(train), -1)
        if self.form == "relative":
            y = y - features.latest[train]
        if self.form == "relative" or self.options.difference:
            index = np.where(np.isnan(self.panel.target), np.nan, -1)
            index[train] = np.arange(len(train))
            origin = self.timeline.last_known(index, self.label_span)[train].astype(int)
        groups = self.panel.series[train] * self.is_scaled
        return TextCoder(y, self.timeline.step[train], groups, origin, head_end)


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
