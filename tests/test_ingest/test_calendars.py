"""Fiscal, retail and other calendars. The expected steps are those that the test wrote."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from rashomon_lab.ingest.design.calendar import calendar_features, calendar_values
from rashomon_lab.ingest.errors import InputError
from tests.test_ingest.samples import design, read, saved

ORDINALS = {1: "1st", 2: "2nd", 3: "3rd", 4: "4th"}


def periods(per_year, first=2011, years=6, long_years=(), start=1):
    return [
        (year, number)
        for year in range(first, first + years)
        for number in range(start, per_year + start + (year in long_years))
    ]


def table(pairs, spelling):
    """`spelling` gives each column's pattern, such as {"quarter": "FY{y} Q{n}"}."""

    def spell(pattern, y, n):
        month = date(2000, (n - 1) % 12 + 1, 1)
        return pattern.format(
            y=y, yy=y % 100, next=(y + 1) % 100, n=n, nth=ORDINALS.get(n), month=month
        )

    columns = {name: [spell(each, *pair) for pair in pairs] for name, each in spelling.items()}
    return pd.DataFrame({**columns, "sales": np.arange(len(pairs)) + 0.5})


def features(panel):
    return {name: list(calendar_values(name, panel)) for name in calendar_features(panel)}


ANY = [
    {"year": "{y}", "period": "{n}"},
    {"fiscal_year": "FY{yy:02}", "fiscal_period": "P{n:02}"},
    {"Period": "{n}", "Fiscal Year": "{y}/{next:02}"},
    {"date": "{y}-{n:02}"},
    {"period": "{y}{n:02}"},
    {"period": "{y}{n}"},
    {"period": "{yy:02}{n:02}"},
    {"period": "FY{yy:02}{n:02}"},
    {"period": "FY{yy:02} P{n}"},
    {"period": "Period {n}, {y}"},
]
QUARTERS = [
    {"fiscal_year": "{y}", "fiscal_quarter": "{n}"},
    {"Year": "{y}", "Q": "{n}"},
    {"year": "{y}", "quarter": "Q{n}"},
    *({"quarter": each} for each in ("{y}{n}", "{y}Q{n}", "FY{y} Q{n}", "{y}-{nth} Quarter")),
    *(
        {"when": each}
        for each in ("Q{n} FY{yy:02}", "{n}Q{yy:02}", "Q{n}{y}", "{y}/{next:02} Q{n}")
    ),
]
MONTHS = [
    {"year": "{y}", "month": "{month:%B}"},
    {"fiscal_year": "{y}", "fiscal_month": "{n}"},
    *({"month": each} for each in ("{y}M{n:02}", "{n}/{y}", "FY{yy:02} {month:%b}")),
]
WEEKS = [
    *({"year": "{y}", name: "{n}"} for name in ("week", "fiscal_week", "weekofyear")),
    {"iso_year": "{y}", "iso_week": "{n}"},
    *({"week": each} for each in ("{y}-{n}", "{y}{n:02}", "{y}-W{n:02}", "FY{yy:02} W{n:02}")),
    {"week": "KW {n}/{y}"},
    {"wm_yr_wk": "1{yy:02}{n:02}"},
]
NUMBERED = {
    "halves": (2, periods(2, years=14), [*ANY, {"half": "{y}H{n}"}]),
    "quarters": (4, periods(4, years=12), ANY + QUARTERS),
    "months": (12, periods(12), ANY + MONTHS),
    "13 periods": (13, periods(13), ANY),
    "24 periods": (24, periods(24), ANY),
    "ISO weeks": (52, periods(52, long_years=[2015]), ANY + WEEKS),
    "retail weeks": (52, periods(52, long_years=[2012]), ANY + WEEKS),
}


def weeks_apart(*lengths, count=240):
    """Every sixth year has a 53rd week."""
    gaps = np.resize(lengths, count)
    per_year = 52 // sum(lengths) * len(lengths)
    gaps[6 * per_year - 1 :: 6 * per_year] += 1
    return pd.Timestamp("2001-01-06") + pd.to_timedelta(7 * gaps.cumsum(), "D")


def days_of_month(*days):
    months = pd.date_range("2015", periods=60, freq="MS")
    return pd.DatetimeIndex([month + pd.DateOffset(day=day) for month in months for day in days])


