"""H2O AutoML over its boosted trees, forests and linear model."""

import math
import re
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from rashomon_lab.ingest.errors import InputError
from rashomon_lab.training.engines.candidate import Candidate, Failure, Task, require_extra
from rashomon_lab.training.options import TrainingOptions

LIBRARIES = ("h2o",)
SETTINGS = ("max_models", "budget")


def check(options: TrainingOptions) -> None:
    require_extra("h2o", "h2o")
    if not shutil.which("java"):
        raise InputError(
            "H2O needs Java on PATH. Install it with: sudo apt-get install default-jre-headless "
            "(on macOS: brew install openjdk@17)"
        )


@contextmanager
def search(task: Task) -> Iterator[list[Candidate | Failure]]:
    import h2o
    from h2o.automl import H2OAutoML

    from rashomon_lab.training.engines.h2o_jvm import private_server
    from rashomon_lab.training.engines.h2o_models import LABEL, Frames, candidate

    # Frames and models end with the server, which lasts for one fit.
    with warnings.catch_warnings(action="ignore"), private_server(task.scratch, task.cores):
        frames = Frames(task.scratch, len(task.features), task.is_classes)
        tail = frames.upload(*task.tail)
        automl = H2OAutoML(
            max_models=task.options.max_models or 20,
            max_runtime_secs=task.options.budget or 0,
            # So that one slow model cannot leave a set of one.
            max_runtime_secs_per_model=math.ceil((task.options.budget or 0) / 10),
            include_algos=["GBM", "XGBoost", "DRF", "GLM"],
            nfolds=0,  # Random folds would let models see the future.
            distribution="bernoulli" if task.is_classes else "gaussian",
            stopping_metric="logloss" if task.is_classes else "MAE",
            seed=task.seed,
            verbosity=None,
        )
        automl.train(
            y=LABEL,
            training_frame=frames.upload(*task.head),
            validation_frame=tail,
            leaderboard_frame=tail,
        )
        state = h2o.api(f"GET /99/AutoML/{automl.project_name}")
        models = [h2o.get_model(each["name"]) for each in state["leaderboard"]["models"]]
        if task.options.keep_models:
            for model in models:
                h2o.save_model(model, str(task.scratch / "models"))
        messages = (event["message"] for event in state["event_log"]["events"])
        failed = filter(None, map(partial(re.match, r"(\w+?)_AutoML\w* .*failed: (.*)"), messages))
        yield [
            *(candidate(model, frames, task) for model in models),
            *(Failure(found[1], found[1].partition("_")[0], found[2]) for found in failed),
        ]
