import numpy as np
import pandas as pd
import pytest

from rashomon_lab.ingest.errors import InputError
from tests.test_ingest.samples import design, features_of, panel, rows_tested, series

SETTINGS = [
    {},
    {"horizon": 3, "rolling": "3,14"},
    {"gap": 5, "scale": False},
    {"difference": True, "horizon": 2},
]


def with_gaps():
    return panel().sample(frac=0.9, random_state=0)


def mae(forecast, rows):
    return np.abs(forecast - rows.y).mean()


@pytest.mark.parametrize("period", ["val", "test"])
@pytest.mark.parametrize("options", SETTINGS)
def test_no_value_after_the_origin_changes_a_feature_or_naive_forecast(options, period):
    frame = with_gaps()
    made = design(frame, **options)
    before = made.window(1)
    origin = before.tables["windows"][f"{period}_start"][0] - pd.Timedelta(days=made.label_span)
    later = frame["ds"] > origin
    frame.loc[later, ["y", "price"]] = frame.loc[later, ["y", "price"]] * -3 + 1
    frame.loc[later, "sky"] = "fog"
    after = design(frame, **options).window(1)

    np.testing.assert_array_equal(after.train.X, before.train.X)
    np.testing.assert_array_equal(after.train.y, before.train.y)
    old, new = getattr(before, period), getattr(after, period)
    first = old.step == old.step[0]
    np.testing.assert_array_equal(new.X[first], old.X[first])
    for name in ("last", "seasonal", "median"):
        np.testing.assert_array_equal(new.naive[name][first], old.naive[name][first])
    assert (new.y != old.y).all()


@pytest.mark.parametrize("options", [*SETTINGS, {"features_as_is": True, "gap": 21}])
def test_no_label_lies_past_the_first_origin_of_the_next_period(options):
    made = design(with_gaps(), **options)
    span = options.get("horizon", 1) + options.get("gap", 0)
    for window in map(made.window, range(3)):
        train = window.train.step
        assert train.max() <= window.val.step.min() - span
        assert window.val.step.max() <= window.test.step.min() - span
        assert train[: window.head_end].max() <= train[window.tail_start :].min() - span


def test_windows_have_the_sizes_asked_for_and_end_with_the_data():
    made = design(series(), windows=2, val_size=20, test_size=30)
    table = pd.concat([made.window(n).tables["windows"] for n in range(2)])
    assert table[["n_train", "n_val", "n_test"]].to_numpy().tolist() == [
        [119, 20, 30],
        [149, 20, 30],
    ]
    assert table["test_end"].iloc[-1] == pd.Timestamp("2023-07-19")


def test_features_equal_a_look_up_by_series_and_date():
    frame = with_gaps()
    made = design(frame, horizon=2, rolling=4, scale=False, known="price")
    known = frame.set_index(["unique_id", "ds"])
    rows = features_of(made.window(2))
    for row in rows.itertuples():
        past = [known["y"].get((row.series, row.time - pd.Timedelta(days=n))) for n in range(30)]
        past = pd.Series(past, dtype=float)
        found = [row.actual, row.target_lag1, row.target_lag6, row.target_mean4, row.naive_last]
        expected = [past[0], past[2], past[7], past[2:6].mean(), past[2:].dropna().iloc[0]]
        np.testing.assert_allclose(found, expected, rtol=1e-6)
        assert row.price == np.float32(known["price"][row.series, row.time])
        assert row.day_of_week == row.time.weekday()
    assert rows["target_lag1"].isna().any()


def test_a_missing_target_is_never_a_label():
    frame = series()
    frame.loc[190, "y"] = np.nan
    assert frame["ds"][190] not in set(rows_tested(design(frame).window(2))["time"])


@pytest.mark.parametrize("difference", [False, True])
def test_naive_forecasts_are_in_the_units_of_the_label(difference):
    frame = panel()
    week = frame["ds"].dt.dayofweek.map(dict(enumerate([3, 9, 4, 1, 7, 5, 2])))
    frame["y"] = week * frame["unique_id"].map({"s000": 1, "s001": 50, "s002": 900})
    test = design(frame, horizon=3, difference=difference).window(0).test
    np.testing.assert_allclose(test.naive["seasonal"], test.y, atol=1e-12)
    assert mae(test.naive["last"], test) > 0.5


def test_differencing_noise_does_not_make_the_baseline_easy_to_beat():
    plain, changes = (design(series(900), difference=d).window(2).test for d in (False, True))
    assert (changes.naive["last"] == 0).all()
    assert mae(changes.naive["median"], changes) == pytest.approx(mae(plain.naive["median"], plain))


def test_the_size_of_a_series_changes_nothing_that_models_see():
    frame = panel()
    before = design(frame).window(0)
    frame.loc[frame["unique_id"] == "s001", "y"] *= 1000
    after = design(frame).window(0)
    np.testing.assert_allclose(after.train.X, before.train.X, atol=1e-5)
    np.testing.assert_allclose(after.test.y, before.test.y, atol=1e-9)


