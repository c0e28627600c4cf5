from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import factorial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rashomon_lab.training.explain.kernel.interventional import explain_trees
from rashomon_lab.training.explain.kernel.path_dependent import explain_paths
from rashomon_lab.training.explain.kernel.pieces import BLOCK
from rashomon_lab.training.explain.trees import Trees, add, threshold_for
from tests.test_training.brute_force import interactions_of, values_of, worth_against

LEVELS = np.array([-1.5, 0.0, 1.0, 2.0, 3.0, np.nan])


def random_tree(rng, p, depth, with_sets):
    nodes, sets = [], {}

    def grow(level):
        node = len(nodes)
        nodes.append([-1, -1, rng.integers(p), rng.choice(LEVELS[:-1]), rng.random() < 0.5])
        if level < depth and rng.random() < 0.85:
            if with_sets and rng.random() < 0.3:
                sets[node] = np.sort(rng.choice(LEVELS[:-1], 2 * rng.integers(3), replace=False))
            nodes[node][:2] = grow(level + 1), grow(level + 1)
        return node

    grow(0)
    columns = map(np.array, zip(*nodes, strict=True))
    value, cover = rng.normal(size=len(nodes)), rng.choice([0.0, 1, 3, 50], len(nodes))
    return Trees(np.array([0]), *columns, value, rng.normal(), sets, cover=cover)


def goes_left(trees, node, rows):
    x = rows[:, trees.feature[node]]
    left = x <= trees.threshold[node]
    if node in trees.sets:
        low, high = trees.sets[node].reshape(-1, 2).T
        left = ((x[:, None] > low) & (x[:, None] <= high)).any(axis=1)
    return np.where(np.isnan(x), trees.missing_left[node], left)


def predict(trees, X):
    def value(node, rows):
        if trees.left[node] < 0 or not len(rows):
            return np.full(len(rows), trees.value[node])
        left, out = goes_left(trees, node, rows), np.empty(len(rows))
        out[left] = value(trees.left[node], rows[left])
        out[~left] = value(trees.right[node], rows[~left])
        return out

    return trees.offset + sum(value(root, X) for root in trees.roots)


def worth_along_paths(trees, X, players=None):
    """For each coalition, the prediction when other features take both branches by their cover."""
    players = np.arange(X.shape[1]) if players is None else players
    coalitions = list(product([False, True], repeat=players.max() + 1))
    is_known = np.array(coalitions)[:, players, None]

    def mean_and_cover(node):
        if trees.left[node] < 0:
            return np.full((len(coalitions), len(X)), trees.value[node]), trees.cover[node]
        (left, a), (right, b) = mean_and_cover(trees.left[node]), mean_and_cover(trees.right[node])
        share = a / (a + b) if a + b else 0.5
        share = np.where(is_known[:, trees.feature[node]], goes_left(trees, node, X), share)
        return share * left + (1 - share) * right, a + b

    means = trees.offset + sum(mean_and_cover(root)[0] for root in trees.roots)
    return dict(zip(coalitions, means, strict=True))


def assert_equals_brute_force(explain, worth):
    result, pairs = explain(False), explain(True)
    np.testing.assert_allclose(result.values, values_of(worth), rtol=0, atol=1e-9)
    np.testing.assert_allclose(pairs.values, interactions_of(worth), rtol=0, atol=1e-9)
    assert result.base_value == pairs.base_value == pytest.approx(worth[min(worth)][0], abs=1e-9)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 2**32),
    p=st.integers(1, 6),
    depth=st.integers(0, 9),
    n_trees=st.integers(1, 3),
    n=st.integers(1, 12),
    m=st.integers(1, 12),
    with_sets=st.booleans(),
)
def test_every_kind_equals_brute_force(seed, p, depth, n_trees, n, m, with_sets):
    rng = np.random.default_rng(seed)
    trees = add([random_tree(rng, p, depth, with_sets) for _ in range(n_trees)])
    X, background = rng.choice(LEVELS, (n, p)), rng.choice(LEVELS, (m, p))
    assert_equals_brute_force(
        lambda pairs: explain_trees(trees, X, background, 1, pairs=pairs),
        worth_against(lambda rows: predict(trees, rows), X, background),
    )
    assert_equals_brute_force(
        lambda pairs: explain_paths(trees, X, 1, pairs=pairs), worth_along_paths(trees, X)
    )


def test_columns_of_one_player_come_and_go_together():
    rng, players = np.random.default_rng(0), np.array([2, 0, 2, 1, 0, 2])
    trees = add([random_tree(rng, 6, depth, False) for depth in (3, 8)])
    table = rng.choice(LEVELS, (50, 6))
    X, background, numbers = table[:40], table[40:], np.arange(50)[:, None].repeat(3, axis=1)
    assert_equals_brute_force(
        lambda pairs: explain_trees(trees, X, background, 1, (players, 3), pairs),
        worth_against(
            lambda rows: predict(trees, table[rows[:, players], range(6)]),
            numbers[:40],
            numbers[40:],
        ),
    )
    assert_equals_brute_force(
        lambda pairs: explain_paths(trees, X, 1, (players, 3), pairs),
        worth_along_paths(trees, X, players),
    )


