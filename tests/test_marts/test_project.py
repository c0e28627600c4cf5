"""What the dbt project promises as a whole, and what its docs say."""

import hashlib
import json
import re
from pathlib import Path

import pytest
import yaml

from rashomon_lab.warehouse.dbt import refresh
from rashomon_lab.warehouse.errors import WarehouseError
from rashomon_lab.warehouse.load import load
from rashomon_lab.warehouse.query import query
from tests.shared_data import shared
from tests.synthetic import trained_study

ROOT = Path(__file__).parents[2]
MARTS = sorted(file.stem for file in (ROOT / "dbt_project" / "marts").rglob("*.sql"))
RECIPES = dict(
    re.findall(
        r"^## ([^\n]+).*?```sql\n(.*?)```",
        (ROOT / "docs" / "recipes.md").read_text("utf-8"),
        re.S | re.M,
    )
)


@pytest.mark.parametrize("title", RECIPES)
def test_a_recipe_gives_rows(warehouse, title):
    assert len(query(warehouse, RECIPES[title])) > 0


def test_a_recipe_gives_the_published_agreement_within_a_fit(warehouse):
    shared("published/shap.csv")
    found = query(warehouse, RECIPES["Count the unsound explanations too"])
    [row] = found.query("study == 'electricity' and engine == 'h2o'").itertuples()
    assert (round(row.all_pairs, 3), round(row.boosted, 3)) == (0.843, 0.931)


def test_every_mart_has_an_enforced_contract_and_a_data_test(warehouse):
    manifest = json.loads((warehouse.parent / "dbt/target/manifest.json").read_text("utf-8"))
    nodes = manifest["nodes"].values()
    enforced = {
        node["name"] for node in nodes if node["config"].get("contract", {}).get("enforced")
    }
    tested = {(node.get("attached_node") or "").split(".")[-1] for node in nodes}
    # Each segment is a column of this view, so no contract can list them.
    assert set(MARTS) - (enforced & tested) == {"attributions"}


def test_every_column_of_a_mart_is_described_in_the_file(warehouse):
    found = query(warehouse, "select * from duckdb_columns() where schema_name = 'marts'")
    assert sorted(set(found.table_name)) == MARTS
    assert list(found.column_name[found.comment.fillna("") == ""]) == []


def test_the_docs_name_every_mart():
    pages = (
        "reference/warehouse.md",
        "reference/verdict.md",
        "reference/claims.md",
        "monitoring.md",
    )
    text = "".join((ROOT / "docs" / page).read_text("utf-8") for page in pages)
    assert [name for name in MARTS if f"{name}`" not in text] == []


def test_every_var_is_listed_as_a_threshold(mart):
    project = yaml.safe_load((ROOT / "dbt_project" / "dbt_project.yml").read_text("utf-8"))
    assert mart("thresholds").set_index("name").value.to_dict() == project["vars"]


def test_views_do_not_name_the_file_that_they_were_built_in(warehouse):
    views = query(warehouse, "select sql from duckdb_views() where schema_name = 'marts'").sql
    assert len(views) > 0
    assert not views.str.contains("warehouse").any()


def test_only_staging_reads_raw_and_no_step_reads_a_mart(warehouse):
    manifest = json.loads((warehouse.parent / "dbt/target/manifest.json").read_text("utf-8"))
    models = {key: node for key, node in manifest["nodes"].items() if key.startswith("model.")}
    read = {
        (node["schema"], models[key]["schema"] if key in models else key.partition(".")[0])
        for node in models.values()
        for key in node["depends_on"]["nodes"]
    }
    assert {layer for layer, other in read if other == "source"} == {"staging"}
    assert {layer for layer, other in read if other == "marts"} <= {"marts"}
    assert {other for layer, other in read if layer == "staging"} <= {"source", "staging"}
    assert [key for key, node in models.items() if "raw." in node["raw_code"]] == []


def test_a_set_has_the_same_id_in_every_warehouse(mart):
    expected = hashlib.md5(b'["full","quick","interventional",0.05]').hexdigest()[:12]
    found = mart("verdicts", study="full", engine="quick", method="interventional", eps=0.05)
    assert found.set_id.item() == expected


def test_a_run_stops_at_a_model_that_was_scored_on_a_part_of_the_rows(tmp_path):
    planted = trained_study("s", n_seeds=1, n_windows=1)
    planted.tables["predictions"][0] = planted.tables["predictions"][0][5:]
    load(tmp_path / "w.duckdb", [planted])
    with pytest.raises(WarehouseError, match="forecasts_cover_their_periods"):
        refresh(tmp_path / "w.duckdb", tmp_path)
