"""Rank claims among any features and in any segment, by the dbt project's own SQL.

dbt builds the usual scopes. There are too many others to build, so the same models run here on one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from rashomon_lab.warehouse.models import Models
from rashomon_lab.warehouse.query import records

STEPS = ("int_rank_support", "int_rank_gaps", "int_rank_claims")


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


def _steps(connection: DuckDBPyConnection) -> str:
    def ref(name: str) -> str:
        return name if name in (*STEPS, "int_scopes") else Models.relation(name)

    models = Models(connection)
    steps = ",\n".join(f"{name} as ({models.render(name, ref)})" for name in STEPS)
    return f"""with int_scopes as (
        select 1 as scope_id, set_id, $2 as level, 'chosen' as among, segment_id, n_segments,
            $4::integer[] as feature_ids
        from intermediate.int_sets inner join intermediate.int_segments using (study)
        where set_id = $1 and segment_id = $3
    ), {steps} from int_rank_claims order by position"""
