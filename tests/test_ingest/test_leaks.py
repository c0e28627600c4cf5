"""Nothing that a model learns from comes from its future, or from the label that it forecasts."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesRegressor

from rashomon_lab.ingest.design.build import build_design
from rashomon_lab.ingest.errors import InputError
from tests.test_ingest.samples import design, panel, ragged, read, rows_tested, series

SHAPES = [
    {},
    {"known": "sky,price", "horizon": 3},
    {"known": "clerk", "difference": True, "rolling": "3,14"},
    {"features_as_is": True, "gap": 2},
    {"known": "clerk", "gap": 1},
    {"known": "sky", "scale": False},
    {"known": "clerk", "form": "relative", "holidays": "US"},
    {"form": "level", "features": "basic"},
]


def assert_same_training(one, other):
    assert (one.features, one.head_end) == (other.features, other.head_end)
    np.testing.assert_array_equal(one.train.X, other.train.X)
    np.testing.assert_array_equal(one.train.y, other.train.y)
    np.testing.assert_array_equal(one.background_X, other.background_X)


@pytest.mark.parametrize(("seed", "options"), list(enumerate(SHAPES)))
def test_no_value_after_the_training_period_changes_what_models_learn_from(seed, options):
    frame, random = ragged(seed), np.random.default_rng(seed)
    made = design(frame, target="y", **options)
    for index, split in enumerate(made.splits):
        changed, later = frame.copy(), frame["ds"] > split.cutoffs["train_end"]
        changed.loc[later, ["y", "price", "size"]] = random.normal(0, 1e4, (later.sum(), 3))
        for name in ("sky", "clerk", "town"):
            changed.loc[later, name] = random.choice(["a", "c1", "sun", "t1"], later.sum())
        after = design(changed, target="y", **options)
        assert_same_training(after.window(index), made.window(index))
        assert after.splits[index].key != split.key


@pytest.mark.parametrize(("seed", "options"), list(enumerate(SHAPES)))
def test_no_feature_of_a_row_depends_on_its_own_label(seed, options):
    """Unscaled, since a series' mean and deviation hold every training label by design."""
    frame, options = ragged(seed), options | {"target": "y", "scale": False}
    made = design(frame, **options)
    window, train = made.window(1), made.splits[1].train
    for row in (40, 200, window.head_end - 1, window.tail_start + 5):
        changed = frame.copy()
        changed.loc[frame.index[train[row]], "y"] += 300
        after = design(changed, **options).window(1)
        assert after.train.y[row] == pytest.approx(window.train.y[row] + 300)
        np.testing.assert_array_equal(after.train.X[row], window.train.X[row])


def test_no_label_of_the_tail_reaches_the_features_of_the_head():
    frame = series(600)
    made = design(frame, known="sky")
    before = made.window(0)
    frame.loc[made.splits[0].train[before.tail_start :], "y"] += 900 * (frame["sky"] == "sun")
    after = design(frame, known="sky").window(0)
    np.testing.assert_array_equal(after.train.X[: after.head_end], before.train.X[: after.head_end])
    sky = after.features.index("sky")
    assert (after.test.X[:, sky] != before.test.X[:, sky]).all()


def test_a_column_that_looked_static_is_not_read_after_the_origin():
    frame = panel().assign(size=lambda rows: rows["unique_id"].str[-1].astype(float))
    frame.loc[190:199, "size"] = 9.0
    window = design(frame, target="y").window(2)
    is_nine = window.test.X[:, window.features.index("size")] == 9
    assert rows_tested(window)["time"][is_nine].min() == frame["ds"][191]


def test_noise_text_tells_a_forest_nothing_and_real_text_does():
    random = np.random.default_rng(0)
    clerk, shop = random.integers(200, size=(2, 1500))
    frame = series(1500)[["ds", "price"]].assign(clerk=[f"c{n}" for n in clerk])
    frame["shop"], frame["copy"] = [f"s{n}" for n in shop], [f"{999 - n}x" for n in shop]
    effect = 3 * random.normal(size=200)[shop]
    frame["y"] = effect + random.normal(size=1500)
    window = design(frame, target="y", features_as_is=True).window(2)
    train, test = (pd.DataFrame(p.X, columns=window.features) for p in (window.train, window.test))
    assert train["shop"].equals(train["copy"])

    def memorised(column):
        forest = ExtraTreesRegressor(20, min_samples_leaf=10, random_state=0)
        return forest.fit(train[[column]], window.train.y).score(train[[column]], window.train.y)

    assert memorised("clerk") < memorised("price") + 0.02
    assert np.corrcoef(test["shop"], effect[-len(test) :])[0, 1] > 0.9
    levels = frame["shop"][window.background].tolist() + frame["shop"][-len(test) :].tolist()
    codes = [*window.background_X[:, window.features.index("shop")], *test["shop"]]
    assert pd.Series(codes).groupby(levels).nunique().max() == 1


