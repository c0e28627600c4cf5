import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import mean_absolute_error, root_mean_squared_error

from rashomon_lab.reports.checks import check_claims
from rashomon_lab.warehouse.dbt import refresh
from rashomon_lab.warehouse.errors import RequestError
from rashomon_lab.warehouse.load import load
from rashomon_lab.warehouse.query import query
from rashomon_lab.warehouse.sets import verdicts
from tests.test_marts import planted_studies as planted

# The verdict, the depths at which the claim holds, and words of the reason.
EXPECTED = {
    "agreed": ("stable", [1, 2, 3], "is a, in every good model and every window. Next comes b."),
    "odd names": ("stable", [1, 2, 3], "Next comes {{ x }}. Then comes 100%s."),
    "four of five": ("stable", [1, 2, 3], "at least 80% of the good models"),
    "three of four": ("partly_stable", [2, 3], "are a and b, in every good model"),
    "three and a blank": ("insufficient_evidence", [], "only 75% of the good models"),
    "unsound dissenter": ("partly_stable", [2, 3], "in no reliable order"),
    "two dissenters": ("partly_stable", [1, 2, 3], "too few models share the whole order"),
    "tied": ("partly_stable", [2, 3], "in no reliable order"),
    "all zero": ("unstable", [], "No feature leads"),
    "one driver": ("stable", [1], "The rest carry little weight."),
    "scrambled": ("unstable", [], "choice of model family"),
    "one window": ("insufficient_evidence", [], "only one window"),
    "one model": ("insufficient_evidence", [], "only one good model"),
    "unexplained": ("insufficient_evidence", [], "no good model"),
    "reversed": ("partly_stable", list(range(3, 20)), "comes from refitting"),
    "lone": ("insufficient_evidence", [], "No fit has two"),
    "copies": ("insufficient_evidence", [], "only 2 good models"),
    "one family": ("stable", [1, 2, 3], "one family (trees)"),
    "spell": ("partly_stable", [2], "drivers are a and b"),
    "scattered": ("stable", [1, 2], "driver is a"),
    "sampled": ("partly_stable", [2], "drivers are a and b"),
    "one row": ("insufficient_evidence", [], "too short"),
    "clear": ("stable", [1, 2, 3], "driver is x0"),
    "rmse": ("stable", [1, 2, 3], "driver is x0"),
    "changing": ("partly_stable", [2, 3], "comes from refitting"),
    "outdated": ("partly_stable", [2, 3], "The doubt starts after that"),
    "overlapping": ("insufficient_evidence", [], "too short"),
    "noise": ("no_skill", [], "do not clearly beat"),
    "by a hair": (
        "no_skill",
        [],
        "(repeating the last value) on test rows: their error is 1.0% lower",
    ),
    "by luck": ("no_skill", [], "could be chance"),
    "not always": ("no_skill", [], "but 5.3% higher in window 2 (2022-03-11 to 2022-09-26)"),
    "bad pick": ("no_skill", [], "higher"),
    "duplicates": ("partly_stable", [2, 3], "drivers are x0 and x1"),
    "text copies": ("partly_stable", [2, 3], "drivers are x0 and x1"),
    "same hash": ("insufficient_evidence", [], "only one good model"),
    "ic": ("stable", [1, 2, 3], "driver is x0"),
    "negative ic": ("no_skill", [], "their IC is"),
    "ic of zero": ("no_skill", [], "a constant"),
}


@pytest.fixture(scope="module")
def studies():
    made = [*planted.from_importances(), *planted.from_rows(), *planted.from_training()]
    return {study.name: study for study in made}


@pytest.fixture(scope="module")
def path(studies, tmp_path_factory):
    folder = tmp_path_factory.mktemp("verdicts")
    load(folder / "warehouse.duckdb", list(studies.values()))
    refresh(folder / "warehouse.duckdb", folder)
    return folder / "warehouse.duckdb"


@pytest.fixture(scope="module")
def headlines(path):
    return verdicts(path, engine="quick").set_index("study")


@pytest.fixture(scope="module")
def claims(path):
    return query(path, "from marts.top_claims where eps = 0.05 order by depth")


@pytest.mark.parametrize("study", EXPECTED)
def test_a_planted_study_gets_its_verdict(headlines, claims, study):
    verdict, depths, words = EXPECTED[study]
    assert headlines.verdict[study] == verdict
    assert claims[(claims.study == study) & claims.holds].depth.tolist() == depths
    assert words in headlines.reason[study]
    assert (headlines.advice[study] is None) == (verdict == "stable")


def test_advice_names_only_what_could_help(headlines):
    assert "--eps 0.2 has enough" in headlines.advice["far apart"]
    assert "--eps" not in headlines.advice["one model"]
    assert "row-level" in headlines.advice["scrambled"]
    assert "row-level" not in headlines.advice["spell"]


def test_every_study_engine_method_and_tolerance_has_a_verdict(path, studies):
    assert len(query(path, "from marts.verdicts")) == (len(studies) + 1) * 5


def test_imports_say_what_was_not_checked(headlines):
    assert "Skill" in headlines.not_checked["scattered"]
    assert "Row noise" not in headlines.not_checked["scattered"]
    assert "Row noise" in headlines.not_checked["agreed"]
    assert headlines.not_checked["clear"] is None


def test_tiers_are_cut_where_claims_hold(path):
    tiers = (
        "select tier from marts.feature_stability where study = ? and eps = 0.05 order by feature"
    )
    assert query(path, tiers, ["three of four"]).tier.fillna(0).tolist() == [1, 1, 2, 0]
    for study in ("noise", "scrambled", "one window"):
        assert query(path, tiers, [study]).tier.isna().tolist() == [True] * 4


