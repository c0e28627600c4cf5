import numpy as np
import pandas as pd
import pytest

from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.imports.shap_tables import read_import
from rashomon_lab.warehouse.load import Study, load
from tests.shared_data import shared

FEATURES = ["target_lag1", "price_lag2", "hour", "size"]


def tables(windows=(1, 2)):
    keys = [(window, model) for window in windows for model in ("GBM_1", "NA")]
    scores = pd.DataFrame(keys, columns=["window", "model"]).assign(mae=np.arange(len(keys)) + 1)
    shap = scores.merge(pd.Series(FEATURES, name="feature"), "cross")
    return shap.rename(columns={"mae": "value"}).assign(method="tree"), scores


def imported(folder, shap, scores, study=None):
    shap.to_csv(folder / "mine.csv", index=False)
    scores.to_parquet(folder / "scores.parquet")
    found = read_import(folder / "mine.csv", folder / "scores.parquet", study)
    studies = [Study(name, {t: [rows] for t, rows in each.items()}) for name, each in found.items()]
    load(folder / "warehouse.duckdb", studies)
    return {name: {t: rows.to_pandas() for t, rows in each.items()} for name, each in found.items()}


def test_the_fewest_columns_make_a_study(tmp_path):
    study = imported(tmp_path, *tables())["mine"]
    assert study["features"].to_numpy().tolist() == [
        ["target_lag1", "target", "target_lag"],
        ["price_lag2", "price", "covariate"],
        ["hour", "calendar", "calendar"],
        ["size", "size", "covariate"],
    ]
    assert list(study["models"]["family"]) == ["GBM", "NA", "GBM", "NA"]
    assert study["importances"]["value"].sum() == 40
    assert "shap_values" not in study


@pytest.mark.parametrize(
    "windows",
    [(10, 9, 11), ("fold10", "fold9", "fold11"), ("1 Feb 2024", "31 Dec 2023", "1 Apr 2024")],
)
def test_windows_count_from_0_in_time_order(tmp_path, windows):
    study = imported(tmp_path, *tables(windows), study="s")["s"]
    assert list(study["models"]["window_id"]) == [1, 1, 0, 0, 2, 2]
    assert list(study["importances"].query("value == 3")["window_id"]) == [0] * 4


def test_row_level_values_keep_their_sign_and_may_name_the_family(tmp_path):
    shap, scores = tables()
    shap = pd.concat([shap.assign(row_id=0), shap.assign(row_id=7, value=-1.5)]).assign(family="f")
    study = imported(tmp_path, shap, scores.assign(val_rmse=2.0, seed=42))["mine"]
    assert set(study["shap_values"].query("row_id == 7")["value"]) == {-1.5}
    assert list(study["explanations"]["n_rows"]) == [2] * 4
    assert study["models"][["family", "seed", "val_rmse"]].iloc[0].tolist() == ["f", 42, 2.0]


def test_frames_with_other_usual_names_are_the_same_import():
    shap, scores = tables()
    names = {"window": "Fold", "value": "shap_value", "method": "explainer"}
    renamed = read_import(shap.rename(columns=names), scores.rename(columns=names))
    assert (
        renamed["imported"]["importances"] == read_import(shap, scores)["imported"]["importances"]
    )


SHAP, SCORES = tables()


@pytest.mark.parametrize(
    ("shap", "scores", "message"),
    [
        (pd.concat([SHAP, SHAP[2:3]]), SCORES, 'Row 18 has a repeated key.*feature "hour"'),
        (SHAP, pd.concat([SCORES, SCORES[:1]]), 'repeated key.*model "GBM_1"'),
        (SHAP.replace({"value": {2: np.inf}}), SCORES, 'not finite.*model "NA"'),
        (SHAP, SCORES.replace({"mae": {2: np.nan}}), 'not finite.*model "NA"'),
        (SHAP.replace({"value": {3: -3}}), SCORES, 'negative importance.*window "2"'),
        (SHAP, SCORES[:3], 'without a score.*window "2", model "NA"'),
        (SHAP.drop(columns="feature"), SCORES, 'no column "feature".*melt'),
        (SHAP, SCORES.assign(seed=[0, 1, 0, 1]), 'Only one of the two files has the column "seed"'),
        (SHAP.assign(row_id=[0, None] * 8), SCORES, "no row_id"),
    ],
)
def test_faults_are_refused_by_name(tmp_path, shap, scores, message):
    with pytest.raises(InputError, match=message):
        imported(tmp_path, shap, scores)


def test_the_published_results_keep_their_unexplained_models():
    studies = read_import(shared("published/shap.csv"), shared("published/scores.csv"))
    assert list(studies) == ["electricity", "etth1", "ettm1"]
    assert len(studies["ettm1"]["models"]) - len(studies["ettm1"]["explanations"]) == 11
