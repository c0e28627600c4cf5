"""The least that makes a study, and a look at what was stored."""

import pandas as pd

from rashomon_lab.warehouse.load import Study
from rashomon_lab.warehouse.query import connect


def small_study(name="s", seed=0, values=(1.0, 2.0), replace=False, **tables):
    """One model, one row, and the features `b` and `a`. A keyword stands in for that table."""
    fit = {"engine": "quick", "seed": seed, "window_id": 0}
    model = fit | {"model": "m"}
    explanation = model | {"method": "interventional"}
    columns = {
        "studies": {"source": ["trained"]},
        "features": {"feature": ["b", "a"], "feature_group": "g", "kind": "covariate"},
        "fits": fit | {"data_hash": ["h"]},
        "models": model | {"family": "gbm", "val_mae": [1.0]},
        "predictions": model | {"row_id": 0, "prediction": [3.0]},
        "explanations": explanation | {"status": ["done"]},
        "shap_values": explanation | {"row_id": 0, "feature": ["a", "b"], "value": values},
    } | tables
    return Study(name, {table: [pd.DataFrame(each)] for table, each in columns.items()}, replace)


def rows(path, sql):
    with connect(path, need_marts=False) as connection:
        return connection.execute(sql).fetchall()


def stored_values(path):
    return rows(
        path,
        """select study, seed, feature, value from raw.shap_values
        join raw.explanations using (explanation_id) join raw.models using (model_id)
        join raw.features using (study, feature_id) order by all""",
    )


def everything(path):
    tables = rows(path, "select table_name from duckdb_tables() where schema_name = 'raw'")
    return {table: rows(path, f"from raw.{table} order by all") for (table,) in tables}