def test_a_large_offset_costs_no_precision_and_is_shown_as_it_was():
    frame = series().drop(columns="sky")
    frame["price"] += 1e8
    made = design(frame, known="price")
    window = made.window(2)
    truth = frame["price"][-len(window.test.y) :].to_numpy()
    seen = window.test.X[:, window.features.index("price")]
    np.testing.assert_allclose(seen - seen[0], truth - truth[0], atol=1e-5)
    shown = window.tables["feature_values"].query("feature == 'price'")["value"]
    np.testing.assert_allclose(shown, truth, rtol=0, atol=1e-5)
    assert made.revision_matters


def staggered(time):
    parts = [series(200, seed=n).assign(ds=time(n), unique_id=n) for n in range(24)]
    return pd.concat(parts).drop(columns="sky")


@pytest.mark.parametrize(
    "time",
    [
        lambda n: pd.date_range("2022", periods=200) + pd.Timedelta(days=12 * n),
        lambda n: np.arange(200) + 12 * n,
    ],
)
def test_series_that_come_and_go_are_cut_at_the_same_times(time):
    made = design(staggered(time))
    for split in made.splits:
        assert made.panel.step[split.train].max() < made.panel.step[split.val].min()
        assert len(set(made.panel.series[split.test])) >= 5
    assert made.revision_matters
    assert not design(panel().drop(columns="sky")).revision_matters


def test_steps_that_all_count_from_one_are_aligned_on_their_ends():
    parts = [series(60 * n, seed=n).assign(ds=range(60 * n), unique_id=n) for n in range(1, 7)]
    assert len(set(design(pd.concat(parts), test_size=5).splits[2].test)) == 6 * 5


@pytest.mark.parametrize("is_dated", [True, False])
def test_later_rows_leave_the_stored_windows_as_they_are(is_dated):
    """The later rows bring a new level, a new series, and enough days for `month`."""
    frame = panel(rows=720)
    frame.loc[frame["ds"] > "2024-12-01", "sky"] = "a new level"
    frame = pd.concat([frame, series(25, start="2024-11-25").assign(unique_id="a")])
    is_old = frame["ds"] < frame["ds"].max() - pd.Timedelta(days=29)
    if not is_dated:
        frame["ds"] = 5 + 10 * (frame["ds"] - frame["ds"].min()).dt.days
    old = design(frame[is_old], known="sky")
    cutoffs = json.loads(json.dumps([split.cutoffs for split in old.splits]))
    assert cutoffs[2]["test_end"] == ("2024-11-20T00:00:00" if is_dated else 6895)
    new = build_design(read(frame, known="sky"), old.options, cutoffs)
    assert [split.key for split in new.splits] == [split.key for split in old.splits]
    assert len({split.key for split in new.splits}) == 3
    assert new.data_hash != old.data_hash
    for before, after in ((old.window(n), new.window(n)) for n in range(3)):
        assert_same_training(before, after)
        np.testing.assert_array_equal(before.test.X, after.test.X)
        for name, table in before.tables.items():
            pd.testing.assert_frame_equal(table, after.tables[name])
    with pytest.raises(InputError, match="Give the table that this window was made from"):
        build_design(read(frame[frame["ds"] < frame["ds"].median()]), old.options, cutoffs)


def test_a_cut_off_in_the_hour_that_the_clock_repeats_names_the_right_one():
    frame = series(200, "h").assign(
        ds=pd.date_range(end="2023-10-29 01:00Z", periods=200, freq="h")
    )
    made = design(frame, timezone="Europe/Paris")
    assert made.splits[2].cutoffs["test_end"] == "2023-10-29T02:00:00 again"
    assert made.splits[2].test[-1] == 199
