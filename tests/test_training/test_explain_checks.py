"""What `explain` does with input that could give wrong values."""

import tracemalloc
from dataclasses import replace

import catboost
import lightgbm
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xgboost
from sklearn import ensemble, linear_model, preprocessing
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline

from rashomon_lab import InputError, explain
from rashomon_lab.training.explain.convert import from_lightgbm
from rashomon_lab.training.explain.methods import Effort, explainers_for
from tests.test_training.brute_force import shapley
from tests.test_training.test_explain import assert_exact, cat, data, lgbm, xgb

X, Y = data(200, missing=0)
FRAME = pd.DataFrame(X, columns=["a b", "c", "d", "e"])


def test_trees_that_miss_by_a_millionth_are_sampled_in_explain_and_in_a_study(monkeypatch):
    model, convert = lgbm().fit(X, Y), from_lightgbm.to_trees
    monkeypatch.setattr(from_lightgbm, "to_trees", lambda *a: replace(convert(*a), offset=1e-6))
    result = explain(model, X[:5], X[5:15])
    assert result.error_std is not None
    np.testing.assert_allclose(result.values.sum(1) + result.base_values, model.predict(X[:5]))
    with pytest.raises(InputError, match="miss its own predictions on 5 of 5 rows, by up to 1e-06"):
        explain(model, X[:5])
    in_study = explainers_for(model, model.predict, Effort(1, 0))["interventional"]
    assert not in_study(X[:5], X[5:15]).is_exact


def test_a_misread_background_is_noticed_though_the_values_add_up(monkeypatch):
    model = lgbm().fit(X, Y)
    misread = lambda _, rows: rows[:, ::-1] if len(rows) == 10 else rows  # noqa: E731
    monkeypatch.setattr(from_lightgbm, "read", misread)
    assert explain(model, X[:5], X[5:15]).error_std is not None


def test_a_study_can_leave_the_check_to_its_audit():
    explainers = explainers_for(lgbm().fit(X, Y), pytest.fail, Effort(1, 0), checks=False)
    assert explainers["interventional"](X[:5], X[5:15]).is_exact


def test_a_study_is_exact_for_a_pipeline_that_is_given_text_for_its_codes():
    def table(rows):
        return pd.DataFrame({"shop": np.where(rows[:, 0] > 0, "north", "south"), "x": rows[:, 1]})

    def predict(rows):
        return model.predict(table(rows))

    rows = X[:, :2]
    text = make_column_transformer(
        (preprocessing.OneHotEncoder(), ["shop"]), remainder="passthrough"
    )
    model = make_pipeline(text, lgbm()).fit(table(rows), Y)
    explainers = explainers_for(model, predict, Effort(1, 0), table=table)
    result = explainers["interventional"](rows[:5], rows[5:15])
    assert result.is_exact
    np.testing.assert_allclose(result.values, shapley(predict, rows[:5], rows[5:15]), atol=1e-9)


def test_a_named_background_is_matched_to_the_model_when_the_rows_are_an_array():
    model = lgbm().fit(FRAME, Y).booster_
    result = explain(model, X[:5], pl.from_pandas(FRAME[5:15].iloc[:, ::-1]))
    np.testing.assert_allclose(result.values, shapley(model.predict, X[:5], X[5:15]), atol=1e-9)


def test_a_sum_of_catboost_models_and_a_search_are_exact():
    parts = [cat(depth=depth).fit(X, Y) for depth in (2, 3)]
    assert_exact(catboost.sum_models(parts, [0.3, 0.7]), X[:9], X[9:20])
    assert_exact(GridSearchCV(lgbm(), {"num_leaves": [3]}, cv=2).fit(FRAME, Y), FRAME, FRAME[:9])


def test_a_model_that_takes_only_polars_is_given_polars():
    class Product:
        def predict(self, frame):
            return frame.select(pl.col("c") * pl.col("d")).to_numpy()

    frame = pl.from_pandas(FRAME)
    result = explain(Product(), frame[:5], frame[5:15])
    np.testing.assert_allclose(result.values.sum(1) + result.base_values, X[:5, 1] * X[:5, 2])


def test_polars_categories_are_matched_by_level_whatever_their_codes():
    frame = FRAME.assign(shop=pd.Categorical(np.resize(["x", "y", "z"], 200)))
    y = Y + 5 * (frame["shop"] == "z")
    for model in (
        lgbm(min_data_per_group=2).fit(frame, y),
        xgb(enable_categorical=True).fit(frame, y),
    ):
        rows = pl.from_pandas(frame[::-1].astype({"shop": str})).cast({"shop": pl.Categorical})
        expected = assert_exact(model, frame[::-1][:9], frame[::-1][10:12], 2e-5).values
        np.testing.assert_array_equal(explain(model, rows[:9], rows[10:12]).values, expected)


def test_a_step_that_writes_into_its_input_leaves_the_users_rows_alone():
    model = make_pipeline(preprocessing.StandardScaler(copy=False), linear_model.Ridge())
    rows = X[:9] + 3
    result = explain(model.fit(X.copy(), Y), rows, X[9:20].copy())
    np.testing.assert_array_equal(rows, X[:9] + 3)
    assert result.error_std is None


