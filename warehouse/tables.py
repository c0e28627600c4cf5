"""Inserting the rows of one raw table, with ids in place of natural keys."""

import glob
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from rashomon_lab.dbt_project.definitions import score_columns

Part: TypeAlias = Path | pa.Table | pd.DataFrame

FIT = "engine, seed, window_id"

_NEW_IDS = {"features": "feature_id", "models": "model_id", "explanations": "explanation_id"}

# Left joins, so that a row with an unknown key fails on its NULL id rather than vanishing.
_LOOKUPS = {
    "model_id": f"""left join (
        select model_id, {FIT}, model from raw.models where study = $study
    ) using ({FIT}, model)""",
    "explanation_id": f"""left join (
        select explanation_id, {FIT}, model, method
        from raw.explanations inner join raw.models using (model_id) where study = $study
    ) using ({FIT}, model, method)""",
    "feature_id": """left join (
        select feature_id, feature from raw.features where study = $study
    ) using (feature)""",
    "other_feature_id": """left join (
        select feature_id as other_feature_id, feature as other_feature
        from raw.features where study = $study
    ) using (other_feature)""",
}


@contextmanager
def staged(
    connection: DuckDBPyConnection, table: str, parts: Sequence[Part]
) -> Iterator[list[str]]:
    """Show the parts as the view `staged`, and yield its columns."""
    if table in _NEW_IDS or not all(isinstance(part, Path) for part in parts):
        rows = pa.concat_tables(map(_arrow, parts), promote_options="permissive")
        if table in _NEW_IDS:
            rows = rows.append_column("position", pa.array(range(len(rows)), pa.int32()))
        relation = connection.from_arrow(rows)
    else:
        # A folder called `seed=1` or `out[2]` is neither a partition nor a pattern.
        files = [glob.escape(str(Path(part).absolute())) for part in parts]
        relation = connection.read_parquet(files, union_by_name=True, hive_partitioning=False)
    connection.register("staged", relation)
    yield relation.columns
    connection.unregister("staged")


def insert(
    connection: DuckDBPyConnection,
    table: str,
    parts: Sequence[Part],
    study: str,
    defaults: Mapping[str, Any],
) -> None:
    types = {row[0]: row[1] for row in connection.execute(f"describe raw.{table}").fetchall()}
    new_id = _NEW_IDS.get(table)
    lookups = {name: join for name, join in _LOOKUPS.items() if name in types and name != new_id}
    with staged(connection, table, parts) as given:
        values = {name: _value(name, kind, name in given) for name, kind in types.items()}
        values |= {name: f"coalesce({values[name]}, ${name})" for name in defaults}
        values |= {name: name for name in lookups}
        if "study" in types:
            values["study"] = "$study"
        if new_id:
            first = f"(select coalesce(max({new_id}) + 1, 0) from raw.{table})"
            values[new_id] = "position" if table == "features" else f"position + {first}"
        # Queries skip whole blocks of rows when an explanation's lie together, as they do in the
        # file of a fit.
        is_mixed = "explanation_id" in lookups and not isinstance(parts[0], Path)
        connection.execute(
            f"""insert into raw.{table} select {", ".join(values.values())}
            from staged {" ".join(lookups.values())} {"order by 1" if is_mixed else ""}""",
            {"study": study, **defaults},
        )


def insert_reported_scores(
    connection: DuckDBPyConnection, models: Sequence[Part], study: str
) -> None:
    """Columns of the models such as `val_mae` are scores that no stored predictions back."""
    with staged(connection, "models", models) as given:
        for column, (period, metric) in score_columns().items():
            if column in given:
                connection.execute(
                    f"""insert into raw.reported_scores
                    select model_id, $period, $metric, {_value(column, "DOUBLE", True)} as score
                    from staged {_LOOKUPS["model_id"]} where score is not null""",
                    {"study": study, "period": period, "metric": metric},
                )


def _value(name: str, kind: str, is_given: bool) -> str:
    value = f'cast(staged."{name}" as {kind})' if is_given else f"cast(null as {kind})"
    return f"case when isfinite({value}) then {value} end" if kind == "DOUBLE" else value


def _arrow(part: Part) -> pa.Table:
    if isinstance(part, Path):
        import pyarrow.parquet as pq

        return pq.ParquetFile(part).read()
    return (
        pa.Table.from_pandas(part, preserve_index=False) if isinstance(part, pd.DataFrame) else part
    )
