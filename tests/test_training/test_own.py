import lightgbm
import numpy as np
import pytest
from lightgbm import LGBMRegressor
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor, VotingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from xgboost import XGBRegressor

from rashomon_lab import InputError
from rashomon_lab.training.engines.candidate import Failure
from rashomon_lab.training.engines.own import fit_own, refittable
from tests.test_training.tasks import BACKGROUND, FEATURES, X, miss, rows, task

LIGHTGBM = LGBMRegressor(n_estimators=10, n_jobs=1, verbose=-1)
XGBOOST = XGBRegressor(n_estimators=10, n_jobs=1)
BY_NAME = make_column_transformer(("passthrough", list(FEATURES[1:3])))


def fit(model, seed=0):
    return fit_own({"mine": model}, task(None, seed))[0]


@pytest.mark.parametrize(
    ("model", "family", "is_exact"),
    [
        (LIGHTGBM, "LightGBM", True),
        (XGBOOST, "XGBoost", True),
        (make_pipeline(SimpleImputer(), StandardScaler(), Ridge()), "Linear", True),
        (make_pipeline(StandardScaler(), XGBOOST), "XGBoost", True),
        (make_pipeline(SimpleImputer(), KNeighborsRegressor()), "KNeighbors", False),
        (make_pipeline(BY_NAME, LIGHTGBM), "LightGBM", False),
        (VotingRegressor([("a", LIGHTGBM), ("b", XGBOOST)]), "Voting", False),
    ],
)
def test_a_model_is_fitted_and_explained_whatever_the_features_are_called(model, family, is_exact):
    found = fit(model)
    assert not isinstance(found, Failure), found.reason
    result = found.explainers["interventional"](X, BACKGROUND)
    assert (found.family, result.is_exact) == (family, is_exact)
    assert miss(result, found.predict, X) < 1e-4
    assert np.abs(result.values).mean(axis=0).argmax() == 1


def test_only_an_unset_seed_follows_the_fit_and_the_users_object_is_untouched():
    unset = make_pipeline(RandomForestRegressor(3))
    first, again, other = (fit(unset, seed).predict(X) for seed in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert unset[0].random_state is None
    assert not hasattr(unset[0], "estimators_")
    fixed = RandomForestRegressor(3, random_state=5)
    assert np.array_equal(fit(fixed, 0).predict(X), fit(fixed, 1).predict(X))


def test_catboost_follows_the_seed_inside_a_pipeline_too():
    catboost = pytest.importorskip("catboost")
    model = catboost.CatBoostRegressor(5, verbose=0, thread_count=1, allow_writing_files=False)
    for given in (model, make_pipeline(StandardScaler(), model)):
        assert not np.array_equal(fit(given, 0).predict(X), fit(given, 1).predict(X))


def test_a_model_that_cannot_fit_gives_its_reason_and_the_others_go_on():
    failed, fitted = fit_own({"ridge": Ridge(), "trees": XGBOOST}, task(None))
    assert "NaN" in str(failed.reason)
    assert fitted.predict(X).shape == (len(X),)


def trained_by_a_user(how):
    """On the rows of `task`, with far more rounds allowed than early stopping keeps."""
    train, held = rows(400, 0), rows(200, 3)
    if how == "xgboost":
        model = XGBRegressor(n_estimators=500, early_stopping_rounds=3, n_jobs=1, random_state=0)
        return model.fit(*train, eval_set=[held], verbose=False)
    if how == "estimator":
        model = LGBMRegressor(n_estimators=500, early_stopping_round=3, n_jobs=1, verbose=-1)
        return model.fit(*train, eval_X=held[0], eval_y=held[1])
    aliases = {"eta": 0.3, "sub_feature": 0.7, "min_data": 7, "seed": 5, "early_stopping": 3}
    data = lightgbm.Dataset(*train)
    booster = lightgbm.train(
        {"objective": "l1", "verbose": -1, "nthread": 1} | aliases,
        data,
        500,
        [data.create_valid(*held)],
    )
    return booster if how == "booster" else lightgbm.Booster(model_str=booster.model_to_string())


@pytest.mark.parametrize("how", ["booster", "saved booster", "estimator", "xgboost"])
def test_a_trained_booster_fitted_again_on_its_rows_predicts_as_it_did(how):
    given = trained_by_a_user(how)
    found = fit(refittable({"mine": given})["mine"])
    assert not isinstance(found, Failure), found.reason
    np.testing.assert_allclose(found.predict(X), given.predict(X), rtol=1e-6)
    assert found.explainers["interventional"](X, BACKGROUND).is_exact


@pytest.mark.parametrize(
    ("models", "message"), [(LIGHTGBM, "a name"), ([LIGHTGBM], "a name"), ({"f": len}, '"f"')]
)
def test_what_cannot_be_fitted_again_is_refused(models, message):
    with pytest.raises(InputError, match=message):
        refittable(models)
