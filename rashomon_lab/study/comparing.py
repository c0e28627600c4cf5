"""A study of models that are fitted already: they are scored and explained, and never changed."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import loky
import numpy as np
import pandas as pd

from rashomon_lab.ingest.design.given_rows import GivenRows, as_frame
from rashomon_lab.ingest.design.window import PREVIOUS_ROWS, Window
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.imports.stored import Stored
from rashomon_lab.ingest.sampling import spread_sample
from rashomon_lab.output import Output
from rashomon_lab.study import store
from rashomon_lab.study.comparison_input import Comparison, Refit, read_refits
from rashomon_lab.training.assessment import Assessment
from rashomon_lab.training.engines.fitted import as_candidate
from rashomon_lab.training.explain import frames
from rashomon_lab.training.explain.methods import Effort
from rashomon_lab.training.tables import Tables, with_keys
from rashomon_lab.warehouse.query import connect

ENGINE = "fitted"
BACKGROUND_ROWS = 100

Explained = dict[int, pd.DataFrame]
"""By window, the feature values of its evenly sampled rows."""


def compare(out: Output, models: Mapping[Any, Any], X: Any, y: Any, given: Comparison) -> None:
    refits = read_refits(models, X, y, given)
    if given.append and not all(isinstance(each, Mapping) for each in models.values()):
        raise InputError('append needs the name of the window: give {"2024-06": {name: model}}.')
    with out.exclusive():
        stored = store.stored_part(out, given.study, "compared", given.replace, given.append)
        tables = study_tables(refits, stored, _stored_rows(out, given.study, stored), given)
        store.store_brought(out, {given.study: tables}, given.append)


def study_tables(
    refits: Mapping[str, Refit], stored: Stored, explained: Explained, given: Comparison
) -> dict[str, list[Any]]:
    """The raw tables of the windows that are not stored."""
    tables: dict[str, list[Any]] = defaultdict(list)
    new = stored.new_windows(refits)
    for label, window_id in new.items():
        for name, table in _window_tables(refits[label], window_id, explained, given).items():
            tables[name].append(table.assign(label=label) if name == "windows" else table)
    if new:
        last = refits[next(reversed(new))]
        names = [str(name) for label in new for name in refits[label].rows.X]
        tables["features"] = [stored.features_with(names)]
        tables["studies"] = [pd.DataFrame([{"source": "compared"} | last.study_columns(given)])]
    return tables


def _stored_rows(out: Output, study: str, stored: Stored) -> Explained:
    """Of the first window, for the background, and of the last, to compare the next on."""
    if not stored.windows:
        return {}
    with connect(out.warehouse, need_marts=False) as warehouse:
        values = warehouse.execute(
            """select window_id, row_id, feature, value, label from raw.feature_values
            inner join raw.features using (study, feature_id)
            inner join raw.rows using (study, window_id, row_id)
            where study = ? and window_id in (0, ?) and period = 'test' and not is_extra""",
            [study, len(stored.windows) - 1],
        ).df()
    return {
        number: values[values["window_id"] == number] for number in (0, len(stored.windows) - 1)
    }


def _window_tables(
    refit: Refit, window_id: int, explained: Explained, given: Comparison
) -> dict[str, Any]:
    rows: GivenRows = refit.rows
    window = rows.window(
        window_id, refit.constant, given.explain_rows, refit.positive_class is not None
    )
    values = window.tables["feature_values"]
    explained[window_id] = values[~values["row_id"].isin(window.extra)]

    def sample(number: int, size: int) -> pd.DataFrame | None:
        frame = as_frame(explained[number], rows.X) if number >= 0 else None
        return None if frame is None else frame.iloc[spread_sample(len(frame), size)]

    # One background for all windows, so that it is no cause of their differences.
    choices = (refit.background, sample(0, BACKGROUND_ROWS), sample(window_id, BACKGROUND_ROWS))
    background = next(each for each in choices if each is not None)
    background = background.iloc[spread_sample(len(background), BACKGROUND_ROWS)]
    previous = sample(window_id - 1, PREVIOUS_ROWS)
    previous = background[:0] if previous is None else previous
    others = [each for each in (background, previous) if len(each)]
    codes, decode = frames.as_codes(rows.X, pd.concat(others))
    own, background_X, previous_X = np.split(codes, np.cumsum([len(rows.X), len(background)]))
    coded = replace(
        window,
        val=replace(window.val, X=own[window.val.X]),
        test=replace(window.test, X=own[window.test.X]),
        background_X=background_X,
        previous=previous.index.to_numpy(),
        previous_X=previous_X,
    )
    tables = _assess(
        refit, coded, decode if refit.has_names else lambda X: decode(X).to_numpy(), given
    )
    return window.tables | with_keys(tables, engine=ENGINE, seed=0, window_id=window_id)


def _assess(refit: Refit, window: Window, decode: Any, given: Comparison) -> Tables:
    effort, assessment = Effort(loky.cpu_count(), 0, given.sampled_rows), Assessment(window)
    models = [
        as_candidate(name, model, refit.columns[name], window.test.X, decode, effort)
        for name, model in refit.models.items()
    ]
    for model in models:
        assessment.predict(model)
        if failure := assessment.models[model.name].get("failure"):
            raise InputError(f'The model "{model.name}" cannot predict the rows of X. {failure}')
    assessment.explain_all(models, given.method, given.interactions, set(refit.models))
    return assessment.tables()
