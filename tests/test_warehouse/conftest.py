import shutil

import pytest

from rashomon_lab.warehouse import database, dbt
from rashomon_lab.warehouse.load import load
from tests.test_warehouse.small_study import small_study

PROJECT_FILE = """
name: small
profile: rashomon
flags: {send_anonymous_usage_stats: false}
model-paths: [marts]
models: {+materialized: table}
on-run-start: "{{ mark_marts_building() }}"
on-run-end: "{{ mark_marts_fresh(results) }}"
"""


@pytest.fixture
def path(tmp_path):
    """A warehouse that holds one small study."""
    load(tmp_path / "warehouse.duckdb", [small_study()])
    return tmp_path / "warehouse.duckdb"


@pytest.fixture(scope="session")
def small_project(tmp_path_factory):
    """Two models under the real hooks. A negative value breaks one, and 13 fails the guard."""
    folder = tmp_path_factory.mktemp("project")
    files = {
        "dbt_project.yml": PROJECT_FILE,
        "marts/total.sql": "select sum(value) as total from raw.shap_values",
        "marts/root.sql": "select total::utinyint as root from {{ ref('total') }}",
        "tests/lucky.sql": "{{ config(tags='guard') }} from {{ ref('total') }} where total = 13",
        "tests/always_fails.sql": "from {{ ref('root') }}",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    (folder / "macros").mkdir()
    for name in ("freshness.sql", "generate_schema_name.sql"):
        shutil.copy(database.PROJECT / "macros" / name, folder / "macros")
    shutil.copy(database.PROJECT / "profiles.yml", folder)
    return folder


@pytest.fixture
def project(small_project, monkeypatch):
    """Stand the small project in for the packaged one."""
    monkeypatch.setattr(database, "PROJECT", small_project)
    monkeypatch.setattr(dbt, "PROJECT", small_project)
    monkeypatch.setenv("XDG_CACHE_HOME", str(small_project.with_name("cache")))
    return small_project
