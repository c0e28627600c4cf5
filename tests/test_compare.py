"""Models that come fitted, and imports, that are added to window by window."""

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMRegressor
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import rashomon_lab
from rashomon_lab import InputError
from rashomon_lab.ingest.imports.shap_tables import read_import
from rashomon_lab.ingest.imports.stored import Stored
from rashomon_lab.study import store

MONTHS = ["2024-01", "2024-02", "2024-03", "2024-04"]


def rows(seed, count=1500):
    """In March alone there is a fair. In April promotion takes over from price."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(count, 2)), columns=["price", "promo"])
    X["shop"] = pd.Categorical(rng.choice(["a", "b"], count))
    X["fair"] = (rng.random(count) < {0: 0, 1: 0, 2: 0.5, 3: 0}.get(seed, 0.1)) * 1.0
    price, promo = (-2, 5) if seed % 10 == 3 else (-5, 2)
    y = price * X.price + promo * X.promo + 15 * X.fair + (X.shop == "a") + rng.normal(size=count)
    return X, y.rename("sales")


def fitted(month):
    X, y = rows(10 + month)
    encoded = make_column_transformer((OneHotEncoder(), ["shop"]), remainder="passthrough")
    return {
        "trees": LGBMRegressor(n_estimators=60, num_leaves=8, verbose=-1).fit(X, y),
        "linear": make_pipeline(encoded, LinearRegression()).fit(X, y),
        "no shop": LinearRegression().fit(X[["fair", "promo", "price"]], y),
    }


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    out = tmp_path_factory.mktemp("compare")

    def add(months):
        models = {MONTHS[n]: fitted(n) for n in months}
        X, y = ({MONTHS[n]: rows(n)[part] for n in months} for part in (0, 1))
        return rashomon_lab.compare(models, X, y, by="shop", eps=1, append=True, out=out)

    with pytest.MonkeyPatch.context() as patch:  # One build of the marts does for all three.
        patch.setattr(store, "publish", lambda _: None)
        model, X, y = classifier()
        rashomon_lab.compare({"logistic": model}, X, y, study="classes", out=out)
        add([0, 1])
    return add([1, 2, 3])


def classifier():
    X, y = rows(0)
    X, y = X[["price", "promo"]], np.where(y + np.sin(np.arange(len(y))) * 9 > 4, "up", "down")
    return LogisticRegression().fit(X[:1000], y[:1000]), X[1000:], y[1000:]


def test_a_classifier_is_scored_by_log_loss_and_explained_in_log_odds(lab):
    model, X, y = classifier()
    [(val, test, skill)] = lab.sql(
        "select val_log_loss, test_log_loss, skill from marts.model_scores where study = 'classes'"
    ).to_numpy()
    assert (val + test) / 2 == pytest.approx(log_loss(y, model.predict_proba(X)))
    assert skill > 0.1
    slopes = lab.sql(
        """select feature, regr_slope(value, feature_value) as slope from marts.attributions
        where study = 'classes' group by all order by all"""
    )
    assert list(slopes.slope) == pytest.approx(model.coef_[0])


def test_each_window_is_stored_once_and_every_model_is_exact(lab):
    windows = lab.sql("from marts.windows where study = 'fitted' order by window_id")
    assert list(windows.label) == MONTHS
    found = lab.sql("select is_sound, is_exact from marts.explanations")
    assert (len(found), found.all(axis=None)) == (13, True)


def test_a_model_is_explained_as_it_is_on_its_own_columns(lab):
    found = lab.sql(
        """select feature, regr_slope(value, feature_value) as slope from marts.attributions
        where model = 'no shop' and window_id = 2 group by all"""
    )
    model = fitted(2)["no shop"]
    expected = dict(zip(model.feature_names_in_, model.coef_, strict=True)) | {"shop": 0}
    assert found.set_index("feature").slope.to_dict() == pytest.approx(expected)


def test_a_new_leader_moves_the_story_and_an_unusual_month_does_not(lab):
    shifts = lab.sql("from marts.story_shifts order by window_id")
    assert list(shifts.moved) == [False, False, True]
    assert shifts.is_same_rows.all()
    assert "2024-04: promo went from" in lab.check(steady=True).message


def test_an_unusual_month_is_blamed_on_the_period(lab):
    assert list(lab.verdict().main_source) == ["period"]


def test_claims_about_fitted_models_say_what_was_not_checked(lab):
    answer = lab.check(raises="shop=a", where="shop=a"), lab.check(lowers="price")
    assert [each.holds for each in answer] == [False, True]
    assert "never saw these rows" in answer[1].message


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda m, X, y: (m, X.drop(columns="price"), y), "lacks price"),
        (lambda m, X, y: (m, X, y[:-1]), "a label for each"),
        (lambda m, X, y: (m, X, y.astype(str) + "kg"), "finite numbers"),
        (lambda m, X, y: ({"new": LinearRegression()}, X, y), "Give a fitted model"),
        (
            lambda m, X, y: (m | {"c": LogisticRegression().fit(X[["price"]], y > 0)}, X, y),
            "all be",
        ),
        (lambda m, X, y: (list(m.values()), X, y), "models must be"),
    ],
)
def test_bad_input_is_refused_and_stores_nothing(out, change, said):
    with pytest.raises(InputError, match=said):
        rashomon_lab.compare(*change(fitted(0), *rows(0)), out=out)
    assert not (out / "warehouse.duckdb").exists()


def test_an_import_adds_later_windows_with_their_dates():
    scores = pd.DataFrame({"model": "m", "window": ["2024-03-01", "2024-02-01"], "val_mae": 1})
    values = scores.drop(columns="val_mae").assign(feature=["new", "old"], value=1, method="x")

    def added(*windows):
        return read_import(values, scores, "s", lambda _: Stored(list(windows), ["old"]))["s"]

    tables = added("2024-01-01", "2024-02-01")
    assert tables["windows"].to_pylist() == [
        {"window_id": 2, "label": "2024-03-01", "test_start": pd.Timestamp("2024-03-01")}
    ]
    assert tables["features"]["feature"].to_pylist() == ["old", "new"]
    assert added("2024-02-01", "2024-03-01") == {}
    with pytest.raises(InputError, match="adds only later ones"):
        added("2024-04-01")
