import duckdb
import pytest

from rashomon_lab.warehouse.errors import RequestError
from rashomon_lab.warehouse.query import query


@pytest.fixture
def path(path):
    with duckdb.connect(path) as connection:
        connection.execute("create schema marts; update raw.meta set marts = 'fresh'")
    return path


@pytest.mark.parametrize(
    "sql",
    [
        "delete from raw.models",
        "select 1; drop table raw.models",
        "create table raw.mine as select 1",
        "copy (select 1) to '{path}' (format csv, use_tmp_file false)",
        "explain analyze copy (select 1) to '{path}' (format csv, use_tmp_file false)",
        "/**/ explain (analyze) copy (select 1) to '{path}' (format csv, use_tmp_file false)",
        "use memory; detach warehouse; attach '{path}' as w; delete from w.raw.models",
        "copy (pivot raw.models on model) to '{path}' (format csv, use_tmp_file false)",
    ],
)
def test_a_query_cannot_write(path, sql):
    before = path.read_bytes()
    with pytest.raises(RequestError, match="read-only"):
        query(path, sql.format(path=path))
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "sql",
    [
        "describe raw.models",
        "summarize raw.models",
        "show all tables",
        "explain analyze from raw.models",
        "explain (format json) from raw.models",
        "/* é */ explain (analyze, format json) (from raw.models)",
        "/* by feature */ -- and so on\n pivot raw.shap_values on feature_id",
        "pivot raw.shap_values on feature_id using sum(value)",
    ],
)
def test_statements_that_only_read_are_allowed(path, sql):
    assert len(query(path, sql)) > 0


def test_parameters_stay_text(path):
    assert query(path, "select ? as said", ["'; --"]).said.tolist() == ["'; --"]


@pytest.mark.parametrize(
    ("sql", "message"),
    [("selec 1", "syntax"), ("select valu from raw.shap_values", '"value"'), (" ", "empty")],
)
def test_a_mistake_is_one_line(path, sql, message):
    with pytest.raises(RequestError, match=message) as error:
        query(path, sql)
    assert "\n" not in str(error.value)


def test_a_missing_warehouse_is_not_created(tmp_path):
    with pytest.raises(RequestError, match="no warehouse"):
        query(tmp_path / "w.duckdb", "select 1")
    assert not list(tmp_path.iterdir())
