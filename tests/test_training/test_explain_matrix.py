"""Model types, dtypes and kinds of frame, each against the library's own predictions.

This file also runs on the newest and the lowest versions of the libraries, so it imports only the
core package, CatBoost and polars.
"""

import catboost
import duckdb
import lightgbm
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xgboost
from scipy.special import expit
from sklearn import ensemble, linear_model, preprocessing
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.tree import DecisionTreeClassifier

from rashomon_lab import explain

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

NAMES = ["a", "b", "c"]
LIGHTGBM = {"n_estimators": 8, "verbose": -1, "n_jobs": 1, "min_data_per_group": 2}
XGBOOST = {"n_estimators": 8, "n_jobs": 1}
CATBOOST = {"iterations": 8, "verbose": 0, "thread_count": 1, "allow_writing_files": False}
FOREST = {"n_estimators": 3, "random_state": 0}


class Clipped(Pipeline):
    def predict(self, X):
        return np.minimum(super().predict(X), 5)


def scaled(model):
    return make_pipeline(preprocessing.StandardScaler(), model)


EXACT = {
    "lightgbm": lambda: lightgbm.LGBMRegressor(**LIGHTGBM),
    "xgboost": lambda: xgboost.XGBRegressor(**XGBOOST),
    "xgboost, dart": lambda: xgboost.XGBRegressor(booster="dart", rate_drop=0.5, **XGBOOST),
    "xgboost, dropout": lambda: xgboost.XGBRegressor(rate_drop=0.5, **XGBOOST),
    "xgboost, 3 is missing": lambda: xgboost.XGBRegressor(missing=3, **XGBOOST),
    "catboost": lambda: catboost.CatBoostRegressor(**CATBOOST),
    "forest": lambda: ensemble.RandomForestRegressor(**FOREST),
    "boosting": lambda: ensemble.GradientBoostingRegressor(**FOREST),
    "histogram": lambda: ensemble.HistGradientBoostingRegressor(max_iter=4),
    "ridge": lambda: linear_model.Ridge(solver="svd"),
    "scaled xgboost": lambda: scaled(xgboost.XGBRegressor(**XGBOOST)),
    "scaled lightgbm": lambda: scaled(lightgbm.LGBMRegressor(**LIGHTGBM)),
    "scaled ridge": lambda: scaled(linear_model.Ridge()),
}
SAMPLED = {
    "neighbours": KNeighborsRegressor,
    "a pipeline's subclass": lambda: Clipped(scaled(linear_model.Ridge()).steps),
}
FRAMES = {
    "pandas": lambda frame: frame,
    "polars": pl.from_pandas,
    "lazy polars": lambda frame: pl.from_pandas(frame).lazy(),
    "pyarrow": lambda frame: pa.Table.from_pandas(frame, preserve_index=False),
    "duckdb": duckdb.from_df,
}


