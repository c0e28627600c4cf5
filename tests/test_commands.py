"""The commands, on a small study with planted drivers."""

import csv
import io
import json
import shutil
import subprocess
import sys

import duckdb
import pandas as pd
import pytest

from rashomon_lab.study.sources import resolve
from tests.product import ROOT, SMALL, finished_fits, marts, rashomon, sales


def sql(query, out):
    return json.loads(rashomon("sql", query, "--format", "json", "--out", out).stdout)


def test_shap_values_in_sql_add_up_to_predictions_whose_error_is_the_score(unbroken):
    [row] = sql(
        """with sums as (
            select seed, window_id, model, row_id, sum(value) as total
            from marts.shap_values group by all
        ), models as (
            select max(abs(base_value + total - prediction)) as miss,
                abs(avg(abs(actual - prediction)) - any_value(test_mae)) as score_miss
            from sums
            join marts.explanations using (seed, window_id, model)
            join marts.predictions using (seed, window_id, model, row_id)
            join marts.model_scores using (seed, window_id, model)
            group by seed, window_id, model
        )
        select count(*) as models, max(miss) as miss, max(score_miss) as score_miss from models""",
        unbroken,
    )
    assert row["models"] >= 12
    assert row["miss"] < 1e-3
    assert row["score_miss"] < 1e-9


def test_check_upholds_the_planted_drivers_and_no_others(unbroken):
    def check(*claim, status):
        return rashomon("check", "--top", *claim, "--eps", 0.3, "--out", unbroken, status=status)

    check("price,promo", "--ordered", status=0)
    check("promo,price", "--ordered", status=1)
    check("weather_lag1", status=1)
    check("Price", status=0)
    assert "prize" in check("prize", status=2).stderr
    assert "weather_lag1 ranks" in check("price,weather", status=1).stdout


