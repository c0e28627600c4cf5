import lightgbm
import numpy as np
import pytest
import shap
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from rashomon_lab.training.engines.own import fit_own
from rashomon_lab.training.explain.attribution import NotApplicable
from rashomon_lab.training.explain.sampling import sample_shapley, spread
from tests.product import shops
from tests.test_training.brute_force import shapley
from tests.test_training.tasks import SHOPS, miss, task_of, window_of


def interacting(X):
    return X[:, 0] * X[:, 1] * X[:, 2] + np.sin(X[:, 3]) + np.nan_to_num(X[:, 4])


def test_sampled_values_add_up_and_lie_within_their_errors_of_brute_force():
    X, background = np.split(np.random.default_rng(0).normal(size=(160, 6)), [60])
    X[::3, 4] = background[::2, 4] = np.nan
    result = sample_shapley(interacting, X, background, 40, seed=0)
    error = result.values - shapley(interacting, X[result.rows], background)
    assert miss(result, interacting, X) < 1e-12
    assert np.mean(np.abs(error[:, :3]) <= 2 * result.std_error[:, :3]) > 0.93
    assert np.mean(np.abs(error[:, :3]) <= 0.1 * result.std_error[:, :3]) < 0.3
    np.testing.assert_allclose(error[:, 3:], 0, atol=1e-12)


def test_a_part_of_the_rows_covers_the_period_and_every_hour_of_the_day():
    rows = spread(24 * 200, 200)
    assert list(rows // 24) == list(range(200))
    assert len(set(rows % 24)) == 24


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    odd = 'price ["net"], {x}'
    window = window_of(shops().rename(columns={"price": odd}), **SHOPS | {"known": [odd, "promo"]})
    models = {
        "forest": RandomForestRegressor(5, max_depth=4),
        "lightgbm": lightgbm.LGBMRegressor(n_estimators=10, verbose=-1, n_jobs=1),
        "linear": make_pipeline(SimpleImputer(), StandardScaler(), Ridge()),
        "neighbours": make_pipeline(SimpleImputer(), KNeighborsRegressor()),
    }
    task = task_of(window, tmp_path_factory.mktemp("own"), seed=7, sampled_rows=4)
    found = {each.name: each for each in fit_own(models, task)}
    assert not hasattr(models["forest"], "estimators_")
    return found, task, window.test.X[:12], window.train.X[:15]


@pytest.mark.parametrize("name", ["forest", "lightgbm", "linear"])
def test_own_trees_and_scaled_linear_models_equal_brute_force(own, name):
    found, _, X, background = own
    result = found[name].explainers["interventional"](X, background)
    assert result.is_exact
    np.testing.assert_allclose(
        result.values, shapley(found[name].predict, X, background), atol=1e-9
    )


@pytest.mark.parametrize("method", ["interventional", "permutation"])
def test_any_other_model_is_sampled_on_the_row_budget(own, method):
    found, _, X, background = own
    result = found["neighbours"].explainers[method](X, background)
    assert (result.is_exact, len(result.values)) == (False, 4)
    assert miss(result, found["neighbours"].predict, X) < 1e-9


@pytest.mark.parametrize("method", ["path_dependent", "saabas"])
def test_path_methods_are_shaps_own_on_a_model_with_the_fits_seed(own, method):
    found, task, X, background = own
    result = found["forest"].explainers[method](X, background)
    forest = RandomForestRegressor(5, max_depth=4, random_state=7).fit(task.X, task.y)
    expected = shap.TreeExplainer(forest).shap_values(
        X[result.rows], approximate=method == "saabas"
    )
    np.testing.assert_allclose(result.values, expected, atol=1e-12)


@pytest.mark.parametrize(("name", "method"), [("linear", "path_dependent"), ("lightgbm", "saabas")])
def test_a_method_that_does_not_apply_is_not_swapped_for_another(own, name, method):
    found, _, X, background = own
    with pytest.raises(NotApplicable):
        found[name].explainers[method](X, background)
