"""A study's features and splits, and the windows that are built from them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rashomon_lab.ingest.clean.panel import Panel
from rashomon_lab.ingest.design import tasks
from rashomon_lab.ingest.design.features import Feature
from rashomon_lab.ingest.design.form import Form
from rashomon_lab.ingest.design.labels import (
    Labels,
    naive_forecasts,
)
from rashomon_lab.ingest.design.matrix import build_matrix, float32_offset
from rashomon_lab.ingest.design.options import DesignOptions
from rashomon_lab.ingest.design.segments import Segmentation
from rashomon_lab.ingest.design.splits import (
    Split,
    split_tail,
)
from rashomon_lab.ingest.design.tables import window_tables
from rashomon_lab.ingest.design.text_codes import TextCoder
from rashomon_lab.ingest.design.timeline import Timeline
from rashomon_lab.ingest.design.values import FeatureValues
from rashomon_lab.ingest.design.window import PREVIOUS_ROWS, Baseline, Rows, Window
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
