"""The level and relative forms, the default features, and public holidays."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from rashomon_lab.ingest.datasets.benchmarks import THESIS
from rashomon_lab.ingest.design.options import overridden
from rashomon_lab.ingest.errors import InputError
from tests.test_ingest.samples import design, features_of, panel, series


def wandering(frame):
    return frame.assign(y=2000 + (frame["y"] - 2000).cumsum())


def test_relative_features_equal_a_look_up_by_series_and_date():
    frame = wandering(panel(2, 300)).sample(frac=0.9, random_state=0)
    made = design(frame, horizon=2, scale=False)
    window, known = made.window(2), frame.set_index(["unique_id", "ds"])["y"].sort_index()
    rows = features_of(window)
    assert made.form == "relative"
    for row in rows.itertuples():
        days = row.time - pd.to_timedelta(np.arange(300), "D")
        past = known[row.series].reindex(days).reset_index(drop=True)
        latest = past[2:].dropna().iloc[0]
        expected = {
            "target_lag1": latest,
            "target_lag3": past[4] - latest,
            "target_lag7": past[8] - latest,
            "target_mean28": past[2:30].mean() - latest,
            "target_season_mean7": past[[7, 14, 21, 28]].mean() - latest,
            "target_change7": past[7] - past[9],
            "target_level": past[2:].mean(),
        }
        found = [getattr(row, name) for name in expected]
        np.testing.assert_allclose(found, list(expected.values()), rtol=1e-6, atol=1e-6)
    np.testing.assert_allclose(window.baseline.of(window.test.X), window.test.naive["last"], 1e-6)


def test_the_form_changes_no_label_and_no_naive_forecast():
    level, relative = (design(panel(), form=form).window(1).test for form in ("level", "relative"))
    np.testing.assert_array_equal(level.y, relative.y)
    np.testing.assert_equal(level.naive, relative.naive)


def test_auto_is_relative_only_where_the_past_itself_carries_over():
    noise = series(900).drop(columns="sky")
    price = lfilter([1], [1, -0.97], noise["price"])
    driven = noise.assign(price=price, y=noise["y"] + 300 * price)
    assert driven["y"].autocorr() > 0.8
    assert design(noise).form == design(panel(30, 60)).form == "level"
    assert design(driven, known="price").form == "level"
    assert design(wandering(noise)).form == "relative"
    assert any("relative form" in note for note in design(wandering(noise)).notes)
    for options in ({"difference": True}, {"lags": "2,7"}, {"features_as_is": True}):
        assert design(wandering(noise), **options).form == "level"


@pytest.mark.parametrize("seed", range(3))
def test_the_lagged_parts_of_a_total_do_not_hide_that_it_carries_over(seed):
    parts = {f"part{n}": wandering(series(900, seed=10 * seed + n))["y"] for n in range(4)}
    frame = series(900)[["ds"]].assign(y=sum(parts.values()), **parts)
    assert design(frame, target="y").form == "relative"


def test_basic_features_and_given_lags_add_nothing_else():
    lags = [f"target_lag{n}" for n in range(1, 8)]
    rest = ["price_lag1", "sky_lag1", "day_of_week", "day_of_month"]
    assert list(design(panel(), features="basic").features["feature"]) == [*lags, *rest]
    assert list(design(panel(), lags=2).features["feature"]) == [*lags[:2], *rest]


def test_each_feature_names_its_variable_and_is_described():
    made = design(wandering(series(1200, "h")).rename(columns={"y": "sales"}), target="sales")
    table = made.features.set_index("feature")[["variable", "description"]].apply(tuple, axis=1)
    assert table["target_lag1"] == ("target", "the latest sales")
    assert table["target_lag168"] == ("target", "sales a week earlier (against the latest)")
    assert table["price_lag1"] == ("price", "the latest price")
    assert table["day_of_week"] == ("calendar", "the day of the week")
    assert table.is_unique


@pytest.mark.parametrize(
    ("freq", "rows", "on", "after"),
    [
        ("D", 400, "2023-12-25", "2023-12-26"),
        ("12h", 800, "2023-12-25 12:00", "2023-12-26"),
        ("W-SAT", 60, "2023-12-23", "2023-12-30"),
    ],
)
def test_christmas_is_a_holiday_at_any_step(freq, rows, on, after):
    window = design(series(rows, freq), holidays="us", windows=1).window(0)
    found = features_of(window).set_index("time")
    assert (found["public_holiday"][on], found["after_holiday"][[after]].item()) == (1, 1)
    assert found["public_holiday"]["2023-12-01":"2023-12-20"].eq(0).all()


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (series(), {"holidays": "XX"}, "ISO code"),
        (series(), {"holidays": "DE-XX"}, "regions of DE are BB"),
        (series().assign(ds=range(200)), {"holidays": "US"}, "needs dates"),
        (series(), {"form": "relative", "difference": True}, "both subtract"),
        (series(), {"form": "relative", "features_as_is": True}, "--lags 1"),
    ],
)
def test_options_that_cannot_work_say_why(frame, options, message):
    with pytest.raises(InputError, match=message):
        design(frame, **options)


def test_a_benchmark_keeps_the_thesis_features_unless_given_another_form():
    assert overridden(THESIS, {"form": "level"}) == THESIS
    assert overridden(THESIS, {"form": "auto"}) == {"form": "auto", "horizon": 2}
    assert overridden(THESIS, {"form": "auto", "lags": 3})["lags"] == 3
