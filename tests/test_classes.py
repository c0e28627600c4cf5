"""A study of classes with no time, from a file to the reasons for one row."""

import json

import filelock
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import rashomon_lab
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.imports.shap_tables import read_import
from rashomon_lab.warehouse.errors import RequestError
from tests.product import loans, rashomon

LOANS = {"target": "outcome", "features_as_is": True, "key": "loan"}
SET = "method = 'interventional' and eps = 0.02"


def table():
    """Only debt speaks against L0. Debt and income speak against L1 just as much."""
    frame = loans(4000)
    frame.loc[:1, ["debt", "income", "age", "region"]] = [[2, 0, 0, "mid"], [1, -2, 0, "mid"]]
    return frame


def scorecard():
    encoded = make_column_transformer((OneHotEncoder(), ["region"]), remainder=StandardScaler())
    return make_pipeline(encoded, LogisticRegression())


@pytest.fixture(scope="module")
def lab(common_folder):
    out = common_folder / "loans"
    models = {"scorecard": scorecard(), "forest": RandomForestClassifier(2, max_depth=2)}
    small = {"seeds": 2, "windows": 2, "max_models": 14, "explain_rows": 300, "sampled_rows": 5}
    with filelock.FileLock(common_folder / "loans.lock"):
        if not (out / "report.html").exists():
            more = {"engine": "quick", "explain": "L0,L1", "interactions": True, "refits": 4}
            rashomon_lab.run(table(), out=out, models=models, **LOANS, **small, **more)
    return rashomon_lab.open(out)


def test_the_planted_story_holds_and_no_other(lab):
    assert lab.verdict().verdict.item() in ("stable", "partly_stable")
    assert lab.check("debt", raises="debt", lowers="income", needs="debt")
    for claim in ({"top": "income"}, {"raises": "age"}, {"lowers": "age"}, {"needs": "age"}):
        assert not lab.check(**claim)
    assert lab.sql("from marts.interactions").holds.sum() == 0


def test_scores_equal_scikit_learns_even_with_ties(lab):
    where = "where model = 'forest' and seed = 0 and window_id = 1"
    rows = lab.sql(f"from marts.predictions {where}")
    found = lab.sql(f"select metric, score from marts.scores {where} and period = 'test'")
    scores = {"log_loss": log_loss, "brier": brier_score_loss, "auc": roc_auc_score}
    expected = {name: score(rows.actual, expit(rows.prediction)) for name, score in scores.items()}
    assert dict(found.to_numpy()) == pytest.approx(expected)
    base = log_loss(rows.actual, np.full(len(rows), rows.actual.mean()))
    skill = lab.sql(f"select skill from marts.model_scores {where}").skill.item()
    assert skill == pytest.approx(1 - expected["log_loss"] / base, abs=1e-3)


def test_all_are_sound_and_only_the_forest_of_probabilities_is_sampled(lab):
    found = lab.sql("from marts.explanations")
    assert found.is_sound.all()
    assert set(found.model[~found.is_exact]) == {"forest"}
    assert {"LightGBM", "XGBoost", "ExtraTrees", "Linear", "Hybrid"} <= set(found.family)
    named = lab.sql("select key from marts.attributions where model = 'forest'").key
    assert {"L0", "L1"} <= set(named)


def test_a_pipeline_gets_the_text_and_gives_it_one_value(lab):
    values = lab.sql(
        """select label, min(value) as least, max(value) as most from marts.attributions
        where model = 'scorecard' and feature = 'region' and seed = 0 and window_id = 0
        group by all"""
    ).set_index("label")
    assert list(values.least) == pytest.approx(list(values.most))
    assert values.least["north"] - values.least["south"] == pytest.approx(0.6, abs=0.3)


