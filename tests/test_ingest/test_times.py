import numpy as np
import pandas as pd
import pytest

from rashomon_lab.ingest.errors import InputError
from tests.test_ingest.samples import design, features_of, panel, read, rows_tested, series


def spelled(frame, pattern):
    return frame.assign(ds=frame["ds"].dt.strftime(pattern))


@pytest.mark.parametrize(
    ("freq", "pattern"),
    [
        *(("D", p) for p in ("%d/%m/%Y", "%m/%d/%y", "%d.%m.%y", "%Y%m%d", "%y-%m-%d")),
        ("D", "%y%m%d"),
        *(("D", p) for p in ("%d-%b-%y", "%B %d, %Y", "%a, %d %b %Y", "%d%b%Y")),
        *(("MS", p) for p in ("%m/%d/%Y", "%d/%m/%Y", "%Y-%m", "%b-%y", "%m.%Y", "%Y%m", "%YM%m")),
        *(("7h", p) for p in ("%m/%d/%Y %I:%M %p", "%d.%m.%Y %H.%M.%S", "%Y%m%d%H")),
        *(("h", p) for p in ("%Y-%m-%d %H:%M EST", "%a %b %d %H:%M:%S %Y")),
        *(("W-MON", p) for p in ("%G-W%V", "%G%V")),
        ("30min", "%Y-%m-%dT%H:%M:%S.000Z"),
    ],
)
def test_usual_spellings_of_dates_are_read(freq, pattern):
    frame = series(60, freq, start="2015-01-01")
    np.testing.assert_array_equal(read(spelled(frame, pattern)).time, frame["ds"])


def test_dates_that_fit_both_orders_are_asked_about():
    frame = spelled(series(12), "%d/%m/%Y")
    with pytest.raises(InputError, match="--dayfirst or --monthfirst"):
        read(frame)
    assert read(frame, dayfirst=True).facts["last"] == "2023-01-12T00:00:00"
    assert read(frame, dayfirst=False).facts["last"] == "2023-12-01T00:00:00"


def test_time_may_be_split_over_columns():
    frame = series(100, "h")
    time = frame.pop("ds").dt
    for parts in (
        {"Year": time.year, "Month": time.month_name(), "Day": time.day, "Hour": time.hour},
        {"date": time.date, "clock": time.strftime("%H:%M")},
        {"date": time.date, "hour": time.hour},
    ):
        found = read(frame.assign(**parts)).time
        np.testing.assert_array_equal(found, pd.date_range("2023", periods=100, freq="h"))


@pytest.mark.parametrize(
    ("freq", "step"),
    [
        ("min", "1 minute"),
        ("15min", "15 minutes"),
        ("90min", "90 minutes"),
        ("36h", "36 hours"),
        ("B", "1 trading day"),
        ("W", "1 week"),
        ("4W", "4 weeks"),
        ("ME", "1 month"),
        ("BME", "1 month"),
        ("QE", "3 months"),
        ("YE", "1 year"),
    ],
)
def test_a_regular_series_has_its_step_and_no_gap(freq, step):
    facts = read(series(60, freq)).facts
    assert (facts["step"], facts["missing_steps"], facts["duplicate_rows"]) == (step, 0, 0)


def test_steps_may_be_numbers():
    frame = series(120).assign(ds=np.arange(120) * 5 + 10).drop(7)
    facts = read(frame).facts
    assert (facts["first"], facts["step"], facts["missing_steps"]) == (10, "5 steps", 1)
    assert rows_tested(design(frame).window(0))["time"].isna().all()


def test_a_clock_that_jitters_keeps_its_step():
    frame = series(300, "10min")
    frame["ds"] += pd.to_timedelta(np.random.default_rng(0).integers(-20, 20, 300), "s")
    facts = read(frame).facts
    assert (facts["step"], facts["missing_steps"]) == ("10 minutes", 0)


def test_events_at_random_times_are_refused():
    frame = series(300)
    frame["ds"] += pd.to_timedelta(np.random.default_rng(0).integers(0, 10**6, 300), "s")
    with pytest.raises(InputError, match="no regular step"):
        read(frame)


def test_a_holiday_is_no_gap_but_one_stocks_absence_is():
    frame = panel(2, 100, "B")
    frame = frame[frame["ds"] != "2023-01-16"].drop(150)
    facts = read(frame).facts
    assert (facts["missing_steps"], facts["series_with_gaps"]) == (1, ["s001"])


@pytest.mark.parametrize("form", ["aware", "offsets", "wall clock", "utc"])
def test_clock_changes_are_ordered_in_utc_with_local_calendar_features(form):
    local = pd.Series(pd.date_range("2023-10-01", periods=720, freq="h", tz="Europe/Paris"))
    ds, zone = {
        "aware": (local, None),
        "offsets": (local.astype(str), None),
        "wall clock": (local.dt.tz_localize(None), "Europe/Paris"),
        "utc": (local.dt.tz_convert("UTC").astype(str), "Europe/Paris"),
    }[form]
    made = design(pd.DataFrame({"ds": ds, "y": np.arange(720.0)}), timezone=zone)
    rows = features_of(made.window(2))
    assert (rows["actual"] - rows["target_lag1"] == 1).all()
    assert list(rows["hour"]) == list(local.dt.hour[-len(rows) :])
    assert rows["time"].duplicated().sum() == 1


def test_a_mistyped_year_in_minutes_is_named_and_builds_no_grid():
    frame = spelled(series(500, "min"), "%Y-%m-%d %H:%M")
    frame.loc[250, "ds"] = frame.loc[250, "ds"].replace("2023", "9023")
    assert read(frame).facts["missing_steps"] > 3e9
    with pytest.raises(InputError, match="Row 251 has the time 9023-01-01"):
        design(frame)
