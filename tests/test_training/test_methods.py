import lightgbm
import numpy as np
import pytest
import shap
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from xgboost import XGBRegressor

from rashomon_lab.training.engines.own import fit_own
from rashomon_lab.training.explain.attribution import NotApplicable
from tests.product import shops
from tests.test_training import tasks
from tests.test_training.brute_force import shapley
from tests.test_training.tasks import SHOPS, miss, task_of, window_of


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
    expected = shap.TreeExplainer(forest).shap_values(X, approximate=method == "saabas")
    np.testing.assert_allclose(result.values, expected, atol=1e-12)


@pytest.mark.parametrize(("name", "method"), [("linear", "path_dependent"), ("lightgbm", "saabas")])
def test_a_method_that_does_not_apply_is_not_swapped_for_another(own, name, method):
    found, _, X, background = own
    with pytest.raises(NotApplicable):
        found[name].explainers[method](X, background)


@pytest.mark.parametrize("method", ["path_dependent", "saabas"])
def test_path_methods_add_up_for_boosters_and_refuse_a_log_link(method):
    models = {
        "xgboost": XGBRegressor(n_estimators=20, n_jobs=1),
        "histogram": HistGradientBoostingRegressor(max_iter=5),
        "poisson": XGBRegressor(n_estimators=5, n_jobs=1, objective="count:poisson"),
    }
    *plain, poisson = fit_own(models, tasks.task(None))
    X, background = tasks.X, tasks.BACKGROUND
    for model in plain:
        assert miss(model.explainers[method](X, background), model.predict, X) < 1e-4
    with pytest.raises(NotApplicable):
        poisson.explainers[method](X, background)
