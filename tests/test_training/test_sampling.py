import numpy as np
import pytest
from lightgbm import LGBMRegressor

from rashomon_lab.ingest.sampling import spread_sample
from rashomon_lab.training.explain import sampling
from rashomon_lab.training.explain.convert import to_trees
from rashomon_lab.training.explain.kernel.steps import predict_steps
from rashomon_lab.training.explain.sampling import sample_shapley, sample_together
from tests.test_training.brute_force import shapley
from tests.test_training.tasks import BACKGROUND, X, miss, rows


def tangled(table):
    x = np.nan_to_num(table.astype(float), nan=2)
    return x[:, 1] * x[:, 2] * x[:, 4] + np.maximum(x[:, 1], x[:, 5])


@pytest.mark.parametrize("background", [BACKGROUND, BACKGROUND[:1], X[:1]])
def test_values_add_up_exactly_and_unused_features_get_nothing(background):
    result = sample_shapley(tangled, X, background, None, seed=0)
    assert miss(result, tangled, X) < 1e-12
    assert not result.values[:, [0, 3]].any()
    assert not result.is_exact


def test_values_lie_within_their_standard_errors_of_brute_force_and_are_unbiased():
    background = rows(100, seed=3)[0]
    truth = shapley(tangled, X, background)
    draws = [sample_shapley(tangled, X, background, None, seed) for seed in range(25)]
    errors = np.array([draw.values - truth for draw in draws])
    assert (np.abs(errors[0]) <= 2 * draws[0].std_error + 1e-12).mean() > 0.95
    assert np.abs(errors.mean(axis=0)).mean() < 0.3 * np.abs(errors).mean()


def test_the_part_of_the_rows_is_the_same_for_every_seed():
    one, other = (sample_shapley(tangled, X, BACKGROUND, 10, seed) for seed in (0, 1))
    assert list(one.rows) == list(other.rows)
    assert list(one.rows // 6) == list(range(10))
    assert miss(one, tangled, X) < 1e-12


def test_the_part_does_not_fall_in_step_with_a_season():
    assert len(set(spread_sample(24 * 200, 200) % 24)) == 24


def test_models_sampled_together_get_what_each_would_alone():
    models = (tangled, lambda table: tangled(table) ** 2)
    together = sample_together(lambda t: np.stack([m(t) for m in models], 1), X, BACKGROUND, 9, 0)
    for model, result in zip(models, together, strict=True):
        assert result.values == pytest.approx(sample_shapley(model, X, BACKGROUND, 9, 0).values)


def test_calls_are_bounded_and_skip_what_cannot_differ(monkeypatch):
    monkeypatch.setattr(sampling, "CELLS", 10_000)
    sizes = []

    def counted(table):
        sizes.append(table.size)
        return tangled(table)

    assert miss(sample_shapley(counted, X, BACKGROUND, None, 0), tangled, X) < 1e-12
    assert max(sizes) <= 10_000
    assert len(sizes) < 10
    # Five columns can differ, so a pair of rows has at most four mixtures.
    assert sum(sizes) < 4 * X.size * len(BACKGROUND)


@pytest.mark.parametrize("cores", [1, 2])
def test_walking_trees_gives_their_predictions_of_every_mixed_row(cores):
    table, y = rows(400, seed=5)
    model = LGBMRegressor(n_estimators=20, min_child_samples=3, verbose=-1).fit(table, y)
    trees, misses = to_trees(model), []

    def shortcut(mixtures):
        given = X[mixtures.rows], BACKGROUND, mixtures.turn, X.shape[1], cores
        walked = predict_steps(trees, *given)[mixtures.at]
        misses.append(np.abs(walked - model.predict(mixtures.table)).max())
        return walked[:, None]

    sample_together(model.predict, X, BACKGROUND, None, 0, shortcut=shortcut)
    assert max(misses) < 1e-10
