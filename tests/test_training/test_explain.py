"""`rashomon_lab.explain` against each library's own `predict`."""

import catboost
import lightgbm
import numpy as np
import pandas as pd
import pytest
import shap
import xgboost
from sklearn import ensemble, linear_model
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeRegressor

from rashomon_lab import explain
from rashomon_lab.training.explain.convert import to_trees
from rashomon_lab.training.explain.exact import explain_pairs
from tests.test_training.brute_force import interactions_of, shapley, worth_against


def lgbm(**choices):
    return lightgbm.LGBMRegressor(**{"n_estimators": 15, "verbose": -1, "n_jobs": 1} | choices)


def xgb(**choices):
    return xgboost.XGBRegressor(**{"n_estimators": 15, "n_jobs": 1} | choices)


def cat(**choices):
    return catboost.CatBoostRegressor(
        15, verbose=0, thread_count=1, allow_writing_files=False, **choices
    )


def hist(**choices):
    return ensemble.HistGradientBoostingRegressor(max_iter=15, **choices)


MODELS = {
    "lightgbm": lgbm,
    "lightgbm, l1": lambda: lgbm(objective="l1"),
    "lightgbm, zero as missing": lambda: lgbm(zero_as_missing=True),
    "lightgbm, no missing": lambda: lgbm(use_missing=False),
    "lightgbm, forest": lambda: lgbm(boosting_type="rf", subsample=0.7, subsample_freq=1),
    "lightgbm, dart": lambda: lgbm(boosting_type="dart"),
    "lightgbm, no split": lambda: lgbm(min_child_samples=1000),
    "xgboost": xgb,
    "xgboost, pruned": lambda: xgb(tree_method="exact", gamma=3),
    "xgboost, forest": lambda: xgboost.XGBRFRegressor(n_estimators=5, n_jobs=1),
    "catboost": cat,
    "catboost, missing is largest": lambda: cat(nan_mode="Max"),
    "catboost, lossguide": lambda: cat(grow_policy="Lossguide"),
    "tree": DecisionTreeRegressor,
    "random forest": lambda: ensemble.RandomForestRegressor(5, random_state=0),
    "extra trees": lambda: ensemble.ExtraTreesRegressor(5, random_state=0),
    "histogram boosting": hist,
}


def data(n=600, p=4, missing=0.1):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p)).round(1)
    y = X[:, 0] * X[:, 1] + np.sin(3 * X[:, 2]) + X[:, 3:].sum(axis=1) + 5
    X[:, :2][rng.random((n, 2)) < missing] = np.nan
    return X, y


def assert_exact(model, X, background, tolerance=1e-9):
    result = explain(model, X, background)
    assert result.error_std is None
    total = result.values.sum(axis=1) + result.base_values
    np.testing.assert_allclose(total, model.predict(X), rtol=0, atol=tolerance)
    return result


def tolerance(model):
    return 2e-5 if isinstance(model, xgboost.XGBModel) else 1e-9


@pytest.mark.parametrize("name", MODELS)
def test_values_equal_brute_force_on_the_models_own_predictions(name):
    X, y = data()
    model = MODELS[name]().fit(X, y)
    X[:5, 3] = np.nan  # Missing where training saw nothing missing.
    result = assert_exact(model, X[:20], X[20:35], tolerance(model))
    expected = shapley(model.predict, X[:20], X[20:35])
    np.testing.assert_allclose(result.values, expected, rtol=0, atol=tolerance(model))


@pytest.mark.parametrize("name", [name for name in MODELS if "no split" not in name])
def test_rows_on_and_beside_a_threshold_are_routed_as_the_library_routes_them(name):
    X, y = data()
    model = MODELS[name]().fit(X, y)
    trees, rng = to_trees(model), np.random.default_rng(1)
    rows = np.empty((1500, 4))
    for feature in range(4):
        cuts = trees.threshold[(trees.left >= 0) & (trees.feature == feature)]
        cuts = np.concatenate([cuts[np.abs(cuts) < 1e30], X[:20, feature], [0.0]])
        near = [cuts, np.nextafter(cuts, 9), np.nextafter(cuts, -9), cuts.astype(np.float32)]
        rows[:, feature] = rng.choice(np.concatenate(near), len(rows))
    assert_exact(model, rows, rows[:10], tolerance(model))


