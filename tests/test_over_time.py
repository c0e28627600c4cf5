"""Appended windows, signed claims, and whether a refit moved the story."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest

import rashomon_lab
from rashomon_lab import InputError
from rashomon_lab.output import Output
from rashomon_lab.study import appending, sources, stages
from rashomon_lab.warehouse.errors import RequestError
from rashomon_lab.warehouse.query import connect
from tests.product import finished_fits, marts, rashomon, sales

STUDY = {"target": "sales", "known": ["price", "promo"], "lags": 1, "calendar": False, "eps": 0.3}
STUDY |= {"seeds": 1, "max_models": 6, "refits": 0, "val_size": 150, "test_size": 150}


def table(days):
    """From day 1,050 on, promotion takes over from price."""
    whole = sales(1500)
    whole.loc[1050:, "sales"] += 4 * whole["price"] + 5 * whole["promo"]
    return whole[:days]


def append(frame, out, **given):
    """Up to the warehouse's raw tables."""
    settings, source = sources.resolve(frame, {"append": True} | given)
    output = Output.at(out)
    prepared = stages.prepare(settings, source, {}, appending.find_base(settings.study, output))
    with output.exclusive():
        stages.train(prepared, output)


def raw(out, sql):
    with connect(out / "warehouse.duckdb", need_marts=False) as warehouse:
        return warehouse.execute(sql).fetchall()


@pytest.fixture(scope="module")
def signed(tmp_path_factory):
    out = tmp_path_factory.mktemp("signed")
    rashomon_lab.run(table(900), windows=2, out=out, **STUDY)
    rashomon("sign", "price leads", "--top", "price", "--lowers", "price", "--out", out)
    return out


@pytest.fixture(scope="module")
def later(signed, tmp_path_factory):
    out = shutil.copytree(signed, tmp_path_factory.mktemp("later") / "out")
    return rashomon_lab.run(table(1500), append=True, out=out)


@pytest.fixture
def copy(signed, out):
    return shutil.copytree(signed, out)


def test_appended_windows_give_the_marts_of_a_run_with_those_bounds(later, signed, out):
    rashomon_lab.run(table(1500), windows=6, out=out, **STUDY)
    folder = later.out.warehouse.parent
    ours, theirs = marts(folder), marts(out)
    assert len(ours["windows"]) == 6
    for name in ours.keys() - {"studies", "claim_history"}:
        pd.testing.assert_frame_equal(ours[name], theirs[name], rtol=1e-9, atol=1e-9, obj=name)
    assert set(finished_fits(signed).values()) < set(finished_fits(folder).values())


def test_rows_that_fill_no_window_and_a_repeated_append_add_nothing(copy, capsys):
    count = "select count(*), count(distinct window_id) from raw.fits"
    append(table(1000), copy)
    said = " ".join(capsys.readouterr().err.split())
    assert "it takes 150 time steps after the last test period, and the table has 100" in said
    assert "restated" not in said
    assert raw(copy, count) == [(2, 2)]
    for _ in range(2):
        append(table(1100), copy)
        assert raw(copy, count) == [(3, 3)]


def test_an_append_that_ends_before_its_load_is_finished_without_training(copy, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(stages, "load", lambda *_: 1 / 0)
        append(table(1050), copy)
    saved = finished_fits(copy)
    assert (len(saved), raw(copy, "select count(*) from raw.fits")) == (3, [(2,)])
    append(table(1050), copy)
    assert (finished_fits(copy), raw(copy, "select count(*) from raw.fits")) == (saved, [(3,)])


def test_restated_rows_are_counted_and_stored_windows_stay(copy, capsys):
    stored = (
        "from raw.rows join raw.windows using (study, window_id) where window_id < 2 order by all"
    )
    before, restated = raw(copy, stored), table(1050).assign(footfall=np.arange(1050) % 7)
    restated.loc[[700, 701, 850], "sales"] += 1
    append(restated, copy)
    said = " ".join(capsys.readouterr().err.split())
    assert "Earlier rows were restated: 3, since 2022-12-02." in said
    assert 'no features of the study: "footfall"' in said
    assert (raw(copy, stored), raw(copy, "select count(*) from raw.windows")) == (before, [(3,)])
    with pytest.raises(InputError, match="restates its rows"):
        append(restated, copy, seeds=2)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"background": 7}, "--background was"),
        ({"lags": 3}, "other features"),
        ({"study": "other"}, "no study"),
        ({"replace": True}, "not both"),
    ],
)
def test_an_append_that_is_not_of_this_study_is_refused(copy, given, said):
    with pytest.raises(InputError, match=said):
        append(table(1050), copy, **given)


def test_a_signed_claim_has_a_history_and_says_when_it_fell(later):
    history = later.sql("select window_id, holds from marts.claim_history order by 1")
    assert history.set_index("window_id").holds.to_dict() == {1: 1, 2: 1, 3: 0, 4: 0, 5: 0}
    done = rashomon("check", "--signed", "--json", "--out", later.out.warehouse.parent, status=1)
    claim = json.loads(done.stdout)["claims"][0]
    assert (claim["name"], claim["kind"], claim["holds"]) == ("price leads", "top", False)
    assert "judged on windows 3 to 5" in claim["message"]
    assert "It first fell in window 3" in claim["message"]


def test_a_claim_that_fails_is_not_signed_and_one_that_is_blocks_a_loss(copy):
    lab = rashomon_lab.open(copy)
    assert lab.check(signed=True).holds
    assert not lab.sign("promo leads", top="promo")
    assert "price leads" in (listed := rashomon("signed", "--out", copy).stdout)
    assert "promo leads" not in listed
    with pytest.raises(RequestError, match="signed claims that rest on it: price leads"):
        rashomon_lab.run(table(900), replace=True, out=copy, **STUDY)
    assert "withdraw" in rashomon("drop", "study", "--out", copy, status=2).stderr
    rashomon("withdraw", "price leads", "--out", copy)
    with pytest.raises(RequestError, match="No claim is signed"):
        lab.check(signed=True)
    assert lab.sql("select withdrawn_at from marts.claim_history").withdrawn_at.notna().all()


def test_the_story_is_steady_until_the_models_learn_the_change(later, signed):
    assert rashomon_lab.open(signed).check(steady=True).holds
    shifts = later.sql("from marts.story_shifts order by window_id")
    assert list(shifts.window_id[shifts.moved]) == [5]
    assert shifts.is_same_rows.all()
    assert "promo took the lead" in later.check(steady=True).message


def test_advice_after_a_change_gives_its_date(later):
    [advice] = later.sql("select advice from marts.verdicts").advice
    assert "2023-11-17" in advice
    [reason] = later.sql("select reason from marts.verdicts").reason
    assert "put price ahead of" in reason
