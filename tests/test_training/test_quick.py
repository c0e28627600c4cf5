import re
import warnings
from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from rashomon_lab.training.engines import quick
from rashomon_lab.training.engines.candidate import Candidate
from tests.test_training.brute_force import shapley
from tests.test_training.tasks import BACKGROUND, X, rows, task

LATER_X, LATER_Y = rows(500, seed=3)


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    given = task(tmp_path_factory.mktemp("quick"), max_models=30)
    with quick.search(given) as found:
        yield given, {each.name: each for each in found}


def test_as_many_models_are_found_as_asked_for_and_none_is_a_near_copy(searched):
    _, found = searched
    assert len(found) == 30
    predictions = [each.predict(LATER_X) for each in found.values()]
    errors = np.abs(np.array(predictions) - LATER_Y).mean(axis=1)
    closest = min(np.abs(a - b).mean() for a, b in combinations(predictions, 2))
    assert closest > 0.04 * errors.min()
    parents = Counter(name.partition("_v")[0] for name in found if "+" not in name)
    assert max(parents.values()) <= 0.25 * len(found)


def test_blends_are_means_of_their_parts_and_share_at_most_half_of_them(searched):
    _, found = searched
    short = {re.sub(r"(_v\d+)_.*", r"\1", name): each for name, each in found.items()}
    blends = {name: name.split("+") for name in found if "+" in name}
    assert len(blends) > 2
    for name, parts in blends.items():
        mean = np.mean([short[part].predict(LATER_X) for part in parts], axis=0)
        np.testing.assert_allclose(found[name].predict(LATER_X), mean)
    assert max(len({*a} & {*b}) for a, b in combinations(blends.values(), 2)) <= 2


def test_no_model_learns_from_validation_rows(searched):
    given, found = searched
    with quick.search(replace(given, validation=(LATER_X, LATER_Y + 0.5))) as again:
        singles = [each for each in again if each.name in found and each.family != "Blend"]
        assert len(singles) >= 3
        for each in singles:
            np.testing.assert_array_equal(each.predict(X), found[each.name].predict(X))


def test_the_seasonal_recipe_repeats_a_peak_larger_than_any_that_it_learnt_from(tmp_path):
    given = task(tmp_path)
    given = replace(given, y=given.X[:, 3] + 0.1 * (given.y - 50), seasonal_changes=(3,))
    peak = LATER_X.copy()
    peak[:, 3] = 30
    assert quick.refit("lightgbm_seasonal", given).predict(peak).mean() == pytest.approx(30, abs=1)
    assert quick.refit("lightgbm", given).predict(peak).mean() < 5
    assert quick.refit("lightgbm_seasonal", given, without=[3]).predict(peak).mean() < 5


def test_the_recipe_of_changes_does_not_expect_a_high_level_to_fall_back(tmp_path):
    given = task(tmp_path)
    given = replace(given, y=-given.X[:, 3] + 0.1 * (given.y - 50), past_levels=(3,))
    high = LATER_X.copy()
    high[:, 3] = 30
    assert quick.refit("lightgbm", given).predict(high).mean() < -1
    model = quick.refit("lightgbm_changes", given)
    np.testing.assert_array_equal(model.predict(high), model.predict(LATER_X))
    assert not quick.sees_all_columns("lightgbm_changes", given)


def test_every_family_is_explained_as_brute_force_does(searched):
    by_family = {each.family: each for each in searched[1].values()}
    assert {"Hybrid", "Blend", "Linear", "XGBoost", "ExtraTrees"} <= set(by_family)
    for family, model in by_family.items():
        result = model.explainers["interventional"](X[:2], BACKGROUND)
        assert result.is_exact
        expected = shapley(model.predict, X[:2], BACKGROUND)
        np.testing.assert_allclose(result.values, expected, atol=1e-4, err_msg=family)


def test_a_model_is_fitted_again_from_its_name_with_or_without_a_column(searched):
    given, found = searched
    shuffled = LATER_X.copy()
    shuffled[:, 1] = shuffled[::-1, 1]
    for name in ["extra_trees", *[name for name in found if "+" not in name][-4:]]:
        np.testing.assert_array_equal(quick.refit(name, given).predict(X), found[name].predict(X))
        reduced = quick.refit(name, given, without=[1])
        np.testing.assert_array_equal(reduced.predict(shuffled), reduced.predict(LATER_X))
        assert reduced.predict(LATER_X).std() > 0.5


@pytest.mark.parametrize("name", ["lightgbm", "linear"])
def test_the_loss_follows_the_metric(tmp_path, name):
    skewed = replace(task(tmp_path), y=np.random.default_rng(0).exponential(size=400))
    for metric, centre in (("mae", np.median(skewed.y)), ("rmse", skewed.y.mean())):
        model = quick.refit(name, replace(skewed, trained_for=metric))
        assert model.predict(LATER_X).mean() == pytest.approx(centre, abs=0.1)


def test_models_learn_from_the_tail_too(tmp_path):
    given = task(tmp_path)
    given.X[given.tail_start :, 0], given.y[given.tail_start :] = (
        8,
        given.y[given.tail_start :] + 20,
    )
    lately = LATER_X.copy()
    lately[:, 0] = 8
    model = quick.refit("extra_trees", given)
    assert (model.predict(lately) - model.predict(LATER_X)).mean() > 10


@pytest.mark.parametrize("count", [20, 400])
def test_threads_leave_the_warning_filters_alone_and_awkward_rows_warn_of_nothing(tmp_path, count):
    given = replace(task(tmp_path, max_models=14), cores=4)
    given.X[:, 2] = np.nan
    head = int(0.85 * count)
    y = 1e-9 * (given.y[:count] > 55)
    given = replace(given, X=given.X[:count], y=y, head_end=head, tail_start=head)
    with warnings.catch_warnings(action="error"):
        filters = list(warnings.filters)
        with quick.search(given) as found:
            assert all(isinstance(each, Candidate) for each in found)
            assert all(np.isfinite(each.predict(np.tile(X, (20, 1)))).all() for each in found)
        assert warnings.filters == filters
