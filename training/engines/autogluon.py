"""AutoGluon's TabularPredictor, with bagging and stacking."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.sampling import spread_sample
from rashomon_lab.training.engines.autogluon_models import Models, as_frame
from rashomon_lab.training.engines.candidate import Candidate, Failure, Task, require_extra
from rashomon_lab.training.memory import available_memory
from rashomon_lab.training.options import TrainingOptions

LIBRARIES = ("autogluon.tabular", "lightgbm", "xgboost", "catboost", "scikit-learn")
SETTINGS = ("budget", "preset")
CATALOGUE = 2

BUDGET = 300
LABEL = "y"
SEEDS_APART = 1000
"""The folds of a bag take the seeds that follow its own."""
FEWEST_MODELS = 3
SMALL_ROWS = 20_000
SMALL_BOOSTER = {"num_boost_round": 150, "learning_rate": 0.1, "feature_fraction": 0.7}
SMALL_MODELS: dict[str, list[dict[str, Any]]] = {
    "GBM": [SMALL_BOOSTER, SMALL_BOOSTER | {"extra_trees": True, "ag_args": {"name_suffix": "XT"}}],
    "XGB": [{"n_estimators": 150, "max_depth": 5, "subsample": 0.8}],
    "XT": [{"n_estimators": 20, "min_samples_leaf": 10}],
}
"""For a budget in which too few of the preset's models finish. They take seconds on any table."""


def check(options: TrainingOptions) -> None:
    require_extra("autogluon", "autogluon")
    if options.preset == TrainingOptions().preset or Path(options.preset).is_file():
        return
    from autogluon.tabular.configs import presets_configs as presets

    if options.preset not in presets.tabular_presets_dict | presets.tabular_presets_alias:
        raise InputError(
            f'AutoGluon has no preset "{options.preset}". '
            "Usual ones are best_quality, high_quality, good_quality and medium_quality."
        )


@contextmanager
def search(task: Task) -> Iterator[list[Candidate | Failure]]:
    found = _outcomes(fit(task))
    if (
        sum(isinstance(each, Candidate) and each.family != "WeightedEnsemble" for each in found)
        < FEWEST_MODELS
    ):
        found += _outcomes(fit_small(task))
    yield found


def _outcomes(models: Models) -> list[Candidate | Failure]:
    failures = models.predictor.model_failures()
    # AutoGluon takes a full disk for one model's failure, but the fit must be done again.
    for row in failures.itertuples():
        if row.exc_type == "OSError":
            raise OSError(row.exc_str)
    return [
        *models.candidates(),
        *(
            Failure(row.model, row.model.partition("_")[0], f"{row.exc_type}: {row.exc_str}")
            for row in failures.itertuples()
            # Those that the budget cut short, or whose library is not installed, were never tried.
            if row.exc_type not in ("TimeLimitExceeded", "ImportError", "ModuleNotFoundError")
        ),
    ]


def fit(task: Task) -> Models:
    budget = task.options.budget or BUDGET
    choices = {
        "use_bag_holdout": True,
        "dynamic_stacking": False,
        "presets": task.options.preset,
        "time_limit": budget,
        # So that one slow model cannot leave a set of one.
        "ag_args_fit": {"max_time_limit": budget / 4},
        "ag_args_ensemble": {
            "fold_fitting_strategy": "sequential_local",
            "model_random_seed": task.seed * SEEDS_APART,
            "vary_seed_across_folds": True,
        },
    }
    return _fit(task, task.head, task.tail, task.scratch / "models", choices)


def fit_small(task: Task) -> Models:
    """A few single models, on a sample of the rows and with no limit on their time."""

    def sample(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows = spread_sample(len(y), SMALL_ROWS)
        return X[rows], y[rows]

    seeds = {"GBM": "seed", "XGB": "seed", "XT": "random_state"}
    seeded = {
        kind: [each | {seeds[kind]: task.seed} for each in variants]
        for kind, variants in SMALL_MODELS.items()
    }
    choices = {"hyperparameters": seeded, "fit_weighted_ensemble": False}
    return _fit(
        task, sample(*task.head), sample(*task.tail), task.scratch / "models" / "small", choices
    )


def _fit(
    task: Task,
    head: tuple[np.ndarray, np.ndarray],
    tail: tuple[np.ndarray, np.ndarray],
    folder: Path,
    choices: dict[str, Any],
) -> Models:
    from autogluon.features.generators import IdentityFeatureGenerator
    from autogluon.tabular import TabularPredictor

    def labelled(X: object, y: object) -> pd.DataFrame:
        return as_frame(X).assign(**{LABEL: np.asarray(y, int if task.is_classes else float)})

    metric = "mean_absolute_error" if task.trained_for == "mae" else "root_mean_squared_error"

    # These report the lack of torch as an error, for each network. Real failures become rows.
    for name in ("common.utils.resource_utils", "tabular.trainer.abstract_trainer"):
        logging.getLogger(f"autogluon.{name}").setLevel(logging.CRITICAL)
    predictor = TabularPredictor(
        LABEL,
        problem_type="binary" if task.is_classes else "regression",
        eval_metric="log_loss" if task.is_classes else metric,
        path=str(folder),
        verbosity=0,
        learner_kwargs={"random_state": task.seed},
    ).fit(
        labelled(*head),
        # Its folds are random, so its own scores would flatter a time series. The tail does not.
        tuning_data=labelled(*tail),
        num_cpus=task.cores,
        num_gpus=0,
        memory_limit=available_memory() / 2**30,
        # The features are finished, and must stay the ones that the user knows.
        feature_generator=IdentityFeatureGenerator(),
        raise_on_no_models_fitted=False,
        calibrate=False,
        calibrate_decision_threshold=False,
        **choices,
    )
    return Models(predictor, task, task.options.budget or BUDGET)
