"""Classes and records, from a table to its windows."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from rashomon_lab.ingest.clean.panel import read_panel
from rashomon_lab.ingest.design.build import build_design
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.settings import Settings
from tests.product import loans, sales, shops

LOANS = {"target": "outcome", "features_as_is": True, "key": "loan"}


def design(frame, **options):
    settings = Settings(**options)
    return build_design(read_panel(frame, settings), settings)


def periods(made):
    return [(each.train, each.val, each.test) for each in made.splits]


@pytest.mark.parametrize(
    ("rare", "common", "asked", "named"),
    [
        ("default", "repaid", None, "default"),
        ("default", "repaid", "Repaid", "repaid"),
        ("fraud", "none", None, "fraud"),
        (0, 1, None, "0"),
        (True, False, True, "1"),
        ("yes", "no", "no", "0"),
        (2.5, 7, "7.0", "7"),
    ],
)
def test_the_positive_class_is_the_rarer_unless_another_is_named(rare, common, asked, named):
    frame = loans(600)
    is_rare = frame["outcome"] == "default"
    frame["outcome"] = np.where(is_rare, rare, common)
    made = design(frame, **LOANS, positive=asked)
    labels = pd.Series(made.panel.target, made.panel.keys)[frame["loan"]]
    assert (made.task, made.panel.positive) == ("classification", named)
    assert list(labels == 1) == list(is_rare if asked in (None, True) else ~is_rare)
    assert f'The positive class is "{named}"' in " ".join(made.notes)


def test_one_class_is_set_against_the_rest_and_a_blank_is_no_label():
    frame = loans(600)
    frame.loc[:99, "outcome"], frame.loc[100:109, "outcome"] = "late", None
    with pytest.raises(InputError, match=r"3 values.*--positive"):
        design(frame, **LOANS)
    made = design(frame, **LOANS, positive="late")
    assert (np.nansum(made.panel.target), sum(map(len, periods(made)[0]))) == (100, 590)


def test_two_numbers_stay_numbers_when_asked():
    frame = sales().assign(sales=lambda rows: 5.0 * (rows["sales"] > 55))
    made = design(frame, target="sales", task="regression")
    assert (made.task, set(made.window(0).train.y)) == ("regression", {0, 5})


def test_copies_and_clusters_stay_on_one_side_and_no_row_is_tested_twice():
    frame = loans(900).assign(customer=np.arange(900) // 3)
    copies = frame[:300].assign(loan=lambda rows: rows["loan"] + "b", customer=range(1000, 1300))
    frame = pd.concat([frame, copies], ignore_index=True).assign(counter=range(1200))
    made = design(frame, **LOANS, cluster="customer")
    rows = frame.set_index("loan").loc[made.panel.keys]
    assert list(made.features["feature"]) == ["debt", "income", "age", "region"]
    for parts in periods(made):
        assert sum(map(len, parts)) == len(frame)
        for column in ("customer", "debt"):
            sides = [set(rows[column].iloc[part]) for part in parts]
            assert sum(map(len, sides)) == rows[column].nunique()
    assert pd.Index(np.concatenate([each.test for each in made.splits])).is_unique


def test_rows_that_are_alike_by_chance_are_no_copies():
    frame = pd.DataFrame(np.random.default_rng(0).integers(2, size=(800, 3)), columns=[*"aby"])
    window = design(frame, features_as_is=True).window(0)
    assert len(np.unique(window.train.X, axis=0)) == len(np.unique(window.test.X, axis=0)) == 4


def test_a_rare_class_is_spread_over_all_periods_or_its_lack_is_named():
    frame = loans(2000).assign(outcome=lambda rows: rows.index < 25)
    made = design(frame, **LOANS)
    assert {made.panel.target[each.test].sum() for each in made.splits} == {5}
    with pytest.raises(InputError, match=r'Too few rows of one class: \d .* window 0 are "1"'):
        design(frame.assign(outcome=frame.index < 8), **LOANS)


@pytest.mark.parametrize("unit", ["D", "s"])
def test_dated_records_are_all_kept_and_split_by_date(unit):
    offsets = np.random.default_rng(0).integers(0, 40 if unit == "D" else 10**8, 1200)
    frame = loans(1200).assign(signed=pd.Timestamp("2020") + pd.to_timedelta(offsets, unit))
    made = design(frame, **LOANS)
    assert (len(made.panel.step), made.splitting) == (1200, "rolling_origin")
    for train, val, test in ([made.panel.time[p] for p in parts] for parts in periods(made)):
        assert train.max() < val.min() <= val.max() < test.min()
    assert design(frame, **LOANS, timeless=True).splitting == "random"


def test_a_forecast_of_classes_must_beat_the_rate_after_the_latest_class():
    flips = np.random.default_rng(0).random(900) < 0.1
    frame = sales().assign(sales=flips.cumsum() % 2)
    made = design(frame, target="sales", positive=1)
    test = made.window(0).test
    after_one = expit(test.naive["last_class"][test.X[:, 0] == 1])
    assert made.form == "level"
    assert after_one == pytest.approx(0.9, abs=0.05)


def test_named_rows_are_explained_beside_the_even_sample():
    wanted = [f"L{n}" for n in range(0, 600, 50)]
    made = design(loans(600), **LOANS, explain=",".join(wanted), explain_rows=5)
    windows = [made.window(n) for n in range(3)]
    explained = [made.panel.keys[made.splits[w.window_id].test[w.explained]] for w in windows]
    assert set(wanted) <= set(np.concatenate(explained))
    assert {len(w.explained) - len(w.extra) for w in windows} == {5}


def test_a_forecast_is_named_by_its_series_and_time():
    frame = shops().assign(sales=lambda rows: rows["sales"].fillna(50))
    options = {"target": "sales", "id": "shop", "explain_rows": 2}
    window = design(frame, **options, explain="s2@2021-09-10").window(2)
    [row] = window.tables["rows"].query("row_key == 's2@2021-09-10'").itertuples()
    assert (row.series, row.time, row.row_id in window.explained) == (
        "s2", pd.Timestamp("2021-09-10"), True,
    )  # fmt: skip
    with pytest.raises(InputError, match="lies in no test period"):
        design(frame, **options, explain="s2@2021-01-20")


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({}, {"features_as_is": False, "key": None}, "no time, add --features-as-is"),
        ({}, {"positive": "lost"}, 'no class "lost"'),
        ({}, {"task": "regression"}, "should hold numbers"),
        ({}, {"difference": True}, "--difference does not apply"),
        ({}, {"lags": 2}, "form no series"),
        ({}, {"gap": 2}, "have no time"),
        ({}, {"id": "region"}, "--cluster"),
        ({}, {"key": "region"}, "a name for each row"),
        ({}, {"cluster": "region"}, "in 3 groups"),
        ({}, {"explain": "L9999"}, 'no row "L9999"'),
        ({}, {"duplicates": "mean"}, "cannot be summed"),
        ({"outcome": "repaid"}, {}, "nothing to learn"),
        ({"month": "may"}, {}, "--timeless"),
        ({"day": pd.date_range("2020", periods=600)}, {"cluster": "region"}, "--timeless"),
    ],
)
def test_what_cannot_work_is_refused_with_a_way_out(change, options, message):
    with pytest.raises(InputError, match=message):
        design(loans(600).assign(**change), **LOANS | options)


def test_rows_under_other_keys_make_other_windows():
    frame = loans(600)
    renamed = frame.assign(loan=frame["loan"].to_numpy()[::-1])
    assert design(frame, **LOANS).splits[0].key != design(renamed, **LOANS).splits[0].key


def test_a_finished_feature_keeps_a_value_that_looks_like_a_code_for_missing():
    frame = loans(600)
    frame.loc[:9, "age"] = 99999
    made = design(frame, **LOANS)
    assert (made.panel.covariates["age"] == 99999).sum() == 10
    assert "--missing=99999" in " ".join(made.notes)