@pytest.mark.parametrize(
    "model",
    [
        ensemble.GradientBoostingRegressor(n_estimators=10),
        linear_model.Ridge(),
        linear_model.Lasso(0.1),
    ],
)
def test_models_that_take_no_missing_values_equal_brute_force(model):
    X, y = data(missing=0)
    result = assert_exact(model.fit(X, y), X[:9], X[9:20])
    np.testing.assert_allclose(result.values, shapley(model.predict, X[:9], X[9:20]), atol=1e-9)


def own_contributions(model, X):
    """Path-dependent values by the model's library, or by shap where that has none."""
    if isinstance(model, lightgbm.LGBMModel):
        trees = model.n_estimators_ if model.boosting_type == "rf" else 1
        return model.predict(X, pred_contrib=True)[:, :-1] / trees
    if isinstance(model, xgboost.XGBModel):
        return model.get_booster().predict(xgboost.DMatrix(X), pred_contribs=True)[:, :-1]
    if isinstance(model, catboost.CatBoost):
        return model.get_feature_importance(catboost.Pool(X), "ShapValues", thread_count=1)[:, :-1]
    return shap.TreeExplainer(model).shap_values(X)


@pytest.mark.parametrize("name", MODELS)
def test_with_no_background_values_are_the_librarys_own_path_dependent_ones(name):
    X, y = data()
    weights = np.resize([1, 3], len(y))
    model = MODELS[name]().fit(X, y, sample_weight=weights)
    result = assert_exact(model, X[:40], None, tolerance(model))
    if name == "catboost, lossguide":  # CatBoost's own values for such trees do not add up.
        assert result.base_values[0] == pytest.approx(np.average(model.predict(X), weights=weights))
        return
    expected = own_contributions(model, X[:40])
    np.testing.assert_allclose(result.values, expected, rtol=0, atol=tolerance(model))


@pytest.mark.parametrize("model", [lgbm(), linear_model.Ridge()])
def test_interactions_equal_brute_force_in_the_order_of_the_given_columns(model):
    X, y = data(missing=0)
    frame = pd.DataFrame(X, columns=list("abcd"))
    model.fit(frame, y)
    worth = worth_against(
        lambda rows: model.predict(pd.DataFrame(rows, columns=frame.columns)), X[:9], X[9:30]
    )
    expected = interactions_of(worth)
    np.testing.assert_allclose(explain_pairs(model, X[:9], X[9:30], 1), expected, atol=1e-9)
    result = explain(model, frame[:9][list("bcda")], frame[9:30], interactions=True)
    np.testing.assert_allclose(result.values, np.roll(expected, -1, (1, 2)), atol=1e-9)


def test_path_dependent_interactions_are_shaps():
    X, y = data(missing=0)
    model = ensemble.RandomForestRegressor(3, max_depth=6).fit(X, y)
    expected = shap.TreeExplainer(model).shap_interaction_values(X[:9])
    np.testing.assert_allclose(explain(model, X[:9], interactions=True).values, expected, atol=1e-9)


def frame_with_text():
    X, y = data()
    rng = np.random.default_rng(2)
    frame = pd.DataFrame(X, columns=["a b", "c", "d", "e"])
    codes = rng.integers(-1, 40, len(frame))
    frame.insert(2, "shop", pd.Categorical.from_codes(codes, [f"s{i}" for i in range(40)]))
    return frame, y + 3 * rng.normal(size=41)[codes]


@pytest.mark.parametrize(
    "model",
    [lgbm(min_data_per_group=2, cat_smooth=1), xgb(enable_categorical=True), hist()],
    ids=["lightgbm", "xgboost", "histogram boosting"],
)
def test_category_splits_add_up_when_the_levels_come_in_another_order(model):
    frame, y = frame_with_text()
    assert to_trees(model.fit(frame, y)).sets
    frame["shop"] = frame["shop"].cat.reorder_categories(frame["shop"].cat.categories[::-1])
    result = assert_exact(model, frame[:300], frame[300:340], tolerance(model))
    assert result.feature_names[np.abs(result.values).mean(axis=0).argmax()] == "shop"


