"""Time and peak memory of a refresh, on some SHAP rows and on ten times as many."""

import argparse
import tempfile
import time
from pathlib import Path

from benchmarks.measure import in_new_process, peak_gigabytes, print_table
from rashomon_lab.warehouse.database import creating, writing
from rashomon_lab.warehouse.dbt import refresh

FITS, MODELS, FEATURES, ROWS = 9, 12, 20, 2000

# Studies of the default shape: 3 seeds by 3 windows, and groups of 8 lags and 4 calendar features.
FILL = """
insert into raw.models by name
select id as model_id, 'study ' || id // ({fits} * {models}) as study, 'quick' as engine,
    id // {models} % 3 as seed, id // {models} // 3 % 3 as window_id, 'm' || id % {models} as model,
    'family ' || id % 4 as family
from range({explanations}) as ids (id);

insert into raw.reported_scores
select model_id, 'val', 'mae', 1 + 0.01 * (model_id % {models}) from raw.models;

insert into raw.studies by name
select distinct study, 'trained' as source, 'mae' as metric, [0.02, 0.05, 0.1, 0.2, 0.3] as eps
from raw.models;

insert into raw.features (study, feature_id, feature, feature_group, kind)
select study, id, 'x' || id,
    case when id < 8 then 'lags' when id < 12 then 'calendar' else 'x' || id end, 'covariate'
from raw.studies, range({features}) as ids (id);

insert into raw.fits by name select distinct study, engine, seed, window_id from raw.models;

insert into raw.rows by name
select study, window_id, 'test' as period, id as row_id, id as step, 0 as actual
from (select distinct study, window_id from raw.models), range({rows}) as ids (id);

insert into raw.explanations by name
select model_id as explanation_id, model_id, 'interventional' as method, 'done' as status
from raw.models;

insert into raw.shap_values
select id // ({rows} * {features}), id // {features} % {rows}, id % {features},
    (hash(id) / 2 ** 64 - 0.5) / (1 + id % {features}), null
from range({explanations} * {rows} * {features}) as ids (id);
"""


def fill(path: Path, n_values: int) -> int:
    explanations = max(1, round(n_values / (ROWS * FEATURES)))
    sizes = {"fits": FITS, "models": MODELS, "features": FEATURES, "rows": ROWS}
    with creating(path) as draft, writing(draft) as connection:
        connection.execute(FILL.format(explanations=f"{explanations}::bigint", **sizes))
    return explanations * ROWS * FEATURES


def measure(path: Path) -> tuple[float, float]:
    started = time.perf_counter()
    refresh(path, path.parent / "dbt")
    return time.perf_counter() - started, peak_gigabytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000_000, help="SHAP rows of the larger run")
    largest = parser.parse_args().rows
    results = []
    with tempfile.TemporaryDirectory() as folder:
        # The first run only parses the dbt project, which would flatter the ratio.
        for number, size in enumerate((0, largest // 10, largest)):
            path = Path(folder, f"{number}.duckdb")
            n_values = in_new_process(fill, path, size)
            results.append((n_values, *in_new_process(measure, path)))

    rows = (
        [f"{n_values:,}", f"{seconds:.1f}", f"{seconds / results[1][1]:.1f}×", f"{peak:.2f}"]
        for n_values, seconds, peak in results[1:]
    )
    print_table("A refresh", ["SHAP rows", "seconds", "against the first", "peak GB"], rows)


if __name__ == "__main__":
    main()
