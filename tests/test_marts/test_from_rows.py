"""The marts of a study with every table, against NumPy on its rows."""

from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import pdist

from tests.test_marts.cases import N_COVERAGE, TRUE_EFFECTS
from tests.test_marts.oracle import MEANS, agreement, assert_close, mean, ranks

SET = {"study": "full", "engine": "quick", "method": "interventional", "eps": 0.05}
GROUPS = [[4, 5], [0, 1], [2], [3]]  # calendar, lags, x2, x3


class Key(NamedTuple):
    engine: str
    seed: int
    window_id: int
    model: str
    method: str

    @property
    def family(self):
        return ("boosting", "forest")[int(self.model[-1]) % 2]

    @property
    def in_set(self):
        return (self.engine, self.method) == (SET["engine"], SET["method"])


def matrices(mart, study):
    return {
        Key(*key): rows.pivot(index="row_id", columns="feature", values="value")
        .fillna(0)
        .to_numpy()
        for key, rows in mart("shap_values", study=study).groupby(list(Key._fields))
    }


@pytest.fixture(scope="module")
def shap(mart):
    return matrices(mart, "full")


def importance(values):
    return np.abs(values).mean(axis=0)


def grouped(values):
    return np.column_stack([values[:, group].sum(axis=1) for group in GROUPS])


def by_window(shap):
    """Windows by members by rows by features."""
    windows = sorted({key.window_id for key in shap})
    return np.array(
        [[v for key, v in shap.items() if key.in_set and key.window_id == w] for w in windows]
    )


def differing(a, b):
    return {name for name in Key._fields if getattr(a, name) != getattr(b, name)} - {"model"}


def refit(a, b):
    return differing(a, b) == {"window_id"} and b.window_id == a.window_id + 1


PAIRS = {
    "seed": lambda a, b: differing(a, b) == {"seed"} and a.family == b.family and a < b,
    "family": lambda a, b: not differing(a, b) and a.family < b.family,
    "window": lambda a, b: refit(a, b) and a.family == b.family,
    "method": lambda a, b: differing(a, b) == {"method"} and a.model == b.model,
    "any": refit,
    "best": lambda a, b: refit(a, b) and a.model == b.model == "model_0",
    "engine": lambda a, b: differing(a, b) - {"seed"} == {"engine"},
    "forests": lambda a, b: PAIRS["method"](a, b) and a.family == "forest",
}


@pytest.mark.parametrize(
    ("name", "where", "pairs"),
    [
        *(("disagreement_sources", SET | {"source": s}, s) for s in list(PAIRS)[:4]),
        *(("refit_stability", SET | {"pairing": pairing}, pairing) for pairing in ("any", "best")),
        ("engine_agreement", {"study": "full", "method": SET["method"], "eps": 0.05}, "engine"),
        ("method_agreement", {"study": "full", "engine": "quick", "family": "forest"}, "forests"),
    ],
)
def test_each_comparison_takes_the_pairs_that_it_names(mart, shap, name, where, pairs):
    expected = [
        agreement(importance(shap[a]), importance(shap[b]))
        for a, b in permutations(shap, 2)
        if a.in_set and PAIRS[pairs](a, b)
    ]
    assert_close(mart(name, **where)[[*MEANS, "n_pairs"]], [[*mean(expected), len(expected)]])


@pytest.mark.parametrize(("name", "level"), [("feature", np.asarray), ("group", grouped)])
def test_a_feature_is_summarised_over_members_and_windows(mart, shap, name, level):
    values = np.array([[importance(level(each)) for each in pool] for pool in by_window(shap)])
    shares = values / values.sum(axis=2, keepdims=True)
    places = np.apply_along_axis(ranks, 2, values)
    expected = {
        "importance": values.mean(axis=(0, 1)),
        "share": shares.mean(axis=(0, 1)),
        "rank": ranks(-places.mean(axis=(0, 1))),
        "min_rank": places.min(axis=(0, 1)),
        "max_rank": places.max(axis=(0, 1)),
        "top_k_frequency": (places <= round(0.3 * values.shape[2])).mean(axis=(0, 1)),
        "shap_cv": stats.variation(values, axis=1, ddof=1).mean(axis=0),
        "shap_range": np.ptp(values, axis=1).mean(axis=0),
    } | {f"share_q{q}": np.percentile(shares, q, axis=(0, 1)) for q in (10, 50, 90)}
    assert_close(mart(f"{name}_stability", **SET)[list(expected)].T, list(expected.values()))
    paths = mart("rank_paths", **SET, level=name)
    assert_close(paths["rank"], np.ravel([ranks(-pool.mean(axis=0)) for pool in places]))


def test_groups_agree_within_a_fit_as_their_summed_rows_do(mart, shap):
    fits = by_window(shap).reshape(6, 4, 60, 6)
    expected = mean(
        agreement(importance(grouped(a)), importance(grouped(b)))
        for fit in fits
        for a, b in combinations(fit, 2)
    )
    found = mart("within_fit_stability", **SET)
    assert_close(found[["group_spearman", "group_kendall", "group_jaccard"]], [expected])


