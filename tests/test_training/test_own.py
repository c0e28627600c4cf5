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

from rashomon_lab.training.engines.candidate import Failure
from rashomon_lab.training.engines.own import fit_own
from tests.test_training.small_task import BACKGROUND, FEATURES, X, task
from tests.test_training.tasks import miss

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
