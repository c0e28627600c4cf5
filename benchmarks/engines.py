"""Our exact values for AutoML models, conversion included, against the usual ways, per row."""

import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import loky
import numpy as np

from benchmarks.measure import best_time, data_file, print_table
from rashomon_lab.ingest.clean.panel import read_panel
from rashomon_lab.ingest.design.build import build_design
from rashomon_lab.settings import Settings
from rashomon_lab.training.engines import autogluon, h2o_models
from rashomon_lab.training.engines.candidate import Candidate, Task
from rashomon_lab.training.engines.h2o_jvm import private_server
from rashomon_lab.training.explain.kernel.interventional import prepare

SETTINGS = Settings(target="HUFL", test_size=2000, budget=60, sampled_rows=3)
H2O_ROWS = 50


def row(
    model: Candidate,
    X: np.ndarray,
    background: np.ndarray,
    peer: str,
    seconds: float,
    theirs: np.ndarray,
) -> list[str]:
    """`theirs` are the peer's values for the first rows of X, which took it `seconds`."""
    taken, ours = best_time(lambda: model.explainers["interventional"](X, background), 1e-9)
    difference = np.abs(ours.values[: len(theirs)] - theirs).max() / np.abs(theirs).max()
    per_row = taken / len(X), seconds / len(theirs)
    times = (f"{1000 * each:.3g}" for each in per_row)
    return [model.name, peer, *times, f"{per_row[1] / per_row[0]:.0f}×", f"{difference:.0e}"]


def bags(task: Task, X: np.ndarray, background: np.ndarray) -> Iterator[list[str]]:
    for model in autogluon.fit(task).candidates():
        if model.name.endswith("_BAG_L1"):
            permute = model.explainers["permutation"]
            permute(X[:1], background)  # shap compiles on its first call.
            seconds, theirs = best_time(lambda: permute(X[:3], background), 1e-9)  # noqa: B023
            yield row(model, X, background, "shap's permutation", seconds, theirs.values)


def forests(task: Task, X: np.ndarray, background: np.ndarray) -> list[list[str]]:
    from h2o.estimators import H2ORandomForestEstimator

    rows = []
    with warnings.catch_warnings(action="ignore"), private_server(task.scratch, task.cores):
        frames = h2o_models.Frames(task.scratch, X.shape[1])
        few, behind = frames.upload(X[:H2O_ROWS]), frames.upload(background)
        for name, cuts in (("DRF", "AUTO"), ("XRT", "Random")):
            forest = H2ORandomForestEstimator(model_id=name, histogram_type=cuts, seed=0)
            forest.train(y=h2o_models.LABEL, training_frame=frames.upload(*task.head))
            seconds, theirs = best_time(
                lambda: forest.predict_contributions(few, background_frame=behind),  # noqa: B023
                8,  # Long enough for a second run, by which time the JVM has warmed up.
            )
            values = theirs.as_data_frame().reindex(columns=frames.columns, fill_value=0).to_numpy()
            model = h2o_models.candidate(forest, frames, task)
            rows.append(row(model, X, background, "H2O's `background_frame`", seconds, values))
    return rows


def prepared(folder: str) -> tuple[Task, np.ndarray, np.ndarray]:
    window = build_design(read_panel(data_file("ETTh1.csv"), SETTINGS), SETTINGS).window(0)
    task = Task.of(window, 0, loky.cpu_count(), SETTINGS, Path(folder))
    return task, window.test.X[window.explained], window.train.X[window.background]


@contextmanager
def saved_fit() -> Iterator[Path]:
    """A folder with AutoGluon's models, some rows to explain, and the background."""
    with tempfile.TemporaryDirectory() as folder:
        task, X, background = prepared(folder)
        autogluon.fit(task)
        np.savez(Path(folder, "tables.npz"), X[::20], background)
        yield Path(folder)


def main() -> None:
    prepare()
    with tempfile.TemporaryDirectory() as folder:
        given = prepared(folder)
        rows = [*bags(*given), *forests(*given)]
    columns = ["model", "peer", "ours, ms a row", "peer, ms a row", "ratio", "difference"]
    print_table("AutoML models on ETTh1, 2,000 rows, all cores", columns, rows)


if __name__ == "__main__":
    main()