@pytest.mark.filterwarnings("ignore")
def test_unseen_negative_and_fractional_category_codes_add_up():
    frame, y = frame_with_text()
    X = frame.assign(shop=frame["shop"].cat.codes + 1).to_numpy()
    models = [
        lgbm(min_data_per_group=2, cat_smooth=1).fit(X, y, categorical_feature=[2]),
        xgb(enable_categorical=True, feature_types=list("qqcqq")).fit(X, y),
        hist(categorical_features=[2]).fit(X, y),
    ]
    X[:, 2] = np.resize([0, 1, 7, 7.5, 99, -0.5, -3, np.nan, 40], len(X))
    for model in models:
        assert_exact(model, X[:200], X[200:220], tolerance(model))


@pytest.mark.parametrize("model", [lgbm(), xgb(), ensemble.ExtraTreesRegressor(2)])
def test_300_features_add_up(model):
    X, y = data(p=300)
    assert_exact(model.fit(X, y), X[:100], X[100:200], 10 * tolerance(model))


def test_a_tree_over_100_deep_adds_up():
    X = np.repeat(np.eye(300), 2, axis=0)
    model = DecisionTreeRegressor().fit(X, X @ np.random.default_rng(0).normal(size=300))
    assert model.get_depth() > 100
    assert_exact(model, X, X[::7])
    assert_exact(model, X, None)


def test_only_the_trees_up_to_the_best_round_count():
    X, y = data()
    watched = [(X[:50], np.random.default_rng(0).permutation(y[:50]))]
    stop = [lightgbm.early_stopping(5, verbose=False)]
    assert_exact(lgbm().fit(X, y, eval_set=watched, callbacks=stop), X[:9], X[9:20])
    model = xgb(early_stopping_rounds=5).fit(X, y, eval_set=watched, verbose=False)
    assert model.best_iteration + 1 < model.get_booster().num_boosted_rounds()
    assert_exact(model, X[:9], X[9:20], 2e-5)


def test_bare_boosters_equal_their_estimators():
    X, y = data()
    frame = pd.DataFrame(X, columns=["a b", "c", "d", "e"])
    boosted, lit = xgb().fit(frame, y), lgbm().fit(frame, y)
    for model, booster in ((boosted, boosted.get_booster()), (lit, lit.booster_)):
        expected = assert_exact(model, frame[:9], frame[9:20], 2e-5).values
        np.testing.assert_array_equal(explain(booster, frame[:9], frame[9:20]).values, expected)


class Doubled(ensemble.RandomForestRegressor):
    def predict(self, X):
        return 2 * super().predict(X)


@pytest.mark.parametrize(
    "model",
    [
        lgbm(objective="poisson"),
        lgbm(linear_tree=True),
        xgb(objective="reg:tweedie"),
        cat(loss_function="Poisson"),
        hist(loss="poisson"),
        linear_model.PoissonRegressor(),
        Doubled(3),
    ],
)
def test_a_model_that_is_not_the_sum_of_its_parts_is_sampled_in_the_units_of_predict(model):
    X, y = data(missing=0)
    result = explain(model.fit(X, np.abs(y)), X[:5], X[5:25])
    assert result.error_std is not None
    total = result.values.sum(axis=1) + result.base_values
    np.testing.assert_allclose(total, model.predict(X[:5]), atol=1e-5)


def test_a_pipeline_on_text_gives_an_explanation_that_shap_can_use():
    frame, y = frame_with_text()
    frame = frame.astype({"shop": object}).fillna({"a b": 0, "c": 0, "shop": "none"})
    encode = make_column_transformer((OneHotEncoder(), ["shop"]), remainder="passthrough")
    model = make_pipeline(encode, linear_model.Ridge()).fit(frame, y)
    result = explain(model, frame[:6], frame[6:30])
    assert isinstance(result, shap.Explanation)
    expected = model[-1].coef_[-1] * (frame["e"][:6] - frame["e"][6:30].mean())
    np.testing.assert_allclose(result[:, "e"].values, expected, atol=1e-9)