def test_kinds_and_families_pool_their_own_parts(mart, shap):
    values = np.abs(by_window(shap)).mean(axis=2)
    lags = stats.variation(values[..., :2], axis=1, ddof=1).mean()
    assert_close(mart("kind_stability", **SET, kind="target_lag").mean_shap_cv, [lags])
    forests = values[:, 1::2] / values[:, 1::2].sum(axis=2, keepdims=True)
    assert_close(mart("subset_ranks", **SET, subset="forest").share, forests.mean(axis=(0, 1)))


@pytest.mark.parametrize(("study", "n_blocks"), [("full", 10), ("overlapping", 3)])
def test_an_interval_is_close_to_the_block_jackknife(mart, study, n_blocks):
    pools = by_window(matrices(mart, study))
    variance = 0
    for pool in pools:
        blocks = np.abs(pool).reshape(len(pool), n_blocks, -1, pool.shape[2]).mean(axis=2)
        rest = blocks.sum(axis=1, keepdims=True) - blocks
        shares = (rest / rest.sum(axis=2, keepdims=True)).mean(axis=0)
        variance += (n_blocks - 1) * shares.var(axis=0) / len(pools) ** 2
    found = mart("feature_stability", **SET | {"study": study})
    expected = stats.t.ppf(0.975, n_blocks - 1) * np.sqrt(variance)
    np.testing.assert_allclose(found.share_high - found.share, expected, rtol=0.06)


def test_intervals_cover_the_true_share_of_autocorrelated_rows(mart):
    found = mart("feature_stability", study="coverage", eps=0.05)
    truth = np.tile(TRUE_EFFECTS / TRUE_EFFECTS.sum(), N_COVERAGE)
    assert 0.9 <= np.mean((found.share_low <= truth) & (truth <= found.share_high)) < 1


@pytest.mark.parametrize("study", ["one block", "copies"])
def test_there_is_no_interval_without_two_blocks_of_rows(mart, study):
    found = mart("feature_stability", study=study)
    assert found.share.notna().sum() > 0
    assert found[["share_low", "share_high"]].isna().all(axis=None)


def test_zeros_that_an_import_left_out_still_count_as_rows(mart):
    assert_close(mart("importances", study="sparse").value, [3 / 4, 5 / 4, 4 / 4])
    assert_close(mart("group_importances", study="sparse").value, [4 / 4, 6 / 4])
    assert mart("explanations", study="sparse").n_rows.item() == 4


def test_importances_without_rows_have_no_groups(mart):
    assert mart("group_importances", study="copies").empty


@pytest.mark.parametrize(("study", "stride"), [("full", 1), ("long", 2), ("sparse", 1)])
def test_twins_are_close_in_prediction_and_far_in_shap(mart, study, stride):
    key, values = next(iter(matrices(mart, study).items()))
    gaps, distances = pdist(values[::stride].sum(axis=1)[:, None]), pdist(values[::stride])
    twins = (gaps <= np.quantile(gaps, 0.25)) & (distances >= np.quantile(distances, 0.75))
    where = {"study": study, "engine": key.engine, "seed": 0, "window_id": 0, "method": key.method}
    assert_close(mart("twin_shares", **where).twin_share, [twins.mean()])
    found = mart("explanation_twins", **where).sort_values("twin_rank")
    assert_close(found.shap_distance, np.sort(distances[twins])[::-1][:5])


def test_a_dependence_band_spans_the_members_means(mart, shap):
    x = mart("feature_values", study="full", window_id=2, feature="x1").value
    members = pd.DataFrame(by_window(shap)[2][:, :, 1].T).groupby(pd.qcut(x, 20, labels=False))
    found = mart("dependence_bands", **SET, window_id=2, feature="x1")
    expected = members.mean().agg(["min", "median", "max"], axis=1)
    assert_close(found[["shap_min", "shap_median", "shap_max"]], expected, 1e-8)


def test_shap_values_add_up_to_the_predictions(mart, shap):
    found = mart("predictions", study="full", engine="h2o", seed=1, window_id=2, model="model_3")
    assert_close(found.prediction, shap["h2o", 1, 2, "model_3", "path_dependent"].sum(axis=1))


def test_each_hour_has_a_bin_and_other_bins_are_labelled_by_their_range(mart):
    hours = mart("dependence_bands", study="hourly", eps=0.05, feature="hour")
    assert list(hours.shap_median) == [-1] * 5 + [3] + [-1] * 18
    weather = mart("dependence_bands", study="hourly", eps=0.05, feature="weather")
    assert (len(weather), weather.bin_label[0]) == (20, f"0 to {11 / 7:.6g}")


def test_only_strongly_correlated_features_are_listed_and_text_is_among_them(mart):
    found = mart("feature_correlations", study="correlated").set_index(["feature_a", "feature_b"])
    x, near = (mart("feature_values", study="correlated", feature=f).value for f in ("x", "near"))
    assert set(found.index) == {("x", "near"), ("x", "text"), ("near", "text")}
    assert_close(found.correlation["x", "near"], x.corr(near), 1e-6)