def test_an_effect_in_points_is_the_change_of_the_true_probability(lab):
    [found] = lab.sql(f"from marts.effects where feature = 'debt' and {SET}").itertuples()
    rest = -2.2 - 0.8 * table()["income"]
    truth = (expit(rest + 1.6 * found.high_value) - expit(rest + 1.6 * found.low_value)).mean()
    assert found.points == pytest.approx(100 * truth, abs=5)
    assert found.points_min < found.points < found.points_max
    assert f"{found.points:.1f} percentage points" in lab.check(raises="debt").message


def test_a_rows_reasons_are_those_of_the_members(lab):
    values = lab.sql("from marts.attributions where key = 'L0' and min_eps <= 0.02")
    wide = values.pivot(index=["seed", "model"], columns="feature", values="value")
    wide = wide.drop_duplicates()  # A model that ignores its seed counts once.
    found = pd.DataFrame(lab.why("L0").reasons).set_index("feature").loc[wide.columns]
    for column, expected in {"value": wide.median(), "value_max": wide.max()}.items():
        assert list(found[column]) == pytest.approx(list(expected))
    ranks = wide.abs().rank(axis=1, ascending=False)
    assert list(found.max_rank) == list(ranks.max())
    assert found.support["debt"] == (ranks["debt"] == 1).mean()
    assert found.probability.iloc[0] == pytest.approx(expit(-2.2 + 3.2), abs=0.15)


def test_a_clear_reason_holds_alone_and_tied_ones_only_together(lab):
    clear, tied = ({e["feature"]: e["among_top"] for e in lab.why(k).reasons} for k in ("L0", "L1"))
    assert (clear["debt"], clear["age"]) == (1, None)
    assert (tied["debt"], tied["income"]) == (2, 2)
    assert "in no reliable order" in lab.why("L1").message


def test_why_on_the_command_line_and_in_the_report(lab):
    out = ["--out", lab.out.warehouse.parent]
    assert "The top reason holds: debt." in " ".join(rashomon("why", "L0", *out).stdout.split())
    assert json.loads(rashomon("why", "L0", "--json", *out).stdout)["reasons"][0]["holds"]
    assert "--explain" in rashomon("why", "nobody", *out, status=2).stderr
    tops = lab.sql(f"select among_top from marts.row_reasons where rank = 1 and {SET}")
    share = lab.sql("from marts.reason_stability").top_reason_holds.item()
    assert share == pytest.approx((tops.among_top.fillna(0) == 1).mean(), abs=0.05)
    assert "The top reason holds" in lab.out.report.read_text()


def test_a_model_or_a_metric_of_the_other_task_is_refused(lab, out):
    for more, message in (
        ({"models": {"ridge": Ridge()}}, "is a regressor"),
        ({"metric": "mae"}, "holds two classes"),
        ({"models": {"card": scorecard()}, "target": "age"}, "is a classifier"),
        ({"metric": "auc", "target": "age"}, "taken as a number"),
    ):
        with pytest.raises(InputError, match=message):
            rashomon_lab.run(table(), out=out, **LOANS | more)
    with pytest.raises(RequestError, match="no validation MAE"):
        lab.refresh(metric="mae")


def test_rows_with_no_time_have_no_story_over_time(lab):
    with pytest.raises(RequestError, match="needs a time"):
        lab.check(steady=True)


def test_an_import_may_be_scored_by_auc_or_log_loss():
    keys = pd.DataFrame({"model": ["good", "poor"], "window": 0})
    values = keys.assign(feature="debt", value=1.0, method="tree")
    scores = keys.assign(auc=[0.8, 0.7])
    [tables] = read_import(values, scores.assign(logloss=0.3)).values()
    assert tables["studies"]["metric"].to_pylist() == ["log_loss"]
    with pytest.raises(InputError, match="outside 0 to 1"):
        read_import(values, keys.assign(auc=80))
    [tables] = read_import(values, scores).values()
    assert tables["studies"].select(["task", "metric"]).to_pylist() == [
        {"task": "classification", "metric": "auc"}
    ]