def test_a_series_launched_at_the_end_of_training_does_not_decide_the_score():
    frame = panel(5)
    frame.loc[:98, "y"] = 0.0
    frame.loc[99, "y"] = 0.01
    frame.loc[100:124, "y"] = 0.0
    rows = rows_tested(design(frame).window(0))
    errors = (rows["actual"] - rows["naive_last"]).abs().groupby(rows["series"]).sum()
    assert errors["s000"] < 0.3 * errors.sum()


def test_series_that_are_too_short_are_counted_and_named():
    late = series(4, start="2023-07-16").assign(unique_id="new")
    notes = design(pd.concat([panel(), late])).notes
    assert any(note.startswith("Left 1 series out of all") and '"new"' in note for note in notes)


def test_series_that_share_no_calendar_are_aligned_on_their_ends_only_on_request():
    parts = [series(90 + n, "MS", n, f"{1950 + 9 * n}").assign(unique_id=n) for n in range(6)]
    with pytest.raises(InputError, match="--align end"):
        design(pd.concat(parts))
    window = design(pd.concat(parts), test_size=10, align="end").window(2)
    ends = rows_tested(window).groupby("series")["time"].max()
    assert list(ends) == [part["ds"].max() for part in parts]
    assert window.tables["windows"]["test_end"].isna().all()


def test_series_that_start_late_or_end_early_keep_their_calendar():
    frame = panel(5).drop([*range(150, 200), *range(200, 240), *range(520, 600)])
    rows = rows_tested(design(frame).window(0))
    assert (rows.groupby("step")["time"].nunique() == 1).all()


def test_text_is_coded_by_its_training_labels_and_keeps_its_name():
    frame = series(400)
    frame["y"] += 5000 * (frame["sky"] == "sun")
    frame.loc[399, "sky"] = "unseen"
    window = design(frame, known="sky").window(2)
    values = window.tables["feature_values"].query("feature == 'sky'")
    assert list(values["label"]) == list(frame["sky"][-len(values) :])
    codes = values.groupby("label")["value"].first()
    assert codes.idxmax() == "sun"
    assert codes["unseen"] == pytest.approx(window.train.y.mean())


def test_a_finished_table_is_taken_as_it_is():
    frame = panel().drop(columns="sky")
    window = design(frame, features_as_is=True, gap=4).window(0)
    frame["known"] = frame.groupby("unique_id")["y"].shift(5)
    rows = rows_tested(window).merge(
        frame, left_on=["series", "time"], right_on=["unique_id", "ds"]
    )
    assert window.features == ("price",)
    np.testing.assert_array_equal(window.test.X[:, 0], rows["price"].astype("float32"))
    np.testing.assert_array_equal(rows[["actual", "naive_last"]], rows[["y", "known"]])


def test_names_stay_unique_and_groups_change_only_the_features_table():
    frame = series().assign(target=series(seed=1)["price"], day_of_week=series(seed=2)["price"])
    plain = design(frame, target="y", known="day_of_week")
    grouped = design(frame, target="y", known="day_of_week", group="outside=price,sky_lag1")
    assert plain.features["feature"].is_unique
    assert plain.features.groupby("feature_group")["kind"].nunique().max() == 1
    outside = grouped.features.query("feature_group == 'outside'")
    assert list(outside["feature"]) == ["price_lag1", "sky_lag1"]
    assert (grouped.data_hash, grouped.notes) == (plain.data_hash, plain.notes)
    np.testing.assert_array_equal(grouped.window(0).test.X, plain.window(0).test.X)


def test_explained_rows_cover_the_period_and_every_hour():
    made = design(series(9600, "h"), test_size=2400, val_size=24, explain_rows=100)
    window = made.window(0)
    assert list(window.explained // 24) == list(range(100))
    assert len(set(window.explained % 24)) > 20
    np.testing.assert_array_equal(made.window(0).background, window.background)


def test_the_hash_follows_the_values_and_not_their_order():
    frame = panel()
    assert design(frame[::-1]).data_hash == design(frame).data_hash
    assert design(frame.replace("sun", "sol")).data_hash != design(frame).data_hash


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (series(20), {}, "Too few rows"),
        (series(), {"test_size": 70}, "Too few rows"),
        (series(), {"horizon": 10**30}, "past all of the data"),
        (series(), {"lags": 10**9}, "limit of 2,000"),
        (series().assign(y=5.0), {}, "nothing to learn"),
        (series()[["ds", "y"]], {"features_as_is": True}, "No column is left"),
        (series(), {"group": "a=wind"}, 'no feature or variable "wind"'),
    ],
)
def test_a_study_that_cannot_be_made_says_why(frame, options, message):
    with pytest.raises(InputError, match=message):
        design(frame, **options)