def numbers(dtype, n=200):
    """Column c is of the size of a Unix time, where float32 cannot tell neighbours apart."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 3))
    y = X[:, 0] * X[:, 1] + 2 * X[:, 2] + 5
    X = X * [3, 3, 300] + [0, 0, 1.7e9]
    return (X if dtype.startswith("float") else X.round()).astype(dtype), y


def assert_adds_up(result, expected, is_exact=True):
    assert (result.error_std is None) == is_exact
    total = result.values.sum(axis=1) + result.base_values
    np.testing.assert_allclose(total, expected, rtol=0, atol=1e-5)


@pytest.mark.parametrize("dtype", ["float64", "float32", "int64", "int32"])
@pytest.mark.parametrize("name", EXACT | SAMPLED)
def test_numbers_add_up_in_every_kind_of_table(name, dtype):
    X, y = numbers(dtype)
    if (name, dtype) == ("ridge", "float32"):
        X[:, 2] = (X[:, 2] - 1.7e9) / 100  # Its terms of 1e7 would be rounded to whole numbers.
    model, is_exact = (EXACT | SAMPLED)[name]().fit(X, y), name in EXACT
    result = explain(model, X[:60], X[60:70], cores=1)
    assert_adds_up(result, model.predict(X[:60]), is_exact)
    assert result.base_values[0] == pytest.approx(model.predict(X[60:70]).mean(), abs=1e-5)

    frame = pd.DataFrame(X, columns=NAMES)
    model = (EXACT | SAMPLED)[name]().fit(frame, y)
    expected = explain(model, frame[:60], frame[60:70], cores=1)
    assert_adds_up(expected, model.predict(frame[:60]), is_exact)
    for kind in FRAMES.values():
        rows, background = frame[:60][["b", "c", "a"]], frame[60:70][["c", "b", "a"]]
        result = explain(model, kind(rows), kind(background), cores=1)
        assert result.feature_names == ["b", "c", "a"]
        np.testing.assert_allclose(result.values, expected.values[:, [1, 2, 0]], atol=1e-12)


def towns(levels):
    rng = np.random.default_rng(1)
    codes = rng.integers(len(levels), size=300)
    frame = pd.DataFrame({"price": rng.normal(size=300), "town": np.array(levels)[codes]})
    frame["size"] = np.where(rng.random(300) < 0.1, np.nan, rng.normal(size=300))
    return frame.astype({"town": "category"}), frame["price"] * (codes % 2) + 3 * np.sin(codes)


def encoded(model):
    text = preprocessing.OneHotEncoder(handle_unknown="ignore")
    filled = make_pipeline(SimpleImputer(add_indicator=True), preprocessing.StandardScaler())
    return make_pipeline(make_column_transformer((text, ["town"]), remainder=filled), model)


ON_TEXT = {
    "lightgbm": EXACT["lightgbm"],
    "xgboost": lambda: xgboost.XGBRegressor(enable_categorical=True, **XGBOOST),
    "histogram": EXACT["histogram"],
    "one-hot xgboost": lambda: encoded(EXACT["xgboost"]()),
    "one-hot ridge": lambda: encoded(linear_model.Ridge()),
    "catboost": lambda: catboost.CatBoostRegressor(cat_features=["town"], **CATBOOST),
}


@pytest.mark.parametrize(
    "levels",
    [["Berlin", "Köln", "Paris", "Rome"], ["東京", "大阪", "京都"], [f"t{i}" for i in range(30)]],
    ids=["accents", "japanese", "many"],
)
@pytest.mark.parametrize("name", ON_TEXT)
def test_categories_add_up_in_every_kind_of_frame(name, levels):
    frame, y = towns(levels)
    model = ON_TEXT[name]().fit(frame, y)
    expected = model.predict(frame[:100])
    for label, kind in FRAMES.items():
        if name == "xgboost" and label == "polars" and not "".join(levels).isascii():
            # XGBoost 3.2 cannot match such levels between pandas and other frames.
            rows = kind(frame).cast({"town": pl.Enum(levels)})
            model = ON_TEXT[name]().fit(rows, y)
            assert_adds_up(explain(model, rows, rows[:9], cores=1), model.predict(rows))
            break
        result = explain(model, kind(frame[:100]), kind(frame[100:110]), cores=1)
        assert_adds_up(result, expected, is_exact=name != "catboost")


CLASSIFIERS = {
    "lightgbm": lambda: lightgbm.LGBMClassifier(**LIGHTGBM),
    "lightgbm, steep": lambda: lightgbm.LGBMClassifier(sigmoid=2, **LIGHTGBM),
    "lightgbm, forest": lambda: lightgbm.LGBMClassifier(
        boosting_type="rf", subsample=0.7, subsample_freq=1, **LIGHTGBM
    ),
    "xgboost": lambda: xgboost.XGBClassifier(**XGBOOST),
    "catboost": lambda: catboost.CatBoostClassifier(**CATBOOST),
    "boosting": lambda: ensemble.GradientBoostingClassifier(**FOREST),
    "boosting, exponential": lambda: ensemble.GradientBoostingClassifier(
        loss="exponential", **FOREST
    ),
    "histogram": lambda: ensemble.HistGradientBoostingClassifier(max_iter=4),
    "tree": lambda: DecisionTreeClassifier(max_depth=4),
    "logistic": lambda: scaled(linear_model.LogisticRegression()),
    "forest": lambda: ensemble.RandomForestClassifier(**FOREST),
}


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_classifiers_add_up_to_their_log_odds_or_their_probability(name, dtype):
    X, y = numbers(dtype)
    model = CLASSIFIERS[name]().fit(X, y > 6)
    probability = model.predict_proba(X[:30])[:, 1]
    result = explain(model, X[:30], X[60:70], cores=1)
    assert (result.error_std is None) == (name != "forest")
    total = result.values.sum(axis=1) + result.base_values
    np.testing.assert_allclose(expit(total), probability, rtol=0, atol=2e-6)
    result = explain(model, X[:30], X[60:70], output="probability", cores=1)
    assert_adds_up(result, probability, is_exact=name in ("tree", "forest"))


LOG_LINKS = {
    "lightgbm": lambda: lightgbm.LGBMRegressor(objective="tweedie", **LIGHTGBM),
    "xgboost, poisson": lambda: xgboost.XGBRegressor(objective="count:poisson", **XGBOOST),
    "xgboost, gamma": lambda: xgboost.XGBRegressor(objective="reg:gamma", **XGBOOST),
    "xgboost, tweedie": lambda: xgboost.XGBRegressor(objective="reg:tweedie", **XGBOOST),
    "catboost": lambda: catboost.CatBoostRegressor(loss_function="Poisson", **CATBOOST),
    "histogram": lambda: ensemble.HistGradientBoostingRegressor(loss="gamma", max_iter=4),
    "linear": lambda: scaled(linear_model.PoissonRegressor()),
}


@pytest.mark.parametrize("name", LOG_LINKS)
def test_a_log_link_is_exact_on_its_margin_and_sampled_on_its_prediction(name):
    X, y = numbers("float64")
    model = LOG_LINKS[name]().fit(X, np.abs(y))
    predictions = model.predict(X[:30])
    assert_adds_up(explain(model, X[:30], X[60:70], output="raw", cores=1), np.log(predictions))
    assert_adds_up(explain(model, X[:30], X[60:70], cores=1), predictions, is_exact=False)
