"""Rank claims among any features and in any segment, by the dbt project's own SQL.

dbt builds the usual scopes. There are too many others to build, so the same models run here on one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from duckdb import DuckDBPyConnection

from rashomon_lab.dbt_project.definitions import PROJECT

STEPS = ("int_rank_support", "int_rank_gaps", "int_rank_claims")
MACROS = ("arithmetic", "sets", "claims")


@dataclass(frozen=True)
class Scope:
    set_id: str
    level: str
    segment_id: int
    feature_ids: Sequence[int]


def rank_claims(connection: DuckDBPyConnection, scope: Scope) -> list[dict[str, Any]]:
    """A row for each position in the scope's order, as in int_rank_claims."""
    chosen = [scope.set_id, scope.level, scope.segment_id, sorted(scope.feature_ids)]
    built = """from intermediate.int_rank_claims where scope_id = (
        select min(scope_id) from intermediate.int_scopes
        where set_id = ? and level = ? and segment_id = ? and feature_ids = ?
    ) order by position"""
    return records(connection, built, chosen) or records(connection, _steps(connection), chosen)


def records(
    connection: DuckDBPyConnection, sql: str, parameters: Sequence[Any]
) -> list[dict[str, Any]]:
    cursor = connection.execute(sql, parameters)
    columns = [column[0] for column in cursor.description]
    return [dict(zip(columns, row, strict=True)) for row in cursor.fetchall()]


def _steps(connection: DuckDBPyConnection) -> str:
    thresholds = dict(connection.execute("select name, value from marts.thresholds").fetchall())

    def ref(name: str) -> str:
        if name in (*STEPS, "int_scopes"):
            return name
        return f"{'staging' if name.startswith('stg_') else 'intermediate'}.{name}"

    def var(name: str) -> str:
        return f"{thresholds[name]:.15g}"

    steps = ",\n".join(f"{n} as ({_template(n).render(ref=ref, var=var)})" for n in STEPS)
    return f"""with int_scopes as (
        select 1 as scope_id, set_id, $2 as level, 'chosen' as among, segment_id, n_segments,
            $4::integer[] as feature_ids
        from intermediate.int_sets inner join intermediate.int_segments using (study)
        where set_id = $1 and segment_id = $3
    ), {steps} from int_rank_claims order by position"""


@cache
def _template(model: str) -> Any:
    import jinja2

    files = [PROJECT / "macros" / f"{name}.sql" for name in MACROS]
    files.append(PROJECT / "intermediate" / "ranks" / f"{model}.sql")
    return jinja2.Template("".join(file.read_text("utf-8") for file in files))
