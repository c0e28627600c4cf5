"""Which fits a run reuses, which it trains again, and when it refuses."""

from dataclasses import replace

import pytest
from sklearn.dummy import DummyRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from rashomon_lab import InputError
from rashomon_lab.ingest.design.design import Design
from rashomon_lab.output import Output
from rashomon_lab.settings import Settings, parse
from rashomon_lab.study import identity, stages
from tests.product import finished_fits, sales
from tests.test_warehouse.small_study import rows

TINY = {"study": "s", "target": "sales", "known": "price", "lags": 1, "seeds": 1, "windows": 1}


def prepare(models=None, days=300, **settings):
    return stages.prepare(parse(Settings, TINY | settings), sales(400)[:days], models or {})


def train(out, models=None, **settings):
    with Output(out).exclusive():
        stages.train(prepare(models, **settings), Output(out))
    return finished_fits(out)


def test_two_spellings_of_a_list_are_one_setting():
    one, other = (prepare(known=k).plans for k in ("price,promo", ["promo", "price"]))
    assert one == other


@pytest.mark.parametrize(("name", "value"), [("difference", True), ("largest", 3)])
def test_a_setting_that_stored_fits_lack_was_off(name, value):
    [plan] = prepare().plans
    stored = replace(plan, settings={k: v for k, v in plan.settings.items() if k != name})
    assert identity.changes(stored, plan) == set()
    [change] = identity.changes(stored, prepare(**{name: value}).plans[0])
    assert change.startswith(f"--{name} was unset")


def test_replace_explains_a_wider_set_and_a_plain_rerun_trains_nothing(out):
    def explained():
        return rows(out / "warehouse.duckdb", "select count(*) from raw.explanations")[0][0]

    first = train(out, max_models=5, refits=0, eps=0.05)
    assert train(out, max_models=5, refits=0, eps=5) == first
    assert not train(out, max_models=5, refits=0, eps=5, replace=True).keys() & first.keys()
    [(settings,)] = rows(
        out / "warehouse.duckdb", "select settings ->> 'explained_eps' from raw.fits"
    )
    assert (float(settings), explained()) == (5, 5)


def test_a_model_whose_changes_could_go_unnoticed_is_fitted_again(out, tmp_path):
    def scaled(X):
        with open(factor) as file:  # noqa: PTH123
            return X * float(file.read())

    factor = str(tmp_path / "factor")
    (tmp_path / "factor").write_text("1")
    models = {"mine": make_pipeline(FunctionTransformer(scaled), DummyRegressor())}
    first = train(out, models, sampled_rows=2, seeds=2)
    second = train(out, models, sampled_rows=2)
    assert len(second) == 1
    assert not first.keys() & second.keys()
    assert rows(out / "warehouse.duckdb", "select count(*) from raw.fits") == [(1,)]


def test_other_windows_are_refused_until_replace_removes_the_old_ones(out):
    sizes = {
        "models": {"mine": DummyRegressor()},
        "test_size": 30,
        "val_size": 30,
        "sampled_rows": 2,
    }
    first = train(out, **sizes, windows=2)
    with pytest.raises(InputError, match="the data has changed"):
        train(out, **sizes, windows=2, days=315)
    moved = train(out, **sizes, windows=2, days=315, replace=True)
    assert len(moved) == 2
    assert not moved.keys() & first.keys()


def test_a_window_is_built_once(out, monkeypatch):
    built, build = [], Design.window
    monkeypatch.setattr(Design, "window", lambda self, n: built.append(n) or build(self, n))
    train(out, {"mine": DummyRegressor()}, windows=2, seeds=2, sampled_rows=2)
    assert built == [0, 1]
