"""Seeded random studies with ties, zeros, missing features, sets of one and boundary scores."""

from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest

from tests.test_marts.cases import EPS, N_RANDOM, random_models
from tests.test_marts.oracle import MEANS, agreement, assert_close, mean, ranks

each_study = pytest.mark.parametrize("number", range(N_RANDOM))

POOLING = {
    "rank": lambda values: -ranks(values),
    "share": lambda values: values / (values.sum() or 1),
    "magnitude": lambda values: values,
}


def sets(number, eps, left_out=()):
    """The members of each fit, decided in exact arithmetic, and their importances."""
    models, fits = random_models(number), {}
    for fit in np.ndindex(2, 3):
        rivals = [model for model in models if (model.seed, model.window_id) == fit]
        limit = min(Fraction(str(model.val_mae)) for model in rivals) * (1 + Fraction(str(eps)))
        fits[fit] = {
            model.name: np.nan_to_num(model.values)
            for model in rivals
            if Fraction(str(model.val_mae)) <= limit and (*fit, model.name) not in left_out
        }
    return fits


def keys(rows):
    return set(zip(rows.seed, rows.window_id, rows.model, strict=True))


@pytest.fixture
def unsound(mart, number):
    return keys(mart("explanations", study=f"random {number}", is_sound=False))


def test_the_random_studies_hold_every_hard_case():
    fits = [(number, *fit) for number in range(N_RANDOM) for fit in sets(number, 0.3).items()]
    models = [model for number in range(N_RANDOM) for model in random_models(number)]
    assert any(len(members) == 1 for _, _, members in fits)
    assert any(not values.any() for _, _, members in fits for values in members.values())
    assert {0.0, 3.6} <= {model.val_mae for model in models}
    assert any(np.isnan(model.values).any() for model in models)


@each_study
def test_members_are_those_within_eps_in_exact_arithmetic(mart, number):
    found = mart("rashomon_members", study=f"random {number}")
    for eps in EPS:
        expected = {(*fit, name) for fit, members in sets(number, eps).items() for name in members}
        assert keys(found[found.eps == eps]) == expected


@each_study
def test_pairs_of_models_agree_as_scipy_says(mart, number, unsound):
    expected = [
        agreement(a, b)
        for members in sets(number, 0.3, unsound).values()
        for a, b in combinations(members.values(), 2)
    ]
    found = mart("model_pairs", study=f"random {number}")
    assert_close(found[["spearman", "kendall", "jaccard"]], np.reshape(expected, (-1, 3)))


@each_study
def test_within_fit_stability_averages_pairs_and_then_fits(mart, number, unsound):
    expected = mean(
        mean(agreement(a, b) for a, b in combinations(members.values(), 2))
        for members in sets(number, 0.05, unsound).values()
    )
    assert_close(
        mart("within_fit_stability", study=f"random {number}", eps=0.05)[MEANS], [expected]
    )


@each_study
def test_the_consensus_of_consecutive_windows_agrees_as_scipy_says(mart, number, unsound):
    found = mart("stability_sensitivity", study=f"random {number}", eps=0.2)
    assert len(found) == 6
    for row in found.itertuples():
        pooled = {
            fit: np.mean([POOLING[row.aggregation](each) for each in members.values()], axis=0)
            for fit, members in sets(number, 0.2, unsound if row.scope == "sound" else ()).items()
            if members
        }
        pairs = [
            agreement(pooled[a], pooled[b])
            for a, b in pairwise(np.ndindex(2, 3))
            if a[0] == b[0] and a in pooled and b in pooled
        ]
        spearman = pd.Series([pair[0] for pair in pairs], dtype=float)
        assert_close([getattr(row, name) for name in MEANS], mean(pairs))
        assert_close([row.std_spearman, row.n_pairs], [spearman.std(), spearman.count()])


def test_multiplying_one_model_by_1000_moves_only_the_magnitudes(mart):
    found = mart("stability_sensitivity", scope="all").set_index(["study", "aggregation", "eps"])
    before, after = (
        found.loc[[f"{kind} {number}" for number in range(N_RANDOM)], [*MEANS, "std_spearman"]]
        for kind in ("random", "scaled")
    )
    assert_close(after.xs("rank", level=1), before.xs("rank", level=1), 0)
    moved = after.xs("magnitude", level=1).to_numpy() - before.xs("magnitude", level=1).to_numpy()
    assert np.nanmax(np.abs(moved)) > 0.1
