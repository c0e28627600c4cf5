"""Changing the raw tables. Each call is one transaction, and leaves the marts stale."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from rashomon_lab.dbt_project.definitions import metric_macros, metrics
from rashomon_lab.warehouse.database import creating, mark_stale, writing
from rashomon_lab.warehouse.errors import RequestError, first_line
from rashomon_lab.warehouse.signatures import require_unsigned
from rashomon_lab.warehouse.tables import FIT, Part, insert, insert_reported_scores, staged

DEFAULT_EPS = (0.02, 0.05, 0.10, 0.20, 0.30)

# Each table comes after those whose ids it uses.
STUDY_TABLES = ("studies", "features", "row_hashes")
WINDOW_TABLES = (
    *("windows", "rows", "naive_forecasts", "reported_naive_scores", "series_scales"),
    *("feature_values", "segments"),
)
MODEL_TABLES = ("models", "reported_scores", "predictions", "explanations")
EXPLANATION_TABLES = ("shap_values", "importances", "interactions", "previous_shap_values")
TABLES = (*STUDY_TABLES, *WINDOW_TABLES, "fits", *MODEL_TABLES, *EXPLANATION_TABLES)

_KEYS = {
    "raw.studies": "study",
    "raw.features": "study, feature",
    "raw.windows": "study, window_id",
    "raw.fits": f"study, {FIT}",
    "raw.models": f"study, {FIT}, model",
    "raw.explanations": "model_id, method",
}


@dataclass(frozen=True)
class Study:
    name: str
    tables: Mapping[str, Sequence[Part]]
    """Parts of the raw tables, with natural keys in place of ids. A path is a Parquet file."""
    replace: bool = False
    """Drop all that the study had. Otherwise only what is given again goes."""
    replace_engines: Sequence[str] = ()
    """Drop every fit of these engines."""


def load(path: Path, studies: Sequence[Study]) -> None:
    """Store the studies, creating the warehouse if there is none."""
    if path.exists():
        _load(path, studies)
    else:
        with creating(path) as draft:
            _load(draft, studies)


def _load(path: Path, studies: Sequence[Study]) -> None:
    with _transaction(path) as connection:
        for study in studies:
            try:
                _load_study(connection, study)
            except (duckdb.IntegrityError, duckdb.DataError, duckdb.ProgrammingError) as error:
                raise RequestError(
                    f'The tables of "{study.name}" do not fit together, and nothing was loaded. '
                    f"{first_line(error)}"
                ) from error
        for table, key in _KEYS.items():
            repeats = f"select {key} from {table} group by all having count(*) > 1"
            if repeated := connection.execute(repeats).fetchone():
                raise RequestError(
                    f"{table} would repeat ({key}) = {repeated}: nothing was loaded."
                )


def drop(path: Path, study: str) -> None:
    with _transaction(path) as connection:
        _require_study(connection, study)
        _delete_study(connection, study)


def choose(
    path: Path,
    eps: Sequence[float] | None = None,
    metric: str | None = None,
    study: str | None = None,
) -> None:
    """Remember the tolerances and the metric of membership, for one study or for all."""
    if eps is not None and not (len(eps) and all(0 <= each < math.inf for each in eps)):
        raise RequestError("ε must be one or more numbers of 0 or more, such as 0.01,0.05.")
    if metric not in (None, *metrics()):
        raise RequestError(f'There is no metric "{metric}". Choose from {", ".join(metrics())}.')
    with _transaction(path) as connection:
        if study is not None:
            _require_study(connection, study)
        if metric is not None:
            _require_scores(connection, metric, study)
        connection.execute(
            """update raw.studies set eps = coalesce($eps, eps), metric = coalesce($metric, metric)
            where study = coalesce($study, study)""",
            {"eps": eps and sorted(set(eps)), "metric": metric, "study": study},
        )


@contextmanager
def _transaction(path: Path) -> Iterator[DuckDBPyConnection]:
    # On an error, closing the connection rolls back.
    with writing(path) as connection:
        connection.begin()
        yield connection
        mark_stale(connection)
        connection.commit()


def _load_study(connection: DuckDBPyConnection, study: Study) -> None:
    if unknown := set(study.tables) - set(TABLES):
        raise RequestError(f"The warehouse has no table {min(unknown)}.")
    name = study.name
    if study.replace:
        _delete_study(connection, name)
    for engine in study.replace_engines:
        _delete_fits(connection, name, f"engine = {duckdb.ConstantExpression(engine)}")
    given = {table: parts for table, parts in study.tables.items() if len(parts)}

    for table in ("fits", "models"):
        if table in given:
            with staged(connection, table, given[table]):
                _delete_fits(connection, name, f"({FIT}) in (select {FIT} from staged)")

    features = _features_in_use(connection, name)
    # Fits that format 1 saved have predictions for test rows only, and do not say so.
    defaults = {"studies": _kept_choices(connection, name), "predictions": {"period": "test"}}
    for table in filter(given.__contains__, TABLES):
        if table in STUDY_TABLES:
            connection.execute(f"delete from raw.{table} where study = ?", [name])
        elif table in WINDOW_TABLES:
            with staged(connection, table, given[table]):
                again = "study = ? and window_id in (select window_id from staged)"
                connection.execute(f"delete from raw.{table} where {again}", [name])
        insert(connection, table, given[table], name, defaults.get(table, {}))
        if table == "models":
            insert_reported_scores(connection, given[table], name)

    connection.execute(
        f"""insert into raw.fits by name select distinct study, {FIT}
        from raw.models anti join raw.fits using (study, {FIT})"""
    )

    _require_study(connection, name)
    if features and features != _features_in_use(connection, name)[: len(features)]:
        raise RequestError(f'"{name}" is stored with other features. Use --replace to start anew.')


def _kept_choices(connection: DuckDBPyConnection, study: str) -> dict[str, Any]:
    """What a load that does not give them leaves as it is."""
    stored = connection.execute(
        "select metric, eps, notes from raw.studies where study = ?", [study]
    )
    values = stored.fetchone() or (next(iter(metrics())), list(DEFAULT_EPS), None)
    return dict(zip(("metric", "eps", "notes"), values, strict=True))


def _features_in_use(connection: DuckDBPyConnection, study: str) -> list[tuple[str]]:
    """Stored values refer to features by position, so new ones can only follow them."""
    return connection.execute(
        """select feature from raw.features
        where study = ? and study in (select study from raw.models) order by feature_id""",
        [study],
    ).fetchall()


def _delete_study(connection: DuckDBPyConnection, study: str) -> None:
    require_unsigned(connection, study)
    _delete_fits(connection, study)
    for table in STUDY_TABLES + WINDOW_TABLES:
        connection.execute(f"delete from raw.{table} where study = ?", [study])


def _delete_fits(connection: DuckDBPyConnection, study: str, which: str = "true") -> None:
    fits = f"study = ? and {which}"
    models = f"model_id in (select model_id from raw.models where {fits})"
    explanations = f"explanation_id in (select explanation_id from raw.explanations where {models})"
    steps = (
        (EXPLANATION_TABLES, explanations),
        (MODEL_TABLES[1:], models),
        (("models", "fits"), fits),
    )
    for tables, condition in steps:
        for table in tables:
            connection.execute(f"delete from raw.{table} where {condition}", [study])


def _require_study(connection: DuckDBPyConnection, study: str) -> None:
    known = [name for (name,) in connection.execute("select study from raw.studies").fetchall()]
    if study not in known:
        stored = ", ".join(sorted(known)) or "none"
        raise RequestError(f'There is no study "{study}". Stored: {stored}.')


def _require_scores(connection: DuckDBPyConnection, metric: str, study: str | None) -> None:
    across_series = metrics()[metric].get("across_series")
    lacking = connection.execute(
        """select study from raw.studies where study = coalesce($study, study)
        except (
            select study from raw.models inner join raw.reported_scores using (model_id)
            where period = 'val' and metric = $metric
        )
        except (
            select study from raw.rows inner join raw.studies using (study)
            where period = 'val' and (task is not distinct from 'classification') = $of_classes
            group by study, window_id, step having count(*) >= $series
        )
        order by study""",
        {
            "study": study,
            "metric": metric,
            "of_classes": metrics()[metric].get("of_classes", False),
            "series": int(metric_macros().fewest_series()) if across_series else 1,
        },
    ).fetchone()
    if lacking:
        raise RequestError(
            f'"{lacking[0]}" has no validation {metric.upper()} to choose members by. '
            "Keep its metric, or name another study with --study."
        )
