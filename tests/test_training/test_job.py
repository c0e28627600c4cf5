import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import HistGradientBoostingRegressor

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
    assert one["models"]["family"].nunique() == 5
    assert one["explanations"]["is_exact"].all()
    for table in ("models", "predictions", "shap_values"):
        pd.testing.assert_frame_equal(one[table], two[table], check_exact=True)
    repeated = one["models"]["prediction_hash"] == other["models"]["prediction_hash"]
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
    assert set(tables["explanations"]["model"]) == {"good", "poor"}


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


def test_an_own_model_keeps_a_name_that_the_search_uses_too(window):
    families = (
        fit(window, models={"lightgbm": DummyRegressor()})["models"].set_index("model").family
    )
    assert (families["lightgbm"], families["lightgbm_2"]) == ("Dummy", "LightGBM")
