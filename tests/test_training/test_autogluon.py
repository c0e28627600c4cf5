import logging
import sys
from unittest import mock

import numpy as np
import pytest
from scipy.special import expit, logit

import rashomon_lab
from rashomon_lab.settings import Settings
from rashomon_lab.training.engines import autogluon
from rashomon_lab.training.engines.autogluon_models import as_frame
from rashomon_lab.training.explain.sampling import sample_shapley
from tests.product import shops
from tests.test_training.brute_force import shapley
from tests.test_training.tasks import (
    SHOPS,
    assert_sound_classifiers,
    hosts_called,
    miss,
    task_of,
    task_of_classes,
    window_of,
)

SMALL = {
    "GBM": {"num_boost_round": 15},
    "XGB": {"n_estimators": 15},
    "CAT": {"iterations": 15},
    "RF": {"n_estimators": 5},
    "XT": {"n_estimators": 5},
}
TREES = ["LightGBM", "XGBoost", "CatBoost", "RandomForest", "ExtraTrees"]


def fit(folder, seed, **choices):
    """A preset of tiny models gives every kind of model, however slow the machine."""
    window = window_of()
    task = task_of(window, folder, seed, sampled_rows=5)
    preset = {"hyperparameters": SMALL, "num_bag_folds": 2, "num_stack_levels": 1} | choices
    task.options.__dict__["preset"] = [preset]
    with hosts_called() as hosts:
        models = autogluon.fit(task)
    assert not hosts
    return models, window.test.X[:20], window.train.X[:400:10]


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    models, X, background = fit(tmp_path_factory.mktemp("autogluon"), 0)
    return {each.name: each for each in models.candidates()}, models.predictor, X, background


def test_bags_and_their_ensemble_equal_brute_force_on_autogluons_own_predictions(fitted):
    found, predictor, X, background = fitted
    for name in [*(f"{family}_BAG_L1" for family in TREES), "WeightedEnsemble_L2"]:
        result = found[name].explainers["interventional"](X, background)
        expected = shapley(
            lambda rows, name=name: predictor.predict(as_frame(rows), model=name), X[:3], background
        )
        assert result.is_exact
        np.testing.assert_allclose(result.values[:3], expected, atol=1e-5, err_msg=name)


def test_sampled_values_of_a_bag_agree_with_the_exact_ones_within_their_errors(fitted):
    found, _, X, background = fitted
    bag = found["LightGBM_BAG_L1"]
    sampled = sample_shapley(bag.predict, X, background, None, 0)
    error = np.abs(sampled.values - bag.explainers["interventional"](X, background).values)
    assert np.mean(error <= 2 * sampled.std_error + 1e-6) > 0.93


def test_stackers_are_sampled_on_a_part_of_the_rows_and_have_no_paths(fitted):
    found, predictor, X, background = fitted
    stackers = [each for each in found.values() if each.family == "Stacker"]
    assert len(stackers) == len(TREES)
    for each in stackers:
        result = each.explainers["interventional"](X, background)
        assert (result.is_exact, result.std_error.shape) == (False, (5, X.shape[1]))
        assert (
            miss(result, lambda rows, n=each.name: predictor.predict(as_frame(rows), model=n), X)
            < 1e-5
        )
        assert "path_dependent" not in each.explainers
        # The same orders of the features, with every row predicted by AutoGluon itself.
        plain = sample_shapley(each.predict, X, background, 5, 0)
        assert np.abs(result.values - plain.values).mean() < 1e-3 * np.abs(plain.values).mean()


def test_path_dependent_values_of_every_bag_add_up(fitted):
    found, _, X, background = fitted
    for bag in (found[f"{family}_BAG_L1"] for family in TREES):
        assert miss(bag.explainers["path_dependent"](X, background), bag.predict, X) < 1e-5


def test_another_seed_gives_other_models(fitted, tmp_path):
    found, _, X, _ = fitted
    models, _, _ = fit(tmp_path, 1, num_stack_levels=0)
    for other in models.candidates():
        assert not np.allclose(other.predict(X), found[other.name].predict(X))


def test_a_network_that_cannot_be_tried_is_skipped_quietly(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("autogluon"), "propagate", True)
    kinds = {"GBM": SMALL["GBM"], "NN_TORCH": {"num_epochs": 1}}
    fit(tmp_path, 0, hyperparameters=kinds, num_stack_levels=0)
    assert "torch" not in caplog.text


def test_a_study_has_sound_members_and_leaves_no_model_file(tmp_path, capfd):
    lab = rashomon_lab.run(
        shops(), **SHOPS, engine="autogluon", budget=25, seeds=1, windows=1, out=tmp_path
    )
    members = lab.sql("from marts.set_sizes where eps = 0.3").iloc[0]
    assert members["n_sound"] == members["n_distinct"] > 0
    assert not list(tmp_path.rglob("*.pkl"))
    assert not capfd.readouterr().out


def test_a_budget_that_is_too_small_for_the_data_still_gives_models(tmp_path):
    window = window_of(shops(20_000))
    X, y = window.test.X[:300], window.test.y[:300]
    with autogluon.search(task_of(window, tmp_path, budget=1)) as found:
        assert len({each.family for each in found}) >= 3
        for each in found:
            assert np.abs(each.predict(X) - y).mean() < np.abs(np.median(y) - y).mean()
            result = each.explainers["interventional"](X[:5], window.background_X)
            assert miss(result, each.predict, X[:5]) < 1e-4


def test_a_missing_extra_is_named_before_any_training(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "autogluon", None)
    with pytest.raises(rashomon_lab.InputError, match=r"pip install .*\[autogluon\]"):
        rashomon_lab.run(shops(), **SHOPS, engine=["quick", "autogluon"], out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_classifiers_are_explained_in_log_odds_and_boosters_exactly(tmp_path):
    task = task_of_classes(tmp_path, sampled_rows=4)
    preset = {"hyperparameters": SMALL, "num_bag_folds": 2, "num_stack_levels": 1}
    task.options.__dict__["preset"] = [preset]
    models, X, background = autogluon.fit(task), task.X[:30], task.X[100:110]
    exact = set()
    for each in models.candidates():
        own = models.predictor.predict_proba(as_frame(X), model=each.name)[1]
        result = each.explainers["interventional"](X, background)
        if result.is_exact:  # A bag of boosters is pooled in log-odds.
            folds = [fold.predict_proba(as_frame(X)) for fold in models._children(each.name)]
            own = expit(logit(folds).mean(axis=0))
        np.testing.assert_allclose(expit(each.predict(X)), own, atol=1e-5)
        assert miss(result, each.predict, X) < 1e-4
        if each.family == "Stacker":
            plain = sample_shapley(each.predict, X, background, 4, task.seed)
            # A last digit of a base's probability can tip a stacker's split.
            assert np.abs(result.values - plain.values).mean() < 0.02 * np.abs(plain.values).mean()
        other_rows = X[20:]
        assert (
            miss(
                each.explainers["interventional"](other_rows, background), each.predict, other_rows
            )
            < 1e-4
        )
        exact |= {each.family} if result.is_exact else set()
    assert exact == {"LightGBM", "XGBoost", "CatBoost"}


def test_a_search_on_classes_gives_sound_explanations():
    options = Settings(sampled_rows=5, refits=0)
    options.__dict__["preset"] = [{"hyperparameters": SMALL, "num_bag_folds": 2}]
    with mock.patch.object(autogluon, "check"):  # It knows presets only by name.
        assert_sound_classifiers("autogluon", options)
