import filelock
import pytest

from rashomon_lab.ingest.imports.shap_tables import read_import
from rashomon_lab.warehouse.dbt import passthrough
from rashomon_lab.warehouse.load import Study, load
from rashomon_lab.warehouse.query import connect
from tests.shared_data import shared
from tests.test_marts import cases


def _published():
    try:
        files = shared("published/shap.csv"), shared("published/scores.csv")
    except pytest.skip.Exception:
        return []
    return [
        Study(name, {table: [rows] for table, rows in tables.items()})
        for name, tables in read_import(*files, None).items()
    ]


@pytest.fixture(scope="session")
def warehouse(common_folder):
    """Every study of these tests, after one `dbt build` with its data tests and unit tests."""
    built = common_folder / "marts" / "moved.duckdb"
    with filelock.FileLock(common_folder / "marts.lock"):
        if not built.exists():
            path = built.with_name("warehouse.duckdb")
            path.unlink(missing_ok=True)
            load(path, [*cases.studies(), *_published()])
            assert passthrough(path, path.parent / "dbt", ["build", "--quiet"]) == 0
            path.rename(built)
    return built


@pytest.fixture(scope="module")
def mart(warehouse):
    """The rows of a mart with the given values in the given columns."""

    def rows(name, **where):
        conditions = " and ".join(["true", *(f"{column} = ?" for column in where)])
        sql = f"select * from marts.{name} where {conditions} order by all"
        return connection.execute(sql, list(where.values())).df()

    with connect(warehouse) as connection:
        yield rows
