"""What `compare` is given, checked and put in one shape."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from rashomon_lab.ingest.design.given_rows import GivenRows
from rashomon_lab.ingest.design.segments import MOST_LEVELS, Segmentation
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.settings import Membership
from rashomon_lab.training.explain import frames
from rashomon_lab.training.explain.checked import is_raw

FEWEST_ROWS = 20


class Comparison(Membership):
    study: str = Field("fitted", min_length=1)
    time: str | None = None
    by: tuple[str, ...] = ()
    background: Any = None
    method: tuple[Literal["interventional", "path_dependent", "permutation"], ...] = Field(
        ("interventional",), min_length=1
    )
    interactions: bool = False
    explain_rows: int = Field(2000, gt=0)
    sampled_rows: int | None = Field(None, gt=0)
    append: bool = False
    replace: bool = False


@dataclass(frozen=True)
class Refit:
    """One window's models and rows."""

    models: dict[str, Any]
    columns: dict[str, list[int]]
    """Each model's, as indices into the rows' features."""
    rows: GivenRows
    background: pd.DataFrame | None
    has_names: bool
    target: str
    positive_class: str | None

    @property
    def constant(self) -> float:
        """The best forecast that knows no feature: the median, or the log-odds of the base rate."""
        y = self.rows.y
        return float(
            np.median(y) if self.positive_class is None else np.log(y.sum() / (1 - y).sum())
        )

    def study_columns(self, given: Comparison) -> dict[str, Any]:
        is_regression = self.positive_class is None
        rows = pd.util.hash_pandas_object(self.rows.X.set_axis(self.rows.y))
        return {
            "task": "regression" if is_regression else "classification",
            "positive_class": self.positive_class,
            "metric": given.metric or (None if is_regression else "log_loss"),
            "eps": list(given.eps) or None,
            "target": self.target,
            "units": self.target if is_regression else f"log-odds of {self.positive_class}",
            "data_hash": f"{rows.to_numpy().sum():016x}",
        }


def read_refits(models: Mapping[Any, Any], X: Any, y: Any, given: Comparison) -> dict[str, Refit]:
    """By the label of each window."""
    if not isinstance(models, Mapping) or not models:
        raise InputError("models must be {name: model}, or {window: {name: model}}.")
    by_window = (
        models if all(isinstance(each, Mapping) for each in models.values()) else {0: models}
    )

    def of(value: Any, name: str, window: Any) -> Any:
        if isinstance(value, Mapping) and window not in value:
            raise InputError(f'{name} has no rows for the window "{window}".')
        return value[window] if isinstance(value, Mapping) else value

    return {
        str(window).removesuffix(" 00:00:00"): _refit(
            each, of(X, "X", window), of(y, "y", window), given
        )
        for window, each in by_window.items()
    }


def _refit(models: Mapping[Any, Any], X: Any, y: Any, given: Comparison) -> Refit:
    models = {str(name): model for name, model in models.items()}
    table = frames.as_table(X, "X")
    frame = pd.DataFrame(table).reset_index(drop=True)
    labels = pd.Series(np.ravel(y), name=getattr(y, "name", None) or "y")
    if len(labels) != len(frame) or len(frame) < FEWEST_ROWS or labels.isna().any():
        raise InputError(
            f"X needs {FEWEST_ROWS} or more rows, and y a label for each. X has {len(frame):,}, "
            f"and y has {labels.count():,} labels."
        )
    if unknown := [name for name in (given.time, *given.by) if name and name not in frame]:
        raise InputError(f'X has no column "{unknown[0]}".')
    actual, positive = _labels(models, labels)
    columns = {name: _columns(model, table, given) for name, model in models.items()}
    used = sorted(set().union(*columns.values()))

    time = None if given.time is None else _times(frame[given.time])
    order = np.arange(len(frame)) if time is None else np.argsort(time, kind="stable")
    frame = frame.iloc[order].reset_index(drop=True)
    segments = {name: pd.Categorical(frame[name].astype("string")) for name in given.by}
    if crowded := [name for name, each in segments.items() if len(each.categories) > MOST_LEVELS]:
        raise InputError(f'"{crowded[0]}" has over {MOST_LEVELS} values, too many for segments.')
    features = frame.iloc[:, used]
    background = given.background
    if background is not None:
        background = pd.DataFrame(frames.as_table(background, "background"))
        if lacking := [name for name in features if name not in background]:
            raise InputError(f'background lacks the column "{lacking[0]}" of X.')
        background = background[features.columns]
    return Refit(
        models,
        {name: [used.index(each) for each in own] for name, own in columns.items()},
        GivenRows(
            features,
            actual[order],
            None if time is None else time[order],
            Segmentation(segments, list(segments)),
        ),
        background,
        isinstance(table, pd.DataFrame),
        str(labels.name),
        positive,
    )


def _columns(model: Any, table: Any, given: Comparison) -> list[int]:
    """A model that was fitted without names takes all columns but the time, in order."""
    names = frames.names_of(table)
    others = [index for index, name in enumerate(names) if name != given.time]
    if frames.fitted_with_names(model) or not names:
        return frames.model_columns(model, table)
    return [others[index] for index in frames.model_order(model, table.iloc[:, others], "X")]


def _times(column: pd.Series) -> np.ndarray:
    if not pd.api.types.is_datetime64_any_dtype(column) or column.isna().any():
        raise InputError(f'"{column.name}" must hold a time in every row. Try pandas.to_datetime.')
    return column.dt.tz_localize(None).to_numpy("M8[us]")


def _labels(models: Mapping[str, Any], labels: pd.Series) -> tuple[np.ndarray, str | None]:
    """As numbers, with the class that is explained: the second of the models' own."""
    classes = {
        tuple(getattr(model, "classes_", (0, 1))) if is_raw(model, None) else None
        for model in models.values()
    }
    if len(classes) != 1:
        raise InputError(
            "The models must all be regressors, or classifiers of the same two classes."
        )
    if (pair := classes.pop()) is None:
        numbers = pd.to_numeric(labels, errors="coerce").to_numpy(float)
        if not np.isfinite(numbers).all():
            raise InputError("y must hold finite numbers, since the models are regressors.")
        return numbers, None
    if len(pair) != 2 or set(labels) != set(pair):
        raise InputError(
            "compare takes classifiers of two classes, and y must hold both and no other. "
            f"The models have {', '.join(map(str, pair))}."
        )
    return (labels == pair[1]).to_numpy(float), str(pair[1])
