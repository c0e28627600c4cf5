"""The user's tables, of any kind, as pandas frames or arrays with the model's columns in order."""

from collections.abc import Callable
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from rashomon_lab.ingest.errors import InputError

Table = Any
"""A pandas frame or a two-dimensional array."""


def as_table(given: Any, name: str) -> Table:
    frame = given if isinstance(given, pd.DataFrame) else _as_frame(given)
    if isinstance(frame, nw.DataFrame):
        # pandas would hold these as Python objects, which the libraries refuse.
        is_odd = [
            column
            for column, kind in frame.schema.items()
            if kind == nw.Decimal or (kind == nw.Boolean and frame[column].null_count())
        ]
        frame = frame.with_columns(nw.col(each).cast(nw.Float64) for each in is_odd).to_pandas()
    if hasattr(given, "toarray"):
        raise InputError(
            f"{name} is a sparse matrix. Give a dense table, with the cells that it omits as the "
            "model reads them: 0, or NaN for XGBoost."
        )
    table = np.asarray(given) if frame is None else frame
    if table.ndim != 2 or not table.size:
        raise InputError(f"{name} must be a table with rows, but has shape {table.shape}.")
    return table


def _as_frame(given: Any) -> Any:
    frame = nw.from_native(given, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        return frame.collect()
    return frame if isinstance(frame, nw.DataFrame) else None


def to_kind_of(given: Any) -> Callable[[Table], Any] | None:
    """For a polars or pyarrow frame, what turns a pandas one back into that kind."""
    if isinstance(given, pd.DataFrame):
        return None
    frame = nw.from_native(given, eager_only=True, pass_through=True)
    if not isinstance(frame, nw.DataFrame):
        return None
    enums = [nw.col(name).cast(kind) for name, kind in frame.schema.items() if kind == nw.Enum]

    def to_kind(table: Table) -> Any:
        arrow = nw.from_native(table.reset_index(drop=True)).to_arrow()
        return nw.from_arrow(arrow, backend=frame.implementation).with_columns(enums).to_native()

    return to_kind


def names_of(table: Table) -> list[str]:
    return [str(name) for name in getattr(table, "columns", [])]


def model_order(model: Any, table: Table, name: str) -> list[int]:
    """For each of the model's columns, its index in the table: by name, where both have names."""
    names, fitted, width = names_of(table), _fitted_names(model), table.shape[1]
    order = _order(names, fitted)
    if order is not None:
        return order
    if names and fitted_with_names(model):
        raise InputError(f"{name} must have the model's columns: {_difference(names, fitted)}.")
    if len(fitted) not in (0, width):
        raise InputError(f"The model was fitted on {len(fitted)} columns, but {name} has {width}.")
    return list(range(width))


def fitted_with_names(model: Any) -> bool:
    """Libraries invent names for an array's columns."""
    return any(each not in (f"{i}", f"Column_{i}") for i, each in enumerate(_fitted_names(model)))


def model_columns(model: Any, table: Table) -> list[int]:
    """As `model_order`, where the table may have more columns than the model."""
    fitted = set(map(_as_lightgbm_spells, _fitted_names(model)))
    used = [i for i, name in enumerate(names_of(table)) if _as_lightgbm_spells(name) in fitted]
    if not used:
        return model_order(model, table, "X")
    return [used[i] for i in model_order(model, table.iloc[:, used], "X")]


def in_order(table: Table, order: list[int]) -> Table:
    return table if order == sorted(order) else table.iloc[:, order]


def like(X: Table, background: Table, model: Any) -> Table:
    """The background with the columns of X, which are in the model's order, and of its kind."""
    names, own_names = names_of(X), names_of(background)
    if names and own_names:
        order = _order(own_names, names)
        if order is None:
            difference = _difference(own_names, names)
            raise InputError(f"background must have the same columns as X: {difference}.")
        background = in_order(background, order)
        is_same = background.columns.equals(X.columns)
        return background if is_same else background.set_axis(X.columns, axis=1)
    if background.shape[1] != X.shape[1]:
        raise InputError(
            f"X and background must have the same columns, but have {X.shape[1]} and "
            f"{background.shape[1]}."
        )
    if own_names:
        return in_order(background, model_order(model, background, "background")).to_numpy()
    if not names:
        return background
    frame = pd.DataFrame(background, columns=X.columns).infer_objects()
    for i, kind in enumerate(X.dtypes):
        if isinstance(kind, pd.CategoricalDtype):
            frame.isetitem(i, _with_levels(frame.iloc[:, i], kind))
    return frame


def stacked(tables: list[Table]) -> Table | None:
    """The tables as one, unless their types differ and would be changed by that."""
    first, last = tables[0], tables[-1]
    if isinstance(first, np.ndarray):
        return np.concatenate(tables) if first.dtype == last.dtype else None
    # Categories count as equal in any order, which matters to a model that reads their codes.
    is_plain = all(isinstance(kind, np.dtype) for kind in first.dtypes)
    return (
        pd.concat(tables, ignore_index=True)
        if is_plain and list(first.dtypes) == list(last.dtypes)
        else None
    )


def as_codes(X: Table, background: Table) -> tuple[np.ndarray, Callable[[np.ndarray], Table]]:
    """The rows of both as numbers that sampling can mix, and what turns mixtures back into rows."""
    if isinstance(X, np.ndarray):
        both = np.concatenate([X, background])
        if both.dtype.kind in "biuf":
            return both, lambda rows: rows
        codes, decode = as_codes(pd.DataFrame(X), pd.DataFrame(background))
        return codes, lambda rows: decode(rows).to_numpy(both.dtype)

    columns = [_joined(X.iloc[:, i], background.iloc[:, i]) for i in range(X.shape[1])]
    codes = np.column_stack([column.factorize(use_na_sentinel=False)[0] for column in columns])
    values = [
        column.array.take(np.unique(each, return_index=True)[1])
        for column, each in zip(columns, codes.T, strict=True)
    ]

    def to_frame(rows: np.ndarray) -> Table:
        taken = {
            i: pd.Series(each.take(rows[:, i]), dtype=each.dtype) for i, each in enumerate(values)
        }
        return pd.DataFrame(taken).set_axis(X.columns, axis=1)

    return codes, to_frame


def _joined(first: pd.Series, second: pd.Series) -> pd.Series:
    if isinstance(first.dtype, pd.CategoricalDtype):
        second = _with_levels(second, first.dtype)
        first = first.cat.set_categories(second.cat.categories)
    return pd.concat([first, second], ignore_index=True)


def _with_levels(column: pd.Series, kind: pd.CategoricalDtype) -> pd.Series:
    """As categories that begin with those of `kind`, so that no code changes its meaning."""
    more = [level for level in column.dropna().unique() if level not in kind.categories]
    levels = [*kind.categories, *more] if more else kind.categories
    return pd.Series(pd.Categorical(column.astype(object), levels, kind.ordered), column.index)


def _order(names: list[str], wanted: list[str]) -> list[int] | None:
    for spell in (str, _as_lightgbm_spells):
        have, want = list(map(spell, names)), list(map(spell, wanted))
        if have and have == want:
            return list(range(len(have)))
        index = {name: i for i, name in enumerate(have)}
        if have and len(index) == len(have) and sorted(have) == sorted(want):
            return [index[name] for name in want]
    return None


def _as_lightgbm_spells(name: str) -> str:
    return name.replace(" ", "_")


def _difference(names: list[str], wanted: list[str]) -> str:
    shared = set(map(_as_lightgbm_spells, names)) & set(map(_as_lightgbm_spells, wanted))
    faults = {
        verb: [name for name in each if _as_lightgbm_spells(name) not in shared]
        for verb, each in (("lacks", wanted), ("also has", names))
    }
    said = [f"it {verb} {', '.join(found)}" for verb, found in faults.items() if found]
    return ", and ".join(said) or "some of its names are repeated"


def _fitted_names(model: Any) -> list[str]:
    for attribute in ("feature_names_in_", "feature_names_", "feature_names", "feature_name"):
        names = getattr(model, attribute, None)
        if names is not None:
            return [str(name) for name in (names() if callable(names) else names)]
    return [str(i) for i in range(getattr(model, "n_features_in_", None) or 0)]
