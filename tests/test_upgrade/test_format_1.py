"""An output folder that version 0.2.0 stored.

It holds the runs `sales`, `clerks` (text of 25 levels) and `staggered` (aligned on its ends by
default), the import `outside`, and two tables and a view of the user's own.
"""

import shutil
import subprocess
import sys

import pandas as pd
import pytest

import rashomon_lab
from rashomon_lab.warehouse import database
from rashomon_lab.warehouse.schema import FORMAT
from tests.product import finished_fits, rashomon, sales
from tests.test_upgrade.folders import WORDS, assert_marts_are_kept, tables, unpacked

SALES = ["--target", "sales", "--known", "price,promo", "--lags", 2, "--seeds", 2, "--windows", 2]
SALES += ["--max-models", 5, "--explain-rows", 40, "--no-calendar", "--eps", "0.05,0.3"]
# Since 0.2.0, a tier is NULL where no claim covers it, and thresholds have been added.
CHANGED = {"tier"}


def unpack(folder):
    unpacked(1, folder)
    sales(400).to_csv(folder / "sales.csv", index=False)
    return folder


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return unpack(tmp_path_factory.mktemp("stored"))


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    folder = unpack(tmp_path_factory.mktemp("opened"))
    answer = rashomon("check", "--study", "sales", "--top", "price", "--eps", 0.3, "--out", folder)
    assert "needs no training" in answer.stderr
    return folder


def test_every_mart_keeps_its_values(opened, stored):
    assert_marts_are_kept(opened, stored, ["sales", "outside"], CHANGED)


def test_the_users_own_tables_stay_and_our_retired_ones_go(opened):
    lab = rashomon_lab.open(opened)
    assert lab.sql("from my_notes").note.item() == "signed in March"
    assert len(lab.sql("from leaders")) == 4
    assert len(lab.sql("from my_view")) > 4
    assert "int_voters" not in tables(opened, "intermediate")


@pytest.mark.parametrize("study", ["clerks", "staggered"])
def test_a_study_that_a_leak_touched_opens_but_upholds_nothing(opened, stored, study):
    lab = rashomon_lab.open(opened, study)
    assert tables(stored, "marts")["top_claims"].query("study == 'staggered'").holds.any()
    assert not lab.sql("from top_claims where study = ?", [study]).holds.any()
    assert lab.sql("from feature_stability where study = ?", [study]).tier.isna().all()
    claim = lab.check("price", eps=0.3)
    assert not claim.holds
    assert "needs a new run" in claim.message
    assert len(lab.sql("from shap_values where study = ?", [study]))


def test_every_other_command_works_and_none_trains(opened, stored, tmp_path):
    folder = shutil.copytree(opened, tmp_path / "out")
    before = finished_fits(folder)
    assert "up to date" in rashomon("status", "--out", folder).stdout
    rashomon("report", "--out", folder)
    rerun = rashomon("run", folder / "sales.csv", *SALES, "--out", folder)
    assert "4 of 4 fits are done" in rerun.stderr
    assert finished_fits(folder) == before
    assert_marts_are_kept(folder, stored, ["sales", "outside"], CHANGED)
    rashomon("drop", "clerks", "--out", folder)
    assert len(finished_fits(folder)) == len(before) - 2


def test_its_saved_fits_rebuild_a_lost_warehouse(stored, tmp_path):
    (unpack(tmp_path) / "warehouse.duckdb").unlink()
    before = finished_fits(tmp_path)
    rashomon("run", tmp_path / "sales.csv", *SALES, "--out", tmp_path)
    assert finished_fits(tmp_path) == before
    for name in ("verdicts", "model_scores", "shap_values"):
        old, new = (
            tables(each, "marts")[name].query("study == 'sales'") for each in (stored, tmp_path)
        )
        old = old.drop(columns=WORDS, errors="ignore")
        pd.testing.assert_frame_equal(new[old.columns], old.reset_index(drop=True), atol=1e-9)


KILL_AFTER = """
import os, pathlib, sys
from rashomon_lab.warehouse import database, schema

class Dying:
    def __init__(self, connection):
        self.connection, self.left = connection, int(sys.argv[2])
    def begin(self):
        self.connection.begin()
    def execute(self, sql, *parameters):
        for statement in self.connection.extract_statements(sql):
            self.left -= 1
            self.connection.execute(statement, *parameters) if self.left else os._exit(9)
    def commit(self):
        self.connection.commit()
        os._exit(9)

database.migrate = lambda connection, version: schema.migrate(Dying(connection), version)
database.writing(pathlib.Path(sys.argv[1])).__enter__()
"""


def test_a_kill_during_the_migration_loses_nothing(opened, stored, tmp_path):
    path = unpack(tmp_path) / "warehouse.duckdb"
    for statements in (11, 22, 33, 1000):  # The last is after the commit, before any checkpoint.
        assert (
            subprocess.run([sys.executable, "-c", KILL_AFTER, path, str(statements)]).returncode
            == 9
        )
        found, expected = (
            tables(tmp_path, "raw"),
            tables(opened if statements > 99 else stored, "raw"),
        )
        assert found.pop("meta").format_version.item() == (FORMAT if statements > 99 else 1)
        for name in expected.keys() - {"meta"}:
            pd.testing.assert_frame_equal(found[name], expected[name], obj=name)


def test_marts_that_another_project_built_are_built_again(opened, tmp_path):
    folder = shutil.copytree(opened, tmp_path / "out")
    with database.writing(folder / "warehouse.duckdb") as warehouse:
        warehouse.execute(
            "update raw.meta set project_digest = 'other'; drop table marts.own_models"
        )
    assert rashomon_lab.open(folder).sql("from own_models").empty
