import pytest

from tests.test_marts.oracle import assert_close


def unsound(mart, seed):
    return list(mart("explanations", study="audit", seed=seed, is_sound=False).model)


def test_each_fault_of_an_explanation_gets_its_reason(mart):
    reasons = mart("explanations", study="audit", seed=0).set_index("model").reason.dropna()
    assert list(reasons.index) == ["infinite", "off", "skipped"]
    assert "not finite" in reasons["infinite"]
    assert "0.00011, where 0.0001 is allowed" in reasons["off"]
    assert reasons["skipped"] == "no trees"


@pytest.mark.parametrize(
    ("seed", "expected"),
    [
        pytest.param(1, ["m4", "m5", "m6"], id="beyond ten times the median, either way"),
        pytest.param(2, ["m1"], id="the inflated one of two"),
        pytest.param(3, [], id="neither of two that add up"),
        pytest.param(4, ["m6"], id="only the inflated one where the median is 0"),
        pytest.param(5, [], id="not a lone one"),
    ],
)
def test_a_total_importance_is_judged_against_its_fit(mart, seed, expected):
    assert unsound(mart, seed) == expected


def test_an_explanation_that_is_not_finite_has_no_ranks(mart):
    found = mart("importances", study="audit", model="infinite")
    assert len(found) == 3
    assert found[["value", "share", "rank"]].isna().all(axis=None)


def test_members_without_a_sound_explanation_are_counted_but_not_compared(mart):
    [sizes] = mart("set_sizes", study="audit", seed=0, eps=0.05).itertuples()
    assert (sizes.n_members, sizes.n_sound, sizes.n_unsound, sizes.n_unexplained) == (6, 2, 2, 2)
    pairs = mart("model_pairs", study="audit", seed=0)
    assert pairs[["model_a", "model_b"]].to_numpy().tolist() == [["float32", "near"]]


def test_a_failed_model_shows_its_reason_and_is_no_member(mart):
    assert list(mart("model_scores", study="audit", model="failed").failure) == ["out of luck"]
    assert mart("rashomon_members", study="audit", model="failed").empty


def test_a_copy_is_a_member_but_no_agreement(mart):
    members = mart("rashomon_members", study="copies", seed=0, eps=0.05)
    assert list(members.copy_of.fillna("")) == ["", "", "first"]
    found = mart("within_fit_stability", study="copies").set_index("eps")
    assert_close(found.loc[0.02, ["mean_spearman", "n_pairs"]], [float("nan"), 0])
    assert_close(found.loc[0.05, ["mean_spearman", "n_pairs"]], [-1, 1])


def test_a_model_that_every_seed_finds_counts_once(mart):
    found = mart("feature_stability", study="copies", eps=0.05)
    assert_close(found[["n_models", "mean_rank"]], [[2, 2]] * 3)
    assert mart("disagreement_sources", study="copies", eps=0.02, source="seed").n_pairs.item() == 0


@pytest.mark.parametrize(
    ("metric", "members", "limit"),
    [("mae", ["a"], 1.08), ("rmse", ["b", "c"], 1.08), ("ic", ["b", "c"], -0.108)],
)
def test_each_study_chooses_members_by_its_own_metric(mart, metric, members, limit):
    assert list(mart("rashomon_members", study=metric, eps=0.08).model) == members
    assert_close(mart("set_sizes", study=metric, eps=0.08).score_limit, [limit])


def test_the_headline_is_the_nearest_eps_to_five_percent(mart):
    found = mart("studies").set_index("study").headline_eps
    assert (found["full"], found["mae"]) == (0.05, 0.08)


def test_imported_windows_follow_each_other_whatever_their_numbers(mart):
    found = mart("temporal_stability", study="years", eps=0.05)
    assert_close(found[["mean_spearman", "n_pairs"]], [[1, 1]])
    assert list(mart("windows", study="years").window_id) == [2019, 2021]


def test_skill_is_measured_against_the_best_naive_forecast(mart):
    naive = mart("naive_scores", study="full", window_id=1).test_mae.min()
    scores = mart("model_scores", study="full", window_id=1, engine="quick", seed=0)
    assert_close(scores.skill, 1 - scores.test_mae / naive)
    assert_close(scores.gap, [0, 0.015, 0.03, 0.045])