def test_a_group_can_lead_where_none_of_its_features_does(path):
    assert not check_claims(path, top=["a"], study="traded").holds
    assert check_claims(
        path, top=["lags", "price"], ordered=True, study="traded", groups=True
    ).holds
    tiers = (
        "select tier from marts.group_stability where study = 'traded' and eps = 0.05 order by rank"
    )
    assert query(path, tiers).tier.fillna(0).tolist() == [1, 2, 0]


@pytest.mark.parametrize("study", ["clear", "ic"])
def test_skill_is_that_of_the_best_model_on_validation(headlines, studies, study):
    [predictions], [rows], [naives] = (
        studies[study].tables[name] for name in ("predictions", "rows", "naive_forecasts")
    )
    naives = naives.pivot(index=["window_id", "row_id"], columns="naive", values="prediction")
    rows = rows.merge(predictions[predictions.model == "model_0"])
    rows = rows.merge(naives.add_prefix("naive_").reset_index())
    skills = []
    for _, window in rows.groupby("window_id"):
        forecasts = window[["prediction", "naive_last", "naive_seasonal"]]
        if study == "ic":
            dates = forecasts.join(window.actual).groupby(window.step)
            model, *naive, _ = np.mean([spearmanr(date).statistic[-1] for _, date in dates], axis=0)
            skills.append(model - max(0, *naive))
        else:
            model, *naive = forecasts.sub(window.actual, axis=0).abs().mean()
            skills.append(1 - model / min(*naive, window.actual.abs().mean()))
    assert headlines.skill[study] == pytest.approx(np.mean(skills))
    assert headlines.worst_window_skill[study] == pytest.approx(min(skills))


@pytest.mark.parametrize("study", ["clear", "rmse", "ic"])
def test_a_models_skill_means_what_the_verdicts_does(path, headlines, study):
    best = query(path, "from marts.model_scores where study = ? and score_rank = 1", [study])
    assert best.skill.min() == pytest.approx(headlines.worst_window_skill[study])


def test_scores_equal_scikit_learns_and_scipys(path, studies):
    [predictions], [rows] = (studies["ic"].tables[name] for name in ("predictions", "rows"))
    rows = rows.merge(predictions.query("model == 'model_1' and window_id == 1"))
    by_date = [spearmanr(date.actual, date.prediction)[0] for _, date in rows.groupby("step")]
    found = query(
        path,
        """select metric, score from marts.scores
        where study = 'ic' and model = 'model_1' and window_id = 1 and period = 'test'""",
    )
    assert dict(found.to_numpy()) == pytest.approx(
        {
            "mae": mean_absolute_error(rows.actual, rows.prediction),
            "rmse": root_mean_squared_error(rows.actual, rows.prediction),
            "ic": np.mean(by_date),
        }
    )


def test_row_noise_is_the_standard_error_of_a_ratio_over_blocks(path, claims):
    [errors] = query(path, "select value from marts.thresholds where name = 'gap_errors'").value
    a, b = pd.Series([3.5] + [1.0] * 9), 1.0
    gap = (a - b).mean() / (a + b).mean()
    error_of_ratio = (a - b - gap * (a + b)).sem() / (a + b).mean()
    # Two windows of ten blocks: 18 degrees of freedom, where Student's 97.5% point is 2.1009.
    noise = errors * 2.1009 / 1.96 * error_of_ratio / np.sqrt(2)
    [found] = claims.query("study == 'spell' and depth == 1").gap_to_noise
    assert found == pytest.approx(gap / noise, rel=1e-3)


@pytest.mark.parametrize(
    ("study", "top", "ordered", "holds", "words"),
    [
        ("agreed", "ba", False, True, "100% of the good models"),
        ("agreed", "ba", True, False, "the top is a, b"),
        ("agreed", "abcd", True, True, "Skill was not checked"),
        ("agreed", "ac", False, False, "the top is a, b"),
        ("three of four", "ab", False, True, "100%"),
        (
            "three of four",
            "ab",
            True,
            False,
            "75% of the good models agree in the worst window, and it takes 80%",
        ),
        ("two dissenters", "abc", True, False, "60%"),
        ("outdated", ["x0"], False, False, "errors on test rows contradict"),
        ("spell", "a", False, False, "within the noise"),
        ("one model", "a", False, False, "wider ε"),
        ("two engines", "a", False, False, "other, native, ε = 0.05: a ranks 2 of 4"),
        ("two engines", "ab", False, True, "other, native"),
    ],
)
def test_a_claim_is_answered_with_its_reason(path, study, top, ordered, holds, words):
    claim = check_claims(path, top=list(top), ordered=ordered, study=study)
    assert claim.holds is holds
    assert words in claim.message


def test_naming_an_engine_asks_it_alone(path):
    assert check_claims(path, top=["a"], study="two engines", engine="quick", eps=0.1).holds


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"study": None}, "Name one study with --study"),
        ({"study": "agred"}, "closest are: agreed"),
        ({"top": ["z"]}, 'no feature "z". Choose from: a, b, c, d'),
        ({"top": []}, "one or more"),
        ({"top": ["a", "a"]}, "twice"),
        ({"top": planted.ABC}, "every feature"),
        ({"engine": "h2o"}, "no engine"),
        ({"method": "saabas"}, "no method"),
        ({"eps": 0.07}, "0.02, 0.05"),
        ({"groups": True}, "row-level"),
    ],
)
def test_a_claim_that_cannot_be_looked_up_is_refused(path, request_, message):
    with pytest.raises(RequestError, match=message):
        check_claims(path, **{"top": ["a"], "study": "agreed"} | request_)
