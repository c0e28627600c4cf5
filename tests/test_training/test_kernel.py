import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rashomon_lab.training.explain.kernel.interventional import BLOCK, explain_trees
from rashomon_lab.training.explain.trees import Trees, add, threshold_for
from tests.test_training.brute_force import shapley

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
    return Trees(np.array([0]), *columns, rng.normal(size=len(nodes)), rng.normal(), sets)


def predict(trees, X):
    def value(node, rows):
        if trees.left[node] < 0 or not len(rows):
            return np.full(len(rows), trees.value[node])
        x = rows[:, trees.feature[node]]
        left = x <= trees.threshold[node]
        if node in trees.sets:
            low, high = trees.sets[node].reshape(-1, 2).T
            left = ((x[:, None] > low) & (x[:, None] <= high)).any(axis=1)
        left = np.where(np.isnan(x), trees.missing_left[node], left)
        out = np.empty(len(rows))
        out[left] = value(trees.left[node], rows[left])
        out[~left] = value(trees.right[node], rows[~left])
        return out

    return trees.offset + sum(value(root, X) for root in trees.roots)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 2**32),
    p=st.integers(1, 6),
    depth=st.integers(0, 9),
    n_trees=st.integers(1, 3),
    n=st.integers(1, 12),
    m=st.integers(1, 12),
    with_sets=st.booleans(),
)
def test_values_equal_brute_force(seed, p, depth, n_trees, n, m, with_sets):
    rng = np.random.default_rng(seed)
    trees = add([random_tree(rng, p, depth, with_sets) for _ in range(n_trees)])
    X, background = rng.choice(LEVELS, (n, p)), rng.choice(LEVELS, (m, p))
    result = explain_trees(trees, X, background, 1)
    expected = shapley(lambda rows: predict(trees, rows), X, background)
    np.testing.assert_allclose(result.values, expected, rtol=0, atol=1e-9)
    assert result.base_value == pytest.approx(predict(trees, background).mean(), abs=1e-9)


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


def test_hundreds_of_background_groups_and_over_eight_slots_equal_brute_force():
    rng = np.random.default_rng(1)
    X, background = rng.choice([-1.0, 1, 1], (3, 10)), rng.choice([-1.0, 1], (400, 10))
    expected = shapley(lambda rows: (rows > 0).all(axis=1), X, background)
    result = explain_trees(chain(10), X, background, 1)
    np.testing.assert_allclose(result.values, expected, rtol=0, atol=1e-12)


def test_values_depend_neither_on_the_cores_nor_on_the_other_rows():
    rng = np.random.default_rng(2)
    trees = add([random_tree(rng, 5, 8, False) for _ in range(30)])
    X, background = rng.normal(1, 2, (2 * BLOCK + 5, 5)), rng.normal(1, 2, (30, 5))
    one, two = (explain_trees(trees, X, background, cores) for cores in (1, 2))
    np.testing.assert_array_equal(one.values, two.values)
    alone = explain_trees(trees, X[-3:], background, 1)
    np.testing.assert_allclose(one.values[-3:], alone.values, rtol=0, atol=1e-12)
    np.testing.assert_allclose(one.values.sum(1) + one.base_value, predict(trees, X), atol=1e-9)


@settings(deadline=None, derandomize=True)
@given(st.floats(-1e30, 1e30), st.booleans(), st.booleans())
def test_restated_thresholds_route_their_neighbours_as_float32_does(threshold, strict, narrow):
    threshold = np.float64(np.float32(threshold) if narrow else threshold)
    edge = threshold_for(np.array([threshold]), strict=strict, rounds_x=True)[0]
    for x in (np.nextafter(edge, -np.inf), edge, np.nextafter(edge, np.inf), threshold):
        rounded = np.float64(np.float32(x))
        assert (x <= edge) == (rounded < threshold if strict else rounded <= threshold)
