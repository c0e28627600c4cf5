"""Explain a fitted model on the user's own tables, and check the result against its predictions."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import numpy as np

from rashomon_lab.ingest.errors import InputError
from rashomon_lab.training.explain import frames
from rashomon_lab.training.explain.attribution import Attribution, NotApplicable, OtherScale
from rashomon_lab.training.explain.convert import is_classifier, library_of, unwrap
from rashomon_lab.training.explain.exact import restate
from rashomon_lab.training.explain.outputs import Output, output_of
from rashomon_lab.training.explain.sampling import sample_shapley

OUTPUTS = (None, "raw", "probability")
SAMPLE_ROWS = 20
"""On which a classifier's margin is compared with its probabilities."""


def explain_table(
    model: Any, given: Any, background: Any, pairs: bool, output: str | None, cores: int, seed: int
) -> tuple[frames.Table, Attribution]:
    """The rows as a frame or an array, and their values: exact if they pass, and else sampled."""
    raw = is_raw(model, output)
    table = frames.as_table(given, "X")
    order = frames.model_order(model, table, "X")
    tables = [frames.in_order(table, order)]
    if background is not None:
        tables.append(frames.like(tables[0], frames.as_table(background, "background"), model))
    kind, *others = _kinds(model, given, tables[0])
    try:
        predict, outputs = _outputs(model, raw, tables, kind)
    except Refused:
        if not others:
            raise
        kind = others[0]
        predict, outputs = _outputs(model, raw, tables, kind)

    try:
        behind = None if background is None else kind(tables[1])
        restated = restate(model, kind(tables[0]), behind, raw)
        result = restated.values(cores, pairs)
        restated.check(result, outputs)
    except NotApplicable as reason:
        if pairs or background is None:
            raise _only_exact(model, raw, pairs, reason) from None
        codes, decode = frames.as_codes(*tables)
        rows, behind = np.split(codes, [len(table)])
        known = np.roll(outputs, len(behind))
        result = sample_shapley(lambda mix: predict(decode(mix)), rows, behind, None, seed, known)
    return table, result if order == sorted(order) else _reordered(result, np.argsort(order))


def _reordered(result: Attribution, order: np.ndarray) -> Attribution:
    values = result.values[:, order]
    errors = None if result.std_error is None else result.std_error[:, order]
    return replace(
        result, values=values[:, :, order] if values.ndim == 3 else values, std_error=errors
    )


def _only_exact(model: Any, raw: bool, pairs: bool, reason: NotApplicable) -> InputError:
    what, way = (
        ("Interactions", "Leave them out and give") if pairs else ("Path-dependent values", "Give")
    )
    advice = f"{way} a background, to get interventional values."
    if isinstance(reason, OtherScale):
        advice += (
            f' With output="{"probability" if raw else "raw"}" this model is a sum, and has them.'
        )
    return InputError(
        f"{what} cannot be computed for this {type(model).__name__}: {reason}. {advice}"
    )


class Refused(InputError):
    """The model's own library raised an error on the user's rows."""


def is_raw(model: Any, output: str | None) -> bool:
    name = type(model).__name__
    if output not in OUTPUTS:
        raise InputError(f'output must be "raw" or "probability", or be left out, not {output!r}.')
    if isinstance(getattr(model, "models_", None), dict):
        raise InputError(
            f"explain takes one model, and this {name} holds several. Give one of its `models_`, "
            "with the features that its `preprocess` makes."
        )
    if isinstance(model, type) or not (
        hasattr(model, "predict") or hasattr(model, "predict_proba")
    ):
        raise InputError(f"explain takes a fitted regressor or classifier, which {name} is not.")
    if output != "probability":
        return output == "raw" or is_classifier(model)
    if not is_classifier(model) or (hasattr(model, "fit") and not hasattr(model, "predict_proba")):
        raise InputError(f"This {name} gives no probabilities, so leave out `output`.")
    return False


def _kinds(model: Any, given: Any, X: frames.Table) -> list[Callable[[frames.Table], Any]]:
    """The kinds of table to offer the model in turn: pandas, and the user's own kind of frame."""
    to_given = frames.to_kind_of(given)
    # LightGBM does not refuse another frame's categories, but ends the process.
    if to_given is None or library_of(unwrap(model)[1]) == "lightgbm":
        return [_same]
    # XGBoost 3.2 spells a level that is not ASCII in one way for pandas, and in another otherwise.
    if library_of(model) == "xgboost" and X.select_dtypes("category").shape[1]:
        return [to_given, _same]
    return [_same, to_given]


def _same(table: frames.Table) -> frames.Table:
    return table


def _outputs(
    model: Any, raw: bool, tables: list[frames.Table], kind: Callable[[frames.Table], Any]
) -> tuple[Output, np.ndarray]:
    """The function that is explained, and what it gives for the rows of the tables."""
    with refusing(model, "X"):
        output = output_of(model, raw, kind(tables[0][:SAMPLE_ROWS]))

    def predict(rows: frames.Table) -> np.ndarray:
        return output(kind(rows))

    # Much of the cost of predicting is by the call. After a fault, a call for each table finds it.
    if len(tables) > 1 and (both := frames.stacked(tables)) is not None:
        with suppress(InputError), refusing(model, "X"):
            return predict, _finite(model, "X", predict(both))
    outputs = []
    for label, table in zip(("X", "background"), tables, strict=False):
        with refusing(model, label):
            outputs.append(_finite(model, label, predict(table)))
    return predict, np.concatenate(outputs)


def _finite(model: Any, label: str, outputs: np.ndarray) -> np.ndarray:
    if count := np.count_nonzero(~np.isfinite(outputs)):
        raise InputError(
            f"This {type(model).__name__} gives no finite prediction for {count:,} of the rows of "
            f"{label}. Leave those rows out."
        )
    return outputs


@contextmanager
def refusing(model: Any, label: str) -> Iterator[None]:
    name = type(model).__name__
    try:
        yield
    except InputError:
        raise
    except NotApplicable as reason:
        raise InputError(
            f"The margin of this {name} cannot be read: {reason}. Leave out `output` to explain "
            "its predictions."
        ) from None
    except Exception as error:  # Each library has errors of its own.
        raise Refused(
            f"This {name} cannot predict the rows of {label}. Give a fitted model, and rows like "
            f"those it was fitted on. It says: {str(error).partition('Stack trace')[0]}"
        ) from error
