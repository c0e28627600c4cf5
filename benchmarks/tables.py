"""The test loss of the best quick model on a table, beside a tuned LightGBM on the same rows."""

import argparse
import tempfile
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, mean_absolute_error

from rashomon_lab.ingest.design.design import Design
from rashomon_lab.output import Output
from rashomon_lab.study import sources, stages
from rashomon_lab.warehouse.dbt import refresh
from rashomon_lab.warehouse.query import query

TRIALS = 20
BEST = """
select avg(coalesce(test_log_loss, test_mae)) from marts.model_scores where score_rank = 1
"""


def tuned_loss(design: Design, window_id: int) -> float:
    """A random search, stopped early and chosen on the validation rows, with text as categories."""
    split, y = design.splits[window_id], design.panel.target
    X, is_classes = pd.DataFrame(design.panel.covariates), design.task == "classification"
    random, found = np.random.default_rng(window_id), []
    for _ in range(TRIALS):
        choices = {
            "objective": "binary" if is_classes else random.choice(["l1", "l2", "huber"]),
            "metric": "binary_logloss" if is_classes else "l1",
            "learning_rate": 0.05,
            "num_leaves": int(2 ** random.uniform(3, 7)),
            "min_data_in_leaf": int(2 ** random.uniform(1, 6)),
            "feature_fraction": random.uniform(0.4, 1),
            "bagging_fraction": random.uniform(0.6, 1),
            "lambda_l2": 10 ** random.uniform(-2, 1),
        }
        train = lightgbm.Dataset(X.iloc[split.train], y[split.train])
        booster = lightgbm.train(
            choices | {"bagging_freq": 1, "num_threads": 1, "verbose": -1},
            train,
            2000,
            valid_sets=[train.create_valid(X.iloc[split.val], y[split.val])],
            callbacks=[lightgbm.early_stopping(40, verbose=False)],
        )
        found.append((booster.best_score["valid_0"][choices["metric"]], booster))
    best = min(found, key=lambda each: each[0])[1]
    score = log_loss if is_classes else mean_absolute_error
    return float(score(y[split.test], best.predict(X.iloc[split.test])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("target")
    given = parser.parse_args()
    chosen = {"target": given.target, "features_as_is": True, "seeds": 1}
    chosen |= {"explain_rows": 50, "refits": 0}  # These spare time, and change no model.
    run = stages.prepare(*sources.resolve(given.table, chosen), {})
    with tempfile.TemporaryDirectory() as folder:
        out = Output(Path(folder))
        with out.exclusive():
            stages.train(run, out)
            refresh(out.warehouse, out.dbt)
        quick = query(out.warehouse, BEST).iloc[0, 0]
    tuned = np.mean([tuned_loss(run.design, n) for n in range(run.design.n_windows)])
    print(f"| {given.table.name} | {quick:.4f} | {tuned:.4f} | {quick / tuned - 1:+.1%} |")


if __name__ == "__main__":
    main()
