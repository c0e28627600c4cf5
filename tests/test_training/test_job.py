import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import Ridge

from rashomon_lab.ingest.clean.panel import read_panel
from rashomon_lab.ingest.design.build import build_design
from rashomon_lab.ingest.design.window import Rows
from rashomon_lab.settings import Settings
from rashomon_lab.training.job import Job, run_job
from rashomon_lab.training.scores import near_best
from tests.product import sales

SETTINGS = Settings(target="sales", id=("shop",), known=("price", "promo"), lags=2, explain_rows=60)


@pytest.fixture(scope="module")
def window():
    panel = pd.concat([sales(200, shop).assign(shop=f"s{shop}") for shop in range(5)])
    return build_design(read_panel(panel, SETTINGS), SETTINGS).window(1)


def fit(window, engine="quick", seed=0, cores=1, models=None):
    job = Job(engine, seed, window, SETTINGS, models or {}, 0.3, {"data_hash": "x"}, cores)
    return {name: table.to_pandas() for name, table in run_job(job).items()}


def test_a_seed_gives_the_same_bits_on_any_cores_and_another_seed_other_models(window):
    one, two, other = fit(window), fit(window, cores=2), fit(window, seed=1)
    assert one["models"]["failure"].isna().all()
    assert one["models"]["family"].nunique() >= 5
    assert one["explanations"]["is_exact"].all()
    for table in ("models", "predictions", "shap_values"):
        pd.testing.assert_frame_equal(one[table], two[table], check_exact=True)
    repeated = one["models"]["prediction_hash"].isin(other["models"]["prediction_hash"])
    assert set(one["models"]["family"][repeated]) == {"Linear"}


class CannotPredict(DummyRegressor):
    def predict(self, X):
        return np.full(len(X), np.nan)


def test_a_failing_model_is_a_row_and_a_far_off_own_model_is_still_explained(window):
    models = {
        "good": HistGradientBoostingRegressor(max_iter=20),
        "poor": DummyRegressor(strategy="constant", constant=1e3),
        "unfit": DummyRegressor(strategy="constant"),
        "nan": CannotPredict(),
    }
    tables = fit(window, "own", models=models)
    failures = tables["models"].set_index("model")["failure"]
    assert set(failures.dropna().index) == {"unfit", "nan"}
    assert "not finite" in failures["nan"]
    refits = set(tables["models"].dropna(subset="left_out")["model"])
    assert set(tables["explanations"]["model"]) - refits == {"good", "poor"}


def test_a_model_on_the_boundary_or_near_the_best_by_another_metric_is_explained():
    y = np.tile([1.0, 2, 3, 4], 5)
    rows = Rows(y[:, None], y, np.arange(20) // 4, {})
    swapped = np.tile([4.0, 3, 2, 1], 5)
    errors = {
        "best": 3.0 * np.tile([1, 1, -1, -1], 5),
        "boundary": 3.6 * np.tile([1, 1, -1, -1], 5),
    }
    forecasts = {name: y + error for name, error in errors.items()}
    forecasts |= {"ranks well": y + 90, "far": y + errors["best"] * 1.21, "constant": 0 * y + 50}
    forecasts["upside down"] = 50 + swapped
    assert near_best(rows, forecasts, 0.2) == {"best", "boundary", "ranks well"}


@pytest.mark.parametrize(("form", "offset"), [("relative", 1e3), ("relative", 1e9), ("level", 1e9)])
def test_every_method_adds_up_to_the_forecast_of_the_label(form, offset):
    frame = sales(400)
    frame["sales"] = (
        offset + (frame["sales"] - 50).cumsum() if form == "relative" else offset + frame["sales"]
    )
    methods = ("interventional", "path_dependent", "saabas")
    choices = {"id": (), "form": form, "method": methods, "max_models": 8, "explain_rows": 5}
    settings = SETTINGS.model_copy(update=choices | {"lags": (1,)})
    window = build_design(read_panel(frame, settings), settings).window(0)
    own = {"ridge": Ridge(), "counts": HistGradientBoostingRegressor(loss="poisson", max_iter=2)}
    job = Job("quick", 0, window, settings, own, 9, {"data_hash": "x"}, 1)
    tables = {name: table.to_pandas() for name, table in run_job(job).items()}
    assert tables["models"]["failure"].isna().all()
    done = tables["explanations"].query("status == 'done'")
    assert set(done["method"]) == set(methods)
    assert "failed" not in set(tables["explanations"]["status"])
    assert done["additivity_error"].max() < 1e-4
    forecasts = tables["predictions"].query("period == 'test'")
    naive = np.abs(window.test.naive["last"] - window.test.y).mean()
    for name in ("ridge", "lightgbm", "xgboost"):
        forecast = forecasts["prediction"][forecasts["model"] == name]
        assert np.abs(forecast - window.test.y).mean() < naive


def test_an_own_model_keeps_a_name_that_the_search_uses_too(window):
    families = (
        fit(window, models={"lightgbm": DummyRegressor()})["models"].set_index("model").family
    )
    assert (families["lightgbm"], families["lightgbm_2"]) == ("Dummy", "LightGBM")