DATED = {
    "4-4-5": (12, weeks_apart(4, 4, 5)),
    "4-5-4": (12, weeks_apart(4, 5, 4)),
    "5-4-4": (12, weeks_apart(5, 4, 4)),
    "13 periods": (13, weeks_apart(4)),
    "quarters of 16-12-12-12": (4, weeks_apart(16, 12, 12, 12, count=60)),
    "third Fridays": (12, pd.date_range("2015", periods=90, freq="WOM-3FRI")),
    "1st and 15th": (24, days_of_month(1, 15)),
    "15th and last": (24, days_of_month(15, 31)),
    "5th and 25th": (24, days_of_month(5, 25)),
    "paydays": (24, days_of_month(15, 31).map(pd.offsets.BDay().rollback)),
    "weeks from each New Year": (
        52,
        pd.DatetimeIndex([date(y, 1, 1) + timedelta(7 * n - 7) for y, n in periods(52, years=12)]),
    ),
    "thirds of a month": (36, days_of_month(1, 11, 21)),
}


def assert_same_steps(frame, per_year, seed):
    """Whatever the first period, the holes and the order of the rows."""
    random = np.random.default_rng(seed)
    frame = frame[random.integers(per_year) :]
    frame = frame.drop(random.choice(frame.index[1:-1], len(frame) // 25, replace=False))
    found = read(frame.sample(frac=1, random_state=seed), target="sales")
    written = (frame["sales"] - frame["sales"].min()).astype(int)
    assert (list(found.step), found.interval.seasons) == (list(written), (per_year,)), frame.head()
    assert list(found.target) == list(frame["sales"])
    assert found.time is None or (np.diff(found.time) > np.timedelta64(0)).all()
    return found, frame


@pytest.mark.parametrize("calendar", NUMBERED)
def test_numbered_periods_give_the_same_steps_in_every_spelling(calendar):
    per_year, pairs, spellings = NUMBERED[calendar]
    # The ISO standard gives 2015 a week 53, whose absence is a gap.
    spellings = [s for s in spellings if calendar != "retail weeks" or "iso_year" not in s]
    for seed, spelling in enumerate(spellings):
        found, frame = assert_same_steps(table(pairs, spelling), per_year, seed)
        numbers = np.array(pairs)[frame.index, 1]
        ((name, values),) = features(found).items()
        is_month_of_quarter = per_year == 4 and name == "month"
        assert values == list(3 * numbers - 2 if is_month_of_quarter else numbers), spelling


@pytest.mark.parametrize("calendar", DATED)
def test_dates_with_a_yearly_pattern_of_gaps_give_consecutive_steps(calendar):
    per_year, days = DATED[calendar]
    for seed, pattern in enumerate(("%Y-%m-%d", "%d %b %Y", "%Y%m%d")):
        frame = pd.DataFrame({"date": days.strftime(pattern), "sales": np.arange(len(days)) + 0.5})
        found, frame = assert_same_steps(frame, per_year, seed)
        np.testing.assert_array_equal(found.time, days[frame.index])


def test_a_season_of_true_months_keeps_its_gaps():
    months = pd.date_range("2011", periods=72, freq="MS")
    facts = read(pd.DataFrame({"ds": months[months.month.isin(range(5, 10))], "y": 1.0})).facts
    assert (facts["step"], facts["missing_steps"], facts["questions"]) == ("1 month", 35, [])


def test_fiscal_quarters_have_a_seasonal_lag_and_no_month():
    frame = table(periods(4, 1990, 30), QUARTERS[0])
    made = design(frame, target="sales", time="fiscal_year,fiscal_quarter")
    assert features(made.panel) == {"quarter": [1, 2, 3, 4] * 30}
    assert (made.panel.facts["step"], made.panel.facts["missing_steps"]) == ("3 months", 0)
    assert made.panel.facts["last"] == "2019-10-01T00:00:00"
    assert any("nominal" in note for note in made.notes)
    assert made.panel.interval.has_nominal_dates


def test_13_periods_look_back_13_steps():
    made = design(table(periods(13, years=12), ANY[0]), target="sales")
    assert any("lag13" in name for name in made.features["feature"])


def test_a_month_of_whole_weeks_has_its_own_number_whatever_its_date():
    days = weeks_apart(4, 4, 5, count=60) - pd.Timedelta(days=5)
    assert list(days.month) != [*range(1, 13)] * 5
    found = read(pd.DataFrame({"date": days, "sales": 1.0}))
    assert features(found) == {"month": [*range(1, 13)] * 5}


def test_iso_weeks_are_dated_by_their_mondays():
    mondays = pd.date_range("2019-12-02", periods=130, freq="W-MON")
    frame = mondays.isocalendar().set_axis(["iso_year", "iso_week", "sales"], axis=1)
    found = read(frame.reset_index(drop=True), time="iso_year,iso_week")
    np.testing.assert_array_equal(found.time, mondays)
    assert not found.interval.has_nominal_dates


def test_a_year_without_week_53_has_no_gap_unless_its_weeks_are_said_to_be_iso():
    pairs = periods(52, 2019, 3)
    assert read(table(pairs, {"year": "{y}", "week": "{n}"})).facts["missing_steps"] == 0
    assert read(table(pairs, {"week": "{y}-W{n:02}"})).facts["missing_steps"] == 1


@pytest.mark.parametrize("weekday", ["MON", "WED", "SAT"])
def test_weeks_may_count_from_zero(weekday):
    days = pd.date_range("2017-03", periods=400, freq=f"W-{weekday}")
    found = read(pd.DataFrame({"week": days.strftime("%Y-%U"), "sales": np.arange(400.0)}))
    assert list(found.step) == list(found.target)


def test_week_53_may_be_listed_under_the_year_that_it_ends_in():
    days = pd.date_range("2020-06", periods=100, freq="W-SUN")
    frame = pd.DataFrame({"year": days.year, "week": days.strftime("%V"), "y": np.arange(100.0)})
    found = read(frame[:80])
    assert list(found.step) == list(found.target)


@pytest.mark.parametrize("order", [1, -1])
def test_a_fiscal_year_may_run_from_april_to_march(order):
    pairs = [(year, (number + 2) % 12 + 1) for year, number in periods(12)]
    found = read(table(pairs, {"fiscal_year": "{y}", "month": "{month:%b}"})[::order])
    assert list(found.target) == sorted(found.target)
    assert features(found) == {"month": [number for _, number in pairs]}


@pytest.mark.parametrize("within", ["quarter", "year"])
def test_a_period_may_be_numbered_within_another(within):
    frame = table(periods(52, years=3), {"fy": "{y}", "week": "{n}"})
    quarter, week = np.divmod(frame["week"].astype(int) - 1, 13)
    frame = frame.assign(qtr=quarter + 1, week=frame["week"] if within == "year" else week + 1)
    found = read(frame, time="fy,qtr,week")
    assert (list(found.step), found.interval.seasons) == (list(range(156)), (52,))


def test_weeks_are_the_time_though_the_table_has_their_months_too():
    days = pd.date_range("2021-01-07", periods=150, freq="W-THU")
    parts = {"year": days.year, "month": days.month, "week": days.strftime("%V")}
    assert list(read(pd.DataFrame({**parts, "y": 1.0})).step) == list(range(150))


def test_a_column_that_does_not_start_again_each_year_is_no_period_of_it():
    years = np.repeat(range(2001, 2011), 4)
    counted = pd.DataFrame({"year": years, "period": range(1, 41), "y": 1.0})
    assert read(counted).facts["time"] == ["period"]
    with pytest.raises(InputError, match="Name it alone"):
        read(counted, time="year,period")
    yearly = pd.DataFrame({"year": range(2001, 2021), "half": [2, 1] * 10, "y": 1.0})
    assert read(yearly).facts["time"] == ["year"]


def test_months_that_stand_for_quarters_are_three_apart():
    found = read(table([(y, 3 * n) for y, n in periods(4)], {"quarter": "{y}-{n:02}"}))
    assert (found.facts["step"], found.facts["missing_steps"]) == ("3 months", 0)
    assert found.facts["first"] == "2011-03-01T00:00:00"


@pytest.mark.parametrize("pattern", ["{y}{n:03}", "{y}-{n:03}"])
def test_days_may_be_numbered_within_their_year(pattern):
    days = [date(2019, 6, 1) + timedelta(n) for n in range(700)]
    pairs = [(day.year, day.timetuple().tm_yday) for day in days]
    assert list(read(table(pairs, {"day": pattern})).time.astype("M8[D]")) == days


@pytest.mark.parametrize("pattern", ["FY{y}", "{y}-{next:02}", "{y}/{next:02}"])
def test_years_may_be_labels(pattern):
    facts = read(table(periods(1, 1995, 20), {"year": pattern})).facts
    assert (facts["step"], facts["first"][:4], facts["missing_steps"]) == ("1 year", "1995", 0)


def test_the_values_count_for_more_than_the_name():
    assert read(table(periods(13), {"year": "{y}", "month": "{n}"})).interval.seasons == (13,)
    assert read(table(periods(52), {"year": "{y}", "quarter": "{n}"})).interval.seasons == (52,)


@pytest.mark.parametrize(("last", "name"), [(4, "month"), (10, "period")])
def test_years_that_always_end_early_are_asked_about(last, name):
    frame = table(periods(last), {"year": "{y}", name: "{n}"})
    with pytest.raises(InputError, match=f"--periods-per-year {last} .* --periods-per-year 12"):
        read(frame)
    assert read(frame, periods_per_year=last).facts["missing_steps"] == 0
    assert read(frame, periods_per_year=12).facts["missing_steps"] == 5 * (12 - last)


@pytest.mark.parametrize(
    ("spelling", "typo"),
    [
        ({"date": "{y}-{n:02}"}, "2012-13"),
        ({"date": "{y}{n:02}"}, "201231"),
        ({"period": "{n}", "year": "{y}"}, "13"),
        ({"period": "{n}", "year": "{y}"}, "x"),
        ({"period": "FY{y} M{n}"}, "FY2012 Q1"),
    ],
)
def test_one_mistyped_period_is_named_and_changes_no_calendar(spelling, typo):
    frame = table(periods(12), spelling)
    frame.iloc[20, 0] = typo
    with pytest.raises(InputError, match=f'Row 21 has "{typo}".*Correct row 21'):
        read(frame)


@pytest.mark.parametrize("numbers", [range(1, 300), range(19901, 19999), range(100, 9000, 100)])
def test_plain_numbers_stay_steps(numbers):
    found = read(pd.DataFrame({"step": numbers, "y": 1.0}))
    assert (found.interval.unit, list(found.step)) == ("step", list(range(len(numbers))))


@pytest.mark.parametrize("pattern", ["d_{}", "Week {}", "P{:03}"])
def test_labels_with_a_number_are_in_its_order(pattern):
    frame = pd.DataFrame({"ds": [pattern.format(n) for n in range(1, 121)], "y": np.arange(120.0)})
    found = read(frame.sort_values("ds"), periods_per_year=12)
    assert list(found.step) == list(found.target)
    assert (found.time, found.interval.seasons) == (None, (12,))


def test_other_labels_take_the_order_of_the_rows_when_the_user_says_so():
    terms = [
        f"{term} {year}" for year in range(2010, 2020) for term in ("Spring", "Summer", "Fall")
    ]
    frame = pd.DataFrame(
        {"ds": terms * 2, "y": np.arange(60.0), "unique_id": np.repeat([1, 2], 30)}
    )
    with pytest.raises(InputError, match="--ordered-labels"):
        read(frame)
    assert list(read(frame, ordered_labels=True).step) == [*range(30)] * 2
    with pytest.raises(InputError, match="sort all the rows by time"):
        read(frame.iloc[[*range(30), *range(59, 29, -1)]], ordered_labels=True)


def test_periods_may_have_a_footer_or_run_across_the_top(tmp_path):
    frame = table(periods(4), {"quarter": "FY{y} Q{n}"})
    down = saved(tmp_path, frame.to_csv(index=False) + "Total,288\n")
    across = saved(tmp_path, frame.set_index("quarter").T.to_csv(index_label="line"), "wide.csv")
    for found in (read(down), read(across)):
        assert (list(found.target), found.interval.seasons) == (list(frame["sales"]), (4,))


HOURS = pd.date_range("2023-10-20", periods=1200, freq="h", tz="America/New_York")


@pytest.mark.parametrize("unit", ["s", "ms"])
def test_unix_times_are_instants_in_utc(unit):
    frame = pd.DataFrame({"timestamp": HOURS.as_unit(unit).asi8, "y": 1.0})
    found = read(frame, timezone="America/New_York")
    np.testing.assert_array_equal(found.time, HOURS.tz_localize(None))
    assert list(found.step) == list(range(1200))


@pytest.mark.parametrize("rows", [500, 1200])
def test_an_hour_that_comes_twice_is_averaged_and_the_zone_is_suggested(rows):
    frame = pd.DataFrame({"ds": HOURS.tz_localize(None), "y": np.arange(1200.0)})[:rows]
    found = read(frame)
    assert list(found.target[found.time == np.datetime64("2023-11-05T01")]) == [385.5]
    assert all("--timezone" in note for note in found.notes if "repeat a time" in note)
    assert any("--timezone" in note for note in found.notes)
    assert not any("--timezone" in note for note in read(frame.iloc[[*range(99), 12]]).notes)