def chain(p):
    """Worth 1 where all of p features are positive, and 0 elsewhere."""
    node = np.arange(2 * p + 1)
    left = np.where((node % 2 == 0) & (node < 2 * p), node + 1, -1)
    zeros = np.zeros(len(node))
    return Trees(np.array([0]), left, node + 2, node // 2, zeros, zeros > 0, 1.0 * (node == 2 * p))


def test_a_path_of_150_features_shares_its_value_among_those_that_the_background_lacks():
    rng = np.random.default_rng(0)
    lacks = rng.random((20, 150)) < rng.random((20, 1))
    result = explain_trees(chain(150), np.ones((1, 150)), np.where(lacks, -1.0, 1.0), 1)
    expected = (lacks / np.maximum(lacks.sum(axis=1, keepdims=True), 1)).mean(axis=0)
    np.testing.assert_allclose(result.values[0], expected, rtol=0, atol=1e-12)


def test_pairs_on_a_path_of_20_features_share_its_value_likewise():
    lacks = np.random.default_rng(0).random((9, 20)) < 0.6
    result = explain_trees(chain(20), np.ones((1, 20)), np.where(lacks, -1.0, 1.0), 1, pairs=True)
    expected = np.mean([np.outer(row, row) / (row.sum() - 1) / 2 for row in lacks], axis=0)
    apart = ~np.eye(20, dtype=bool)
    np.testing.assert_allclose(result.values[0][apart], expected[apart], rtol=0, atol=1e-12)


def test_path_dependent_values_of_a_tree_150_deep_equal_brute_force():
    rng, trees = np.random.default_rng(0), chain(150)
    trees = replace(
        trees,
        feature=rng.integers(8, size=301),
        threshold=np.linspace(-3, 0, 301),
        value=rng.normal(size=301),
        cover=rng.integers(1, 9, 301),
    )
    X = rng.normal(0.5, 1, (40, 8))
    assert_equals_brute_force(
        lambda pairs: explain_paths(trees, X, 1, pairs=pairs), worth_along_paths(trees, X)
    )


def test_path_dependent_values_on_120_features_equal_the_definition_in_exact_fractions():
    p, rng = 120, np.random.default_rng(0)
    cover = np.append(rng.integers(1, 9, 2 * p), 900)
    below = np.append(cover[1::2], 900)[::-1].cumsum()[::-1].tolist()
    shares = [Fraction(below[k + 1], below[k]) for k in range(p)]
    passes = np.arange(p) % 50 != 7
    result = explain_paths(replace(chain(p), cover=cover), np.where(passes, 1.0, -1)[None], 1)
    for feature in (0, 7, 119):
        by_size = np.array([Fraction(1)])  # The worth of all coalitions of each size.
        for other in set(range(p)) - {feature}:
            by_size = np.convolve(by_size, [shares[other], int(passes[other])])
        total = sum(by_size[k] * factorial(k) * factorial(p - 1 - k) for k in range(p))
        expected = total * (int(passes[feature]) - shares[feature]) / factorial(p)
        assert result.values[0, feature] == pytest.approx(float(expected), rel=1e-9, abs=0)


def test_hundreds_of_background_groups_and_over_eight_slots_equal_brute_force():
    rng = np.random.default_rng(1)
    X, background = rng.choice([-1.0, 1, 1], (3, 10)), rng.choice([-1.0, 1], (400, 10))
    assert_equals_brute_force(
        lambda pairs: explain_trees(chain(10), X, background, 1, pairs=pairs),
        worth_against(lambda rows: (rows > 0).all(axis=1), X, background),
    )


@pytest.mark.parametrize("pairs", [False, True])
@pytest.mark.parametrize("has_background", [False, True])
def test_values_depend_neither_on_the_cores_nor_on_the_other_rows(has_background, pairs):
    rng = np.random.default_rng(2)
    trees = add([random_tree(rng, 5, 8, False) for _ in range(30)])
    X, background = rng.normal(1, 2, (2 * BLOCK + 5, 5)), rng.normal(1, 2, (30, 5))

    def explain(rows, cores):
        if has_background:
            return explain_trees(trees, rows, background, cores, pairs=pairs)
        return explain_paths(trees, rows, cores, pairs=pairs)

    one = explain(X, 1)
    np.testing.assert_array_equal(one.values, explain(X, 2).values)
    np.testing.assert_allclose(one.values[-3:], explain(X[-3:], 1).values, rtol=0, atol=1e-12)
    totals = one.values.reshape(len(X), -1).sum(axis=1) + one.base_value
    np.testing.assert_allclose(totals, predict(trees, X), atol=1e-9)


@settings(deadline=None, derandomize=True)
@given(st.floats(-1e30, 1e30), st.booleans(), st.booleans())
def test_restated_thresholds_route_their_neighbours_as_float32_does(threshold, strict, narrow):
    threshold = np.float64(np.float32(threshold) if narrow else threshold)
    edge = threshold_for(np.array([threshold]), strict=strict, rounds_x=True)[0]
    for x in (np.nextafter(edge, -np.inf), edge, np.nextafter(edge, np.inf), threshold):
        rounded = np.float64(np.float32(x))
        assert (x <= edge) == (rounded < threshold if strict else rounded <= threshold)
