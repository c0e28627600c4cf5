"""AutoGluon's TabularPredictor, with bagging and stacking."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from rashomon_lab.ingest.errors import InputError
from rashomon_lab.training.engines.autogluon_models import Models, as_frame
from rashomon_lab.training.engines.candidate import Candidate, Failure, Task, require_extra
from rashomon_lab.training.memory import available_memory
from rashomon_lab.training.options import TrainingOptions

LIBRARIES = ("autogluon.tabular", "lightgbm", "xgboost", "catboost", "scikit-learn")
SETTINGS = ("budget", "preset")

BUDGET = 300
LABEL = "y"
SEEDS_APART = 1000
"""The folds of a bag take the seeds that follow its own."""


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
    models = fit(task)
    failures = models.predictor.model_failures()
    # AutoGluon takes a full disk for one model's failure, but the fit must be done again.
    for row in failures.itertuples():
        if row.exc_type == "OSError":
            raise OSError(row.exc_str)
    yield [
        *models.candidates(),
        *(
            Failure(row.model, row.model.partition("_")[0], f"{row.exc_type}: {row.exc_str}")
            for row in failures.itertuples()
            # Those that the budget cut short, or whose library is not installed, were never tried.
            if row.exc_type not in ("TimeLimitExceeded", "ImportError", "ModuleNotFoundError")
        ),
    ]


def fit(task: Task) -> Models:
    from autogluon.features.generators import IdentityFeatureGenerator
    from autogluon.tabular import TabularPredictor

    def labelled(X: object, y: object) -> pd.DataFrame:
        return as_frame(X).assign(**{LABEL: y})

    # These report the lack of torch as an error, for each network. Real failures become rows.
    for name in ("common.utils.resource_utils", "tabular.trainer.abstract_trainer"):
        logging.getLogger(f"autogluon.{name}").setLevel(logging.CRITICAL)
    budget = task.options.budget or BUDGET
    predictor = TabularPredictor(
        LABEL,
        problem_type="regression",
        eval_metric="mean_absolute_error",
        path=str(task.scratch / "models"),
        verbosity=0,
        learner_kwargs={"random_state": task.seed},
    ).fit(
        labelled(*task.head),
        # Its folds are random, so its own scores would flatter a time series. The tail does not.
        tuning_data=labelled(*task.tail),
        use_bag_holdout=True,
        dynamic_stacking=False,
        presets=task.options.preset,
        time_limit=budget,
        num_cpus=task.cores,
        num_gpus=0,
        memory_limit=available_memory() / 2**30,
        # The features are finished, and must stay the ones that the user knows.
        feature_generator=IdentityFeatureGenerator(),
        # So that one slow model cannot leave a set of one.
        ag_args_fit={"max_time_limit": budget / 4},
        ag_args_ensemble={
            "fold_fitting_strategy": "sequential_local",
            "model_random_seed": task.seed * SEEDS_APART,
            "vary_seed_across_folds": True,
        },
        raise_on_no_models_fitted=False,
    )
    return Models(predictor, task, budget)
