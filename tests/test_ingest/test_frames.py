import os
import subprocess
import sys

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.imports.shap_tables import read_import
from rashomon_lab.study.sources import resolve
from tests.test_ingest.samples import design, panel, read, series

KINDS = {
    "polars": pl.from_pandas,
    "lazy polars": lambda frame: pl.from_pandas(frame).lazy(),
    "pyarrow": pa.Table.from_pandas,
    "duckdb": lambda frame: duckdb.connect().from_df(frame),
}


@pytest.mark.parametrize("kind", KINDS)
def test_other_frames_are_read_as_pandas_is(kind):
    frame = panel().astype({"sky": "category"})
    frame["open"] = (frame["price"] > 0).astype("boolean").mask(frame["price"] > 4)
    frame["count"] = frame["price"].round().astype("Int64").mask(frame["price"] < -4)
    frame.loc[5, "sky"] = None
    _, source = resolve(KINDS[kind](frame), {})
    assert design(source).data_hash == design(frame).data_hash


@pytest.mark.parametrize("kind", KINDS)
def test_shap_values_may_come_in_any_frame(kind):
    keys = {"model": ["a", "b"], "window": [0, 0]}
    shap = pd.DataFrame({**keys, "feature": "price", "value": [0.5, 0.7], "method": "tree"})
    scores = pd.DataFrame({**keys, "val_mae": [1.0, 1.1]})
    expected = read_import(shap, scores)["imported"]
    found = read_import(KINDS[kind](shap), KINDS[kind](scores))["imported"]
    assert expected
    for name, table in expected.items():
        assert found[name].equals(table), name


@pytest.mark.parametrize("data", [[1, 2], {"y": [1]}, np.ones((3, 2)), pl.Series([1]), None])
def test_what_is_no_table_is_refused(data):
    with pytest.raises(InputError, match=f"type {type(data).__name__}, which is not a table"):
        read(resolve(data, {})[1])


READ_IN_ZONE = """
import sys, pathlib, duckdb
from tests.test_ingest.samples import read
path = pathlib.Path(sys.argv[1])
print(read(path, table="hours").time[0], read(path, table="days", duplicates="sum").target[0])
print(read(duckdb.connect(path).table("hours")).time[0])
"""


def test_duckdb_instants_do_not_follow_the_machines_zone(tmp_path):
    with duckdb.connect(path := tmp_path / "shop.duckdb") as database:
        database.register("frame", series(96, "h", start="2023-01-01 00:00Z"))
        database.execute("create table hours as select ds::timestamptz as ds, y from frame")
        database.execute("create view days as select ds::date as ds, 1 as y from hours")
    command = [sys.executable, "-c", READ_IN_ZONE, path]
    printed = subprocess.check_output(command, env=os.environ | {"TZ": "Asia/Tokyo"}, text=True)
    assert printed.split() == ["2023-01-01T00:00:00.000000", "24.0", "2023-01-01T00:00:00.000000"]