@pytest.mark.parametrize("last", [lgbm(), xgb(), linear_model.Ridge()])
@pytest.mark.parametrize("sparse_threshold", [0, 1])
def test_a_variable_is_one_player_however_many_columns_are_made_of_it(last, sparse_threshold):
    rows, y = data(400)
    rows[:, 2] = rows[:, 2].round()
    columns = make_column_transformer(
        (preprocessing.OneHotEncoder(drop="first", min_frequency=9), [2]),
        (SimpleImputer(add_indicator=True), [1, 0]),
        (preprocessing.PolynomialFeatures(include_bias=False), [3]),
        (preprocessing.KBinsDiscretizer(3, strategy="uniform"), [3, 2]),
        sparse_threshold=sparse_threshold,
    )
    model = make_pipeline(columns, SelectKBest(f_regression, k=14), last).fit(rows, y)
    result = assert_exact(model, rows[:15], rows[15:30], 2e-5)
    expected = shapley(model.predict, rows[:15], rows[15:30])
    np.testing.assert_allclose(result.values, expected, atol=2e-5)


@pytest.mark.parametrize("last", [lgbm(n_estimators=2), linear_model.Ridge()])
def test_a_sparse_table_too_wide_to_fill_in_is_explained_exactly(last):
    frame = FRAME.assign(note=np.resize(["late", "on time"], 200))
    words = make_column_transformer((HashingVectorizer(n_features=2**16), "note"))
    model = make_pipeline(words, last).fit(frame, Y + 5 * (frame["note"] == "late"))
    explain(model, frame[:2], frame[:2])  # Compiling has its own peak.
    tracemalloc.start()
    result = assert_exact(model, frame, frame[:2])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200 * 2**16 * 8 / 4
    assert result.values[:, 4].all()


@pytest.mark.parametrize(
    "step", [PCA(), make_column_transformer((preprocessing.Normalizer(), [0, 1, 2, 3]))]
)
def test_a_step_that_mixes_columns_is_sampled(step):
    assert explain(make_pipeline(step, lgbm()).fit(X, Y), X[:3], X[3:9]).error_std is not None


def test_bare_boosters_of_two_classes_are_explained_in_log_odds():
    lit = lightgbm.LGBMClassifier(n_estimators=5, verbose=-1, n_jobs=1).fit(X, Y > 5).booster_
    boosted = xgboost.XGBClassifier(n_estimators=5, n_jobs=1).fit(X, Y > 5).get_booster()
    for booster, predict in ((lit, lit.predict), (boosted, boosted.inplace_predict)):
        result = explain(booster, X[:5], X[5:15])
        expected = shapley(lambda rows: -np.log(1 / predict(rows) - 1), X[:5], X[5:15])  # noqa: B023
        assert result.error_std is None
        np.testing.assert_allclose(result.values, expected, atol=1e-5)


class Forecaster:
    def __init__(self):
        self.models_ = {"ridge": linear_model.Ridge()}

    def predict(self, h):
        return h


THREE = np.arange(200) % 3
REFUSED = {
    "lacks e, and it also has f": lambda: (lgbm().fit(FRAME, Y), FRAME.rename(columns={"e": "f"})),
    "fitted on 4 columns": lambda: (lgbm().fit(X, Y), X[:, :3]),
    "cannot predict the rows of X.*NaN": lambda: (linear_model.Ridge().fit(X, Y), X * np.nan),
    "cannot predict.*infinity": lambda: (ensemble.ExtraTreesRegressor(1).fit(X, Y), X + np.inf),
    "cannot predict.*dtypes": lambda: (lgbm().fit(FRAME, Y), FRAME.astype(str)),
    "LGBMRegressor cannot predict": lambda: (lgbm(), X),
    "XGBRegressor cannot predict": lambda: (xgb(), X),
    "CatBoostRegressor cannot predict": lambda: (cat(), X),
    "Pipeline cannot predict": lambda: (make_pipeline(PCA(), linear_model.Ridge()), X),
    "one of its `models_`": lambda: (Forecaster(), X),
    "which str is not": lambda: ("model.txt", X),
    "Booster has several": lambda: (xgb().fit(X, np.c_[Y, Y]).get_booster(), X),
    "Booster gives 3 scores": lambda: (
        lightgbm.LGBMClassifier(n_estimators=1, verbose=-1).fit(X, THREE).booster_,
        X,
    ),
    "two classes": lambda: (ensemble.RandomForestClassifier(2).fit(X, THREE), X),
    "outside 0 to 1": lambda: (
        xgboost.XGBClassifier(n_estimators=2, objective="binary:logitraw").fit(X, Y > 5),
        X,
    ),
    "table with rows": lambda: (lgbm().fit(X, Y), X[:0]),
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_cannot_be_explained_is_refused_with_the_reason(message):
    model, rows = REFUSED[message]()
    with pytest.raises(InputError, match=message):
        explain(model, rows, rows[:5])


def test_what_is_never_sampled_is_refused_with_the_way_out():
    with pytest.raises(InputError, match=r'Give a background.*output="raw"'):
        explain(lgbm(objective="poisson").fit(X, np.abs(Y)), X)
    with pytest.raises(InputError, match='output="probability"'):
        explain(ensemble.RandomForestClassifier(2).fit(X, Y > 5), X)
    with pytest.raises(InputError, match="linear model has no paths"):
        explain(linear_model.Ridge().fit(X, Y), X)
    with pytest.raises(InputError, match="Interactions cannot be computed"):
        explain(KNeighborsRegressor().fit(X, Y), X, X, interactions=True)


def test_a_background_or_an_output_that_does_not_fit_is_refused():
    model = KNeighborsRegressor().fit(FRAME, Y)
    for message, background, output in [
        ("same columns as X: it lacks c", FRAME.drop(columns="c"), None),
        ("rows of background", FRAME * np.nan, None),
        ("no margin", FRAME, "raw"),
        ("no probabilities", FRAME, "probability"),
        ("output must be", FRAME, "margin"),
    ]:
        with pytest.raises(InputError, match=message):
            explain(model, FRAME, background, output=output)
