import numpy as np
import pandas as pd
import pytest

from rashomon_lab.ingest.errors import InputError
from tests.test_ingest.samples import design, panel, read, series


def demand(count=4, rows=200, freq="D", rate=0.7):
    """Whole series that start with a sale. The last one's ends the table."""
    frame = panel(count, rows, freq)[["unique_id", "ds"]]
    frame["y"] = np.random.default_rng(0).poisson(rate, len(frame)).astype(float)
    frame.loc[[*frame.index[::rows], frame.index[-1]], "y"] = 1
    return frame


def sold(frame):
    return frame[frame["y"] > 0]


def test_many_absent_rows_and_no_zero_are_asked_about():
    frame = demand()
    with pytest.raises(InputError, match=r"--absent zero .* --absent missing"):
        design(sold(frame))
    assert design(sold(frame), absent="zero").data_hash == design(frame).data_hash
    assert list(design(sold(frame), absent="missing").panel.target) == list(sold(frame)["y"])


@pytest.mark.parametrize("freq", ["h", "D", "B", "W", "MS", "ME", "QE", "YS"])
@pytest.mark.parametrize("count", [1, 3])
def test_filled_rows_get_the_times_that_they_had(freq, count):
    frame = demand(count, 120, freq)
    found = read(sold(frame), absent="zero")
    if freq == "B" and count > 1:  # A few days with no sale at all pass for holidays.
        frame = frame[frame["ds"].isin(found.time)]
        assert len(frame) > 0.85 * 360
    np.testing.assert_array_equal(found.time, frame["ds"])
    np.testing.assert_array_equal(found.target, frame["y"])


@pytest.mark.parametrize("freq", ["D", "W", "MS"])
def test_series_that_seldom_sell_keep_the_step_of_the_table(freq):
    frame = demand(60, 300, freq, rate=0.03)
    found = read(sold(frame), absent="zero")
    np.testing.assert_array_equal(found.time, frame["ds"])


@pytest.mark.parametrize("freq", ["SMS", "SME"])
def test_half_months_are_filled_on_their_own_days(freq):
    frame = series(96, freq)[["ds", "y"]]
    found = read(frame.drop([1, 30, 31, 50]), absent="zero")
    np.testing.assert_array_equal(found.time, frame["ds"])


def test_zeros_run_from_a_series_first_row_to_the_end_of_the_table():
    frame = demand(2, 100).assign(y=2.0).drop([*range(30), *range(60, 100), 45])
    found = read(frame, absent="zero")
    own = found.series == 0
    assert list(found.step[own]) == list(range(30, 100))
    assert list(found.target[own]) == [2] * 15 + [0] + [2] * 14 + [0] * 40
    assert (found.facts["zeros_added"], found.facts["missing_steps"]) == (41, 0)


def with_covariates(frame):
    random, day = np.random.default_rng(1), frame.groupby("unique_id").cumcount()
    return frame.assign(
        price=random.uniform(1, 9, len(frame)),
        size=frame["unique_id"].str[-1].astype(int) // 2,
        heat=random.normal(20, 5, day.max() + 1)[day],
        weekday=frame["ds"].dt.day_name(),
    )


def test_covariates_of_filled_rows_are_present_and_true_where_other_rows_tell():
    frame = with_covariates(demand())
    found = read(sold(frame), absent="zero").covariates
    assert not any(pd.isna(column).any() for column in found.values())
    last_price = frame["price"].where(frame["y"] > 0).ffill()
    np.testing.assert_array_equal(found["price"], last_price)
    np.testing.assert_array_equal(found["size"], frame["size"])
    is_late = frame["ds"] > "2023-02-01"
    is_told = is_late & frame["ds"].isin(sold(frame)["ds"])
    np.testing.assert_array_equal(found["heat"][is_told], frame["heat"][is_told])
    assert list(found["weekday"][is_late]) == list(frame["weekday"][is_late])


@pytest.mark.parametrize("cut", ["2023-01-04", "2023-01-20", "2023-04-01"])
def test_later_rows_change_no_filled_row(cut):
    frame = with_covariates(demand())
    other, is_later = frame.copy(), frame["ds"] > cut
    noise = np.random.default_rng(2).uniform(1, 9, (is_later.sum(), 2))
    other.loc[is_later, ["price", "heat"]] = noise
    other.loc[is_later, ["size", "weekday"]] = [7, "Monday"]
    other.loc[is_later & (other["unique_id"] == "s000"), "y"] = 0
    before, after = (read(sold(each), absent="zero") for each in (frame, other))
    np.testing.assert_array_equal(before.time, after.time)
    for name, column in before.covariates.items():
        assert list(column[~is_later]) == list(after.covariates[name][~is_later]), name


GAPPY = {
    "some days are lost": series(500).sample(frac=0.88, random_state=0),
    "one long outage": series(500).drop(range(100, 300)),
    "closed at night": series(2000, "h").query("9 <= ds.dt.hour < 17"),
    "a signed quantity": series(500).eval("y = price + 0.05").sample(frac=0.5, random_state=0),
    "zeros are written": demand().sample(frac=0.5, random_state=0),
}


@pytest.mark.parametrize("case", GAPPY)
def test_ordinary_gaps_raise_no_question(case):
    facts = read(GAPPY[case]).facts
    assert facts["missing_steps"] > 50
    assert facts["questions"] == []


def test_a_mistyped_year_is_asked_about_before_any_zero_is_added():
    frame = series(500, "min")
    frame.loc[250, "ds"] += pd.DateOffset(years=100)
    with pytest.raises(InputError, match="Row 251 has the time 2123"):
        design(frame, absent="zero")
