"""Time and peak memory of a refresh of 300 fits, and of reading each view whole.

The warehouse is made in format 1, so that every released version can be timed on it.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import duckdb

from benchmarks.measure import in_new_process, peak_gigabytes, print_table
from rashomon_lab.warehouse.database import reading, writing
from rashomon_lab.warehouse.dbt import refresh

FITS, MODELS, FEATURES = 300, 12, 20

# Studies of the default shape: 3 seeds by 3 windows; 8 lags, 4 calendar features and 8 covariates.
FILL = """
create temp macro noise(seed) as hash(seed) / 2 ** 64 - 0.5;

insert into raw.models by name
select id as model_id, 'study ' || id // (9 * {models}) as study, 'quick' as engine,
    id // {models} // 3 % 3 as seed, id // {models} % 3 as window_id, 'm' || id % {models} as model,
    'family ' || id % 4 as family, 1 + 0.01 * (id % {models}) as val_mae, val_mae as test_mae,
    id::varchar as prediction_hash
from range({fits} * {models}) as ids (id);

insert into raw.studies by name
select distinct study, 'trained' as source, 'mae' as metric, [0.02, 0.05, 0.1, 0.2, 0.3] as eps,
    1 as label_span, '{{"align": "calendar"}}' as settings
from raw.models;

insert into raw.features
select study, id, 'x' || id,
    case when id < 8 then 'lags' when id < 12 then 'calendar' else 'x' || id end,
    case when id < 8 then 'target_lag' when id < 12 then 'calendar' else 'covariate' end
from raw.studies, range({features}) as ids (id);

insert into raw.fits by name select distinct study, engine, seed, window_id from raw.models;

insert into raw.windows by name
select distinct study, window_id, 3 * {rows} as n_train, {rows} as n_val, {rows} as n_test,
    n_train as train_steps, n_val as val_steps, n_test as test_steps
from raw.models;

insert into raw.naive_scores by name
select study, window_id, 'last' as naive, 2 as val_mae, 2 as test_mae from raw.windows;

insert into raw.test_rows by name
select study, window_id, id as row_id, id as step, 8 * noise(id) as actual, 0 as naive_last,
    0 as naive_seasonal, 0 as naive_median
from raw.windows, range({rows}) as ids (id) order by all;

insert into raw.feature_values
select study, window_id, id // {features}, id % {features}, noise(id), null
from raw.windows, range({rows} * {features}) as ids (id) order by all;

insert into raw.predictions
select id // {rows}, id % {rows}, 8 * noise(id % {rows}) + noise(-id)
from range({fits} * {models} * {rows}) as ids (id);

insert into raw.explanations by name
select model_id as explanation_id, model_id, 'interventional' as method, 'done' as status,
    {rows} as n_rows
from raw.models;

insert into raw.shap_values
select id // ({rows} * {features}), id // {features} % {rows}, id % {features},
    (noise(id % ({rows} * {features})) + noise(-id) / 3) / (1 + id % {features}), null
from range({fits}::bigint * {models} * {rows} * {features}) as ids (id);
"""


def fill(path: Path, n_values: int) -> None:
    """And migrate, if this version has a later format."""
    schema = Path(__file__).parents[1] / "warehouse" / "migrations" / "1_first_schema.sql"
    sizes = {"fits": FITS, "models": MODELS, "features": FEATURES}
    with duckdb.connect(path) as connection:
        connection.execute("set enable_progress_bar = false")
        connection.execute(schema.read_text("utf-8"))
        connection.execute(FILL.format(rows=-(-n_values // (FITS * MODELS * FEATURES)), **sizes))
    with writing(path):
        pass


def measure(path: Path) -> tuple[float, float]:
    started = time.perf_counter()
    refresh(path, path.parent / "dbt")
    return time.perf_counter() - started, peak_gigabytes()


def read_whole(path: Path, view: str) -> list[str]:
    started = time.perf_counter()
    with reading(path) as connection:
        connection.execute("set memory_limit = '1500MB'")
        [(count, *_)] = connection.execute(
            f"select count(*), bit_xor(hash(columns(*))) from marts.{view}"
        ).fetchall()
    seconds = time.perf_counter() - started
    return [f"`{view}`", f"{count:,}", f"{seconds:.1f}", f"{peak_gigabytes():.2f}"]


def views(path: Path) -> Iterator[list[str]]:
    with reading(path) as connection:
        names = "select view_name from duckdb_views() where schema_name = 'marts' order by all"
        found = connection.execute(names).fetchall()
    return (in_new_process(read_whole, path, name) for (name,) in found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000_000, help="SHAP rows")
    n_values = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "warehouse.duckdb")
        in_new_process(fill, path, n_values)
        seconds, peak = in_new_process(measure, path)
        title = f"Views of {n_values:,} SHAP rows (refreshed in {seconds:.0f} s, {peak:.2f} GB)"
        print_table(title, ["view", "rows", "seconds", "peak GB"], views(path))


if __name__ == "__main__":
    main()
