import math

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from rashomon_lab.warehouse.errors import RequestError
from rashomon_lab.warehouse.load import Study, choose, drop, load
from tests.test_warehouse.small_study import everything, rows, small_study, stored_values

FIRST = [("s", 0, "a", 1.0), ("s", 0, "b", 2.0)]
CHOICE = "select metric, eps from raw.studies order by study"
DEFAULTS = ("mae", [0.02, 0.05, 0.1, 0.2, 0.3])


def test_values_keep_their_keys_and_features_their_order(path):
    assert stored_values(path) == FIRST
    assert rows(path, "select feature_id, feature from raw.features") == [(0, "b"), (1, "a")]


def test_parquet_parts_load_from_a_folder_with_any_name(tmp_path):
    folder = tmp_path / "seed=7" / "it's [1]*"
    folder.mkdir(parents=True)
    files = {}
    for table, [frame] in small_study().tables.items():
        text = frame.select_dtypes(object).columns
        files[table] = [folder / f"{table}.parquet"]
        coded = frame.astype(dict.fromkeys(text, "category"))
        pq.write_table(pa.Table.from_pandas(coded), files[table][0])
    load(folder / "w.duckdb", [Study("s", files)])
    assert stored_values(folder / "w.duckdb") == FIRST


def test_a_new_fit_is_added_and_a_known_one_replaced(path):
    load(path, [small_study(seed=1, values=(3.0, 4.0))])
    load(path, [small_study(seed=1, values=(5.0, 6.0))])
    assert stored_values(path) == [*FIRST, ("s", 1, "a", 5.0), ("s", 1, "b", 6.0)]
    assert len(everything(path)["shap_values"]) == 4


def test_replacing_removes_the_old_fits_of_that_study_alone(path):
    load(path, [small_study("t")])
    load(path, [small_study("t", seed=1, replace=True)])
    assert stored_values(path) == [*FIRST, ("t", 1, "a", 1.0), ("t", 1, "b", 2.0)]


def test_dropping_a_study_leaves_no_row_of_it(path):
    before = everything(path)
    name = "x'); drop table raw.fits; -- {{ 1 }} ?"
    load(path, [small_study(name)])
    assert rows(path, "select max(study) from raw.models") == [(name,)]
    drop(path, name)
    assert everything(path) == before


def test_values_that_are_not_finite_become_null(path):
    load(path, [small_study(values=(math.nan, -math.inf))])
    assert rows(path, "select value from raw.shap_values") == [(None,), (None,)]


def test_rows_of_an_explanation_are_stored_together(path):
    study = small_study()
    for table, parts in small_study(seed=1).tables.items():
        if "seed" in parts[0]:
            study.tables[table].extend(parts)
    study.tables["shap_values"][:] = [pd.concat(study.tables["shap_values"]).sort_values("feature")]
    load(path, [study])
    assert rows(path, "select explanation_id from raw.shap_values") == [(0,), (0,), (1,), (1,)]


@pytest.mark.parametrize(
    "features", [["b", "not a"], ["a", "b", "a"]], ids=["unknown feature", "repeated feature"]
)
def test_a_failed_load_changes_nothing(path, features):
    table = {"feature": features, "feature_group": "g", "kind": "covariate"}
    studies = [small_study("t"), small_study(replace=True, features=table)]
    before = everything(path)
    for file in (path, path.with_name("new.duckdb")):
        with pytest.raises(RequestError, match="nothing was loaded"):
            load(file, studies)
    assert everything(path) == before
    assert list(path.parent.iterdir()) == [path]


def test_features_cannot_be_reordered_under_stored_fits(path):
    table = {"feature": ["a", "b"], "feature_group": "g", "kind": "covariate"}
    with pytest.raises(RequestError, match="other features"):
        load(path, [small_study(seed=1, features=table)])
    assert stored_values(path) == FIRST


def test_a_choice_outlives_later_loads_and_spares_other_studies(path):
    load(path, [small_study("t")])
    choose(path, eps=[0.5, 0.01, 0.5], study="s")
    load(path, [small_study(seed=1)])
    assert rows(path, CHOICE) == [("mae", [0.01, 0.5]), DEFAULTS]


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"eps": [-0.1]}, "0 or more"),
        ({"eps": [math.nan]}, "0 or more"),
        ({"metric": "mape"}, "no metric"),
        ({"metric": "ic"}, "no validation IC"),
        ({"study": "t"}, "Stored: s"),
    ],
)
def test_a_choice_that_cannot_work_is_refused(path, choice, message):
    with pytest.raises(RequestError, match=message):
        choose(path, **choice)
    assert rows(path, CHOICE) == [DEFAULTS]
