"""What the dbt project promises as a whole, and what its docs say."""

import json
import re
from pathlib import Path

import pytest
import yaml

from rashomon_lab.warehouse.query import query
from tests.shared_data import shared

ROOT = Path(__file__).parents[2]
MARTS = sorted(file.stem for file in (ROOT / "dbt_project" / "marts").glob("*.sql"))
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
    assert set(MARTS) - (enforced & tested) == set()


def test_every_column_of_a_mart_is_described_in_the_file(warehouse):
    found = query(warehouse, "select * from duckdb_columns() where schema_name = 'marts'")
    assert sorted(set(found.table_name)) == MARTS
    assert list(found.column_name[found.comment.fillna("") == ""]) == []


def test_the_docs_name_every_mart():
    text = "".join(
        (ROOT / "docs" / page).read_text("utf-8") for page in ("warehouse.md", "verdict.md")
    )
    assert [name for name in MARTS if f"{name}`" not in text] == []


def test_every_var_is_listed_as_a_threshold(mart):
    project = yaml.safe_load((ROOT / "dbt_project" / "dbt_project.yml").read_text("utf-8"))
    assert mart("thresholds").set_index("name").value.to_dict() == project["vars"]


def test_views_do_not_name_the_file_that_they_were_built_in(warehouse):
    views = query(warehouse, "select sql from duckdb_views() where schema_name = 'marts'").sql
    assert len(views) > 0
    assert not views.str.contains("warehouse").any()