@pytest.mark.parametrize(
    ("rows", "arguments", "named"),
    [
        (None, ["--target", "sales"], "data.csv"),
        (300, ["--target", "sails"], "sails"),
        (300, ["--target", "note"], "note"),
        (8, ["--target", "sales"], "Too few rows"),
        (300, ["--target", "sales", "--seeds", "0"], "--seeds"),
        (300, ["--target", "sales", "--seeds", "1000000000"], "--seeds"),
        (300, ["--target", "sales", "--engine", "fast"], "autogluon"),
        (300, ["--target", "sales", "--engine", "autogluon", "--preset", "fast"], "best_quality"),
        (300, ["--target", "sales", "--metric", "ic"], "--id"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(rows, arguments, named, tmp_path, out):
    if rows:
        table = sales(rows)
        table["note"] = table["price"].round().map({-1: "cheap", 1: "dear"}).fillna("usual")
        table.to_csv(tmp_path / "data.csv", index=False)
    answer = rashomon("run", "data.csv", *arguments, "--out", out, status=2, cwd=tmp_path)
    assert named in answer.stderr
    assert len(answer.stderr.splitlines()) == 1
    assert not answer.stdout
    assert not out.exists()


def test_changed_settings_and_changed_data_are_refused_by_name(small_run, done, tmp_path):
    before = finished_fits(done)
    assert "--horizon was 1 and is now 3" in rashomon(*small_run, "--horizon", 3, status=2).stderr
    sales(seed=1).to_csv(tmp_path / "sales.csv", index=False)
    changed = ["run", tmp_path / "sales.csv", *SMALL, "--out", done]
    assert "the data has changed" in rashomon(*changed, status=2).stderr
    (done / "warehouse.duckdb").unlink()  # Fits that are not loaded are guarded too.
    assert "the data has changed" in rashomon(*changed, status=2).stderr
    assert finished_fits(done) == before


def test_replace_and_drop_delete_only_what_we_wrote(small_run, done):
    mine = min(finished_fits(done)).with_name("my notes.txt")
    mine.write_text("keep")
    rashomon(*small_run, "--lags", 3, "--seeds", 1, "--replace")
    assert len(finished_fits(done)) == 2
    assert sql("select distinct seed from marts.model_scores", done) == [{"seed": 0}]
    assert sql("from marts.importances where feature = 'target_lag3'", done)

    assert "sales" in rashomon("drop", "..", "--out", done, status=2).stderr
    rashomon("drop", "sales", "--out", done)
    assert not sql("from marts.shap_values", done)
    assert [path for path in (done / "results").rglob("*") if path.is_file()] == [mine]


def test_refresh_changes_the_tolerances_and_a_later_run_remembers_them(small_run, done):
    before = finished_fits(done)
    rashomon("refresh", "--eps", "0.01,0.07", "--metric", "rmse", "--out", done)
    rashomon(*small_run, "--group", "offer=price,promo")
    tolerances = sql("select distinct eps from marts.rashomon_members order by eps", done)
    assert tolerances == [{"eps": 0.01}, {"eps": 0.07}]
    assert sql("select metric from marts.studies", done) == [{"metric": "rmse"}]
    assert len(sql("from marts.features where feature_group = 'offer'", done)) == 2
    assert finished_fits(done) == before


def test_names_stay_text_in_paths_sql_jinja_the_terminal_and_csv(tmp_path):
    study = '../../it\'s "{{ 7*7 }}" [red]\x1b[2J'
    feature = "=SUM(1; {{ x }}) 'a/b'"
    sales(400).rename(columns={"price": feature}).to_csv(tmp_path / "d.csv", index=False)
    (tmp_path / "s.toml").write_text(
        f'data = "d.csv"\ntarget = "sales"\nknown = {json.dumps(feature)}\n'
        f"study = {json.dumps(study)}\nseeds = 1\nwindows = 2\nmax-models = 3\n"
    )
    out = tmp_path / "a" / "b'{{ c }}"
    answer = rashomon("run", tmp_path / "s.toml", "--out", out)
    assert '{{ 7*7 }}" [red]' in answer.stdout
    assert "\x1b" not in answer.stdout + answer.stderr
    assert all(out in path.parents for path in tmp_path.rglob("*.parquet"))

    query = "select distinct study, feature, -1 as n from marts.importances where rank = 1"
    assert sql(query, out) == [{"study": study, "feature": feature, "n": -1}]
    exported = rashomon("sql", query, "--format", "csv", "--out", out).stdout
    assert list(csv.reader(io.StringIO(exported)))[1] == [study, f"'{feature}", "-1"]


def test_sql_cannot_write_and_names_a_mistake_in_one_line(unbroken, tmp_path):
    for query in ("drop table raw.models", f"copy (select 1) to '{tmp_path}/x'", "from nowhere"):
        assert len(rashomon("sql", query, "--out", unbroken, status=2).stderr.splitlines()) == 1
    assert not list(tmp_path.iterdir())


def test_sql_finds_a_mart_without_its_schema(unbroken):
    assert {"name": "verdicts"} in sql("show tables", unbroken)
    assert sql("select study from studies", unbroken) == [{"study": "sales"}]


def test_a_study_file_finds_its_data_beside_it_or_in_the_data_folder(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "s.toml").write_text('data = "d.csv"\ntarget = "sales"')
    for folder, rows in ((tmp_path / "data", 50), (tmp_path, 60)):
        sales(rows).to_csv(folder / "d.csv", index=False)
        assert (
            len(pd.read_csv(resolve(tmp_path / "s.toml", {"data_dir": tmp_path / "data"})[1]))
            == rows
        )


def test_stale_marts_answer_no_command(done):
    from rashomon_lab.warehouse.load import choose

    choose(done / "warehouse.duckdb", eps=[0.5])
    for command in (["sql", "from marts.verdicts"], ["check", "--top", "price"], ["report"]):
        assert "rashomon refresh" in rashomon(*command, "--out", done, status=3).stderr
    assert "rashomon refresh" in rashomon("status", "--out", done).stdout


def test_a_result_of_a_newer_format_is_refused_and_kept(small_run, done):
    (done / "warehouse.duckdb").unlink()
    manifest = min(finished_fits(done))
    manifest.write_text('{"format": 99}')
    assert "format 99" in rashomon(*small_run, status=2).stderr
    assert manifest.read_text() == '{"format": 99}'


def test_the_warehouse_works_alone_under_another_name(unbroken, tmp_path):
    moved = shutil.copy(unbroken / "warehouse.duckdb", tmp_path / "q3 review.duckdb")
    query = "select count(*) as n from marts.shap_values"
    with duckdb.connect(moved, read_only=True) as plain:
        assert (
            [{"n": plain.sql(query).fetchall()[0][0]}] == sql(query, unbroken) == sql(query, moved)
        )


def test_duckdb_1_4_reads_every_mart(unbroken):
    old = ROOT / ".venv" / "duckdb-1.4"
    if not old.exists():
        pytest.skip("needs the DuckDB 1.4 that `make setup` installs")
    probe = """if True:
        import duckdb, json, sys
        file = duckdb.connect(sys.argv[1], read_only=True)
        names = file.sql("select name from (show all tables) where schema = 'marts'")
        counts = {n: len(file.sql(f"from marts.{n}").fetchall()) for (n,) in names.fetchall()}
        print(json.dumps([duckdb.__version__, counts]))"""
    answer = subprocess.check_output(
        [sys.executable, "-c", probe, unbroken / "warehouse.duckdb"], cwd=old
    )
    version, counts = json.loads(answer)
    assert version.startswith("1.4.")
    assert counts == {"fits": 4} | {name: len(rows) for name, rows in marts(unbroken).items()}


def test_each_result_says_where_it_came_from(unbroken):
    import lightgbm

    fit = pd.read_parquet(min(finished_fits(unbroken)).with_name("fits.parquet")).iloc[0]
    assert json.loads(fit["versions"])["lightgbm"] == lightgbm.__version__
    assert json.loads(fit["settings"])["lags"] == [2]
    assert [{"data_hash": fit["data_hash"]}] == sql("select data_hash from marts.studies", unbroken)


def test_help_imports_no_heavy_library():
    probe = "import sys, rashomon_lab.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    assert not {"numpy", "pandas", "duckdb", "pyarrow", "dbt", "altair"} & set(loaded)
