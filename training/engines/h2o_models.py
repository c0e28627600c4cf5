"""Predicting and explaining with models that live in H2O's server."""

import re
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import h2o
import numpy as np
import pandas as pd
from scipy.special import expit

from rashomon_lab.ingest.sampling import spread_sample
from rashomon_lab.training.engines.candidate import Candidate, Task
from rashomon_lab.training.engines.h2o_jvm import server_errors
from rashomon_lab.training.explain.attribution import Attribution, Explainer, no_pairs
from rashomon_lab.training.explain.convert.from_h2o import to_trees
from rashomon_lab.training.explain.convert.numbers import log_odds
from rashomon_lab.training.explain.exact import explain_linear
from rashomon_lab.training.explain.kernel.interventional import explain_trees
from rashomon_lab.training.explain.kernel.nodes import predict_trees
from rashomon_lab.training.explain.methods import by_permutation
from rashomon_lab.training.explain.sampling import sample_shapley
from rashomon_lab.training.explain.trees import Trees

LABEL = "y"


@dataclass
class Frames:
    """Moves rows to and from the server, under plain column names."""

    folder: Path
    n_features: int
    is_classes: bool = False
    recent: list[tuple[np.ndarray, Any]] = field(default_factory=list)
    trees: dict[str, Trees] = field(default_factory=dict)

    @property
    def columns(self) -> list[str]:
        return [f"f{i}" for i in range(self.n_features)]

    def upload(self, X: np.ndarray, y: np.ndarray | None = None) -> Any:
        # H2O can read a fraction as the float64 just below it, which takes a value that lies on a
        # threshold to the other side. A nudge far smaller than a step of float32 prevents that.
        wide = X.astype(np.float64)
        is_read_exactly = (wide == wide.round()) & (np.abs(wide) < 1e15)
        nudged = np.where(is_read_exactly, wide, wide + np.abs(wide) * 1e-13)
        # As Parquet, so that H2O guesses no types and cannot take a 0/1 column for classes.
        table = pd.DataFrame(nudged, columns=self.columns)
        path = self.folder / "rows.parquet"
        (table if y is None else table.assign(**{LABEL: y})).to_parquet(path, compression=None)
        frame = h2o.upload_file(str(path))
        if y is not None and self.is_classes:
            frame[LABEL] = frame[LABEL].asfactor()
            # Unnamed, the server would drop it along with this reference.
            frame = h2o.assign(frame, f"classes_{uuid4().hex}")
        return frame

    def trees_of(self, model: Any) -> Trees:
        """Read once, since each tree takes a request."""
        if model.model_id not in self.trees:
            self.trees[model.model_id] = to_trees(model, self.columns)
        return self.trees[model.model_id]

    def of(self, X: np.ndarray) -> Any:
        """Every model is asked about the same few tables, so those are sent once."""
        for rows, frame in self.recent:
            if np.array_equal(rows, X, equal_nan=True):
                return frame
        self.recent = [(X.copy(), self.upload(X)), *self.recent[:2]]
        return self.recent[0][1]


def candidate(model: Any, frames: Frames, task: Task) -> Candidate:
    name = re.sub(r"_AutoML_\d+_\d+_\d+", "", model.model_id)
    forecast = partial(predict, model, frames)
    explainers: dict[str, Explainer] = {
        "interventional": partial(interventional, model, frames, task.cores),
        "permutation": partial(by_permutation, forecast, task.effort),
    }
    family = name.partition("_")[0]
    if frames.is_classes and model.algo == "drf":  # A forest's trees add up to a probability.
        explainers["interventional"] = partial(
            sample_shapley, forecast, max_rows=task.effort.rows(), seed=task.seed
        )
        return Candidate(name, family, forecast, explainers)
    if model.algo != "glm":
        explainers["path_dependent"] = lambda X, _: contributions(
            model, frames, X, task.effort.rows()
        )
    return Candidate(name, family, forecast, explainers, partial(pairs, model, frames, task.cores))


@server_errors()
def pairs(
    model: Any, frames: Frames, cores: int, X: np.ndarray, background: np.ndarray
) -> np.ndarray:
    if model.algo == "glm":
        return no_pairs(X, background)
    return explain_trees(frames.trees_of(model), X, background, cores, pairs=True).values


@server_errors()
def predict(model: Any, frames: Frames, X: np.ndarray) -> np.ndarray:
    # `model.predict` starts a job and polls it, which takes longer than the predictions do.
    answer = h2o.api(f"POST /3/Predictions/models/{model.model_id}/frames/{frames.of(X).frame_id}")
    found = download(h2o.get_frame(answer["predictions_frame"]["name"]))
    if not frames.is_classes:
        return found["predict"].to_numpy(float)
    probability = found["p1"].to_numpy(float)
    if model.algo == "drf":
        return log_odds(probability)
    # A probability near 0 or 1 has lost the digits that the model's own terms still have.
    if model.algo == "glm":
        coefficients, intercept, means = _linear_terms(model, frames)
        margins = np.where(np.isnan(X), means, X) @ coefficients + intercept
    else:
        margins = predict_trees(frames.trees_of(model), X.astype(np.float64))
    agrees = np.allclose(expit(margins), probability, rtol=1e-4, atol=1e-7)
    return margins if agrees else log_odds(probability)


@server_errors()
def interventional(
    model: Any, frames: Frames, cores: int, X: np.ndarray, background: np.ndarray
) -> Attribution:
    if model.algo != "glm":
        trees = frames.trees_of(model)
        result = explain_trees(trees, X, background, cores)
        if (trees.left[trees.roots] >= 0).all():
            return result
        # H2OTree gives 0 for a tree of one leaf. Such a tree moves only the base value.
        return replace(result, base_value=float(predict(model, frames, background).mean()))
    coefficients, intercept, means = _linear_terms(model, frames)
    X, background = (np.where(np.isnan(rows), means, rows) for rows in (X, background))
    return explain_linear(coefficients, intercept, X, background)


def _linear_terms(model: Any, frames: Frames) -> tuple[np.ndarray, float, np.ndarray]:
    """The coefficients, the intercept, and the training means, which replace missing values."""
    slopes = model.coef()
    coefficients = np.array([slopes.get(name, 0.0) for name in frames.columns])
    training = h2o.get_frame(model.actual_params["training_frame"])
    means = np.nan_to_num(np.array(training[frames.columns].mean(return_frame=False), float))
    return coefficients, slopes["Intercept"], means


@server_errors()
def contributions(model: Any, frames: Frames, X: np.ndarray, max_rows: int) -> Attribution:
    """H2O's own path-dependent values, as they come: the audit judges them."""
    rows = spread_sample(len(X), max_rows)
    found = download(model.predict_contributions(frames.of(X[rows])))
    return Attribution(
        found.reindex(columns=frames.columns, fill_value=0.0).to_numpy(float),
        float(found["BiasTerm"].mean()),
        is_exact=True,
        rows=rows,
        float32_terms=int(model.summary()["number_of_trees"][0]) + len(frames.columns),
    )


def download(frame: Any) -> pd.DataFrame:
    table = frame.as_data_frame()
    h2o.remove(frame)
    return table
