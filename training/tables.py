"""One fit's outcome as long-format Arrow tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from rashomon_lab.training.explain.attribution import Attribution

Tables = dict[str, pa.Table]

MODELS = pa.schema(
    dict.fromkeys(["model", "family", "prediction_hash", "failure", "left_out"], pa.string())
)
EXPLANATIONS = pa.schema(
    dict.fromkeys(["model", "method", "status", "reason"], pa.string())
    | dict.fromkeys(["base_value", "additivity_error"], pa.float64())
    | dict.fromkeys(["prediction_std", "rounding_error"], pa.float64())
    | {"n_rows": pa.int32(), "is_exact": pa.bool_(), "is_finite": pa.bool_()}
)


def fit_tables(
    models: Sequence[Mapping[str, Any]],
    explanations: Sequence[Mapping[str, Any]],
    predictions: Mapping[str, Mapping[str, np.ndarray]],
    attributions: Mapping[tuple[str, str], tuple[np.ndarray, Attribution]],
    features: Sequence[str],
) -> Tables:
    """`predictions` go by period and then by model."""
    tables = {
        "models": pa.Table.from_pylist(models, MODELS),
        "explanations": pa.Table.from_pylist(explanations, EXPLANATIONS),
    }
    if any(predictions.values()):
        tables["predictions"] = pa.concat_tables(
            pa.table(
                {
                    "model": _same(model, values),
                    "period": _same(period, values),
                    "row_id": np.arange(len(values)),
                    "prediction": values,
                }
            )
            for period, by_model in predictions.items()
            for model, values in by_model.items()
        )
    if attributions:
        tables["shap_values"] = long_values(attributions, features)
    return tables


def long_values(
    attributions: Mapping[tuple[str, str], tuple[np.ndarray, Attribution]], features: Sequence[str]
) -> pa.Table:
    return pa.concat_tables(
        _long(model, method, row_ids, result, features)
        for (model, method), (row_ids, result) in attributions.items()
    )


def with_keys(tables: Tables, **keys: Any) -> Tables:
    def keyed(table: pa.Table) -> pa.Table:
        for index, (name, value) in enumerate(keys.items()):
            column = pa.DictionaryArray.from_arrays(np.zeros(len(table), np.int8), [value])
            table = table.add_column(index, name, column)
        return table

    return {name: keyed(table) for name, table in tables.items()}


def _long(
    model: str, method: str, row_ids: np.ndarray, result: Attribution, features: Sequence[str]
) -> pa.Table:
    # Feature by feature, so that the feature column is a few long runs.
    values = result.values.ravel("F")
    feature = np.repeat(np.arange(len(features), dtype=np.int32), len(row_ids))
    errors = result.std_error
    return pa.table(
        {
            "model": _same(model, values),
            "method": _same(method, values),
            "row_id": np.tile(row_ids.astype(np.int64), len(features)),
            "feature": pa.DictionaryArray.from_arrays(feature, list(features)),
            "value": values,
            "std_error": pa.nulls(len(values), pa.float64())
            if errors is None
            else errors.ravel("F"),
        }
    )


def _same(text: str, like: np.ndarray) -> pa.Array:
    return pa.DictionaryArray.from_arrays(np.zeros(len(like), np.int8), [text])
