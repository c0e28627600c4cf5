import numpy as np
import pandas as pd
import pytest

from rashomon_lab.ingest.clean.panel import read_panel
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.options import DataOptions
from tests.test_ingest.samples import design, panel, read, series


def test_one_repeat_and_one_gap_are_found_among_150_shuffled_series():
    frame = panel(150, 40)
    repeat = frame.loc[[139 * 40 + 5]].assign(y=1.0)
    frame = pd.concat([frame.drop(range(140 * 40 + 9, 140 * 40 + 12)), repeat])
    facts = read(frame.sample(frac=1, random_state=0)).facts
    assert (facts["duplicate_rows"], facts["series_with_duplicates"]) == (1, ["s139"])
    assert (facts["missing_steps"], facts["series_with_gaps"]) == (3, ["s140"])


def test_repeats_that_agree_collapse():
    frame = series()
    assert design(pd.concat([frame, frame])).data_hash == design(frame).data_hash


def test_a_few_repeats_that_differ_are_averaged():
    frame = series(2000)
    found = read(pd.concat([frame, frame[:1].assign(y=0.0)]))
    assert found.target[0] == frame["y"][0] / 2
    assert (found.facts["conflicting_rows"], found.facts["questions"]) == (1, [])


def test_many_repeats_stop_the_run_and_name_the_id_columns():
    frame = panel(4)
    number = frame.pop("unique_id").str[-1].astype(int)
    frame = frame.assign(shop=number // 2, item=number % 2)
    with pytest.raises(InputError, match=r"600 rows repeat.*--id shop,item"):
        design(frame)
    assert design(frame, id="shop,item").n_series == 4
    np.testing.assert_allclose(read(frame, duplicates="sum").target, frame.groupby("ds")["y"].sum())


@pytest.mark.parametrize(("column", "code"), [("y", -200), ("price", -9999), ("price", 999)])
def test_a_likely_code_for_missing_stops_the_run_until_it_is_answered(column, code):
    frame = series()
    frame.loc[[5, 9, 50], column] = code
    with pytest.raises(InputError, match=f'"{column}": does {code} mean missing'):
        design(frame)
    assert design(frame, missing=code).data_hash == design(frame.replace(code, np.nan)).data_hash
    kept = design(frame, real=code).panel
    assert (kept.covariates | {"y": kept.target})[column][5] == code


def test_a_reading_among_its_like_is_no_code():
    frame = series().assign(price=np.linspace(-200, 300, 200).round(-1))
    assert read(frame).facts["questions"] == []


def test_a_wide_table_equals_the_long_one():
    long = panel()[["unique_id", "ds", "y"]]
    wide = long.pivot(index="ds", columns="unique_id", values="y")
    assert design(wide, wide=True).data_hash == design(long).data_hash


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_wide_table_may_have_its_dates_across_the_top(tmp_path, suffix):
    long = panel(3, 60)[["unique_id", "ds", "y"]]
    wide = long.pivot(index="unique_id", columns="ds", values="y")
    path = tmp_path / f"wide.{suffix}"
    (wide.to_csv if suffix == "csv" else wide.to_excel)(path)
    assert design(path, wide=True).data_hash == design(long).data_hash


def test_useless_columns_are_left_out_and_named():
    frame = panel().assign(row=range(600), plant=7, note=[f"ticket {n}" for n in range(600)])
    frame["day_number"] = frame.groupby("unique_id").cumcount()
    frame["promo"] = np.where(frame["price"] > 1, "Yes", "no")
    found = read(frame.sample(frac=1, random_state=0))
    assert found.facts["left_out"] == {
        "row": "row counters",
        "day_number": "row counters",
        "plant": "constant",
        "note": "near-unique text",
    }
    assert 'Left out as constant: "plant".' in found.notes
    np.testing.assert_array_equal(found.covariates["promo"], frame["price"] > 1)


def test_the_largest_series_can_be_kept():
    frame = panel(4)
    frame["y"] *= frame["unique_id"].map({"s000": 1, "s001": 9, "s002": 2, "s003": 5})
    assert read(frame, largest=2).series_names == ["s001", "s003"]


def test_features_that_give_the_target_away_are_pointed_out():
    def warnings(frame, **options):
        return [note for note in design(frame, **options).notes if "away" in note]

    frame = series()
    assert not warnings(frame, known="price")
    assert '"tomorrow_lag1"' in warnings(frame.assign(tomorrow=frame["y"].shift(-1)))[0]
    assert '"log"' in warnings(frame.assign(log=np.log(frame["y"])), features_as_is=True)[0]
    part = np.random.default_rng(1).normal(0, 300, 200)
    parts = frame.assign(a=part, b=frame["y"] - part)
    assert 'from "a", "b"' in warnings(parts, known="a,b")[0]


def test_two_ways_to_store_an_accent_are_one_level():
    days = pd.date_range("2024-01-01", periods=30)
    towns = ["Orl\u00e9ans", "Orle\u0301ans", None, "Paris", "Paris"] * 6
    table = pd.DataFrame({"ds": days, "y": np.sin(np.arange(30)), "town": towns})
    town = read_panel(table, DataOptions()).facts["covariates"]["town"]
    assert (town["levels"], town["missing"]) == (2, 6)


def test_ids_and_levels_that_differ_in_case_spaces_or_width_are_one():
    clean = panel(2).replace({"s000": "North End", "s001": "South"})
    typed = clean.copy()
    typed.loc[50:80, "unique_id"] = "north  end"
    typed.loc[300:310, "unique_id"] = "\uff33outh"
    typed.loc[::5, "sky"] = typed["sky"].str.upper()
    found = design(typed)
    assert found.data_hash == design(clean).data_hash
    assert any('"north  end" as "North End", and 1 more' in note for note in found.notes)
    assert any(note.startswith('In "sky", spellings') for note in found.notes)


def test_ids_that_occur_at_the_same_time_stay_apart():
    frame = panel(3).replace({"s000": "ab", "s001": "AB", "s002": "cd"})
    frame.loc[590:, "unique_id"] = "CD"
    assert read(frame).series_names == ["AB", "ab", "cd"]


def test_a_store_is_one_though_its_products_spell_it_differently():
    frame = panel(2).assign(store="North")
    frame.loc[350:, "store"] = "NORTH"
    assert read(frame, id="store,unique_id").series_names == ["North / s000", "North / s001"]
