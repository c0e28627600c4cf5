"""Seconds a row to sample a saved fit's stackers, with whichever version is on the path.

python benchmarks/stacker_row.py FOLDER, where FOLDER has `models` and `tables.npz`.
"""

import sys
import time
from pathlib import Path
from types import SimpleNamespace

import loky
import numpy as np
from autogluon.tabular import TabularPredictor

from rashomon_lab.training.engines.autogluon_models import Models

ROWS = 20

folder = Path(sys.argv[1])
X, background = np.load(folder / "tables.npz").values()
options = SimpleNamespace(sampled_rows=ROWS)
task = SimpleNamespace(
    options=options, seed=0, cores=loky.cpu_count(), is_classes=False, effort=None
)
models = Models(TabularPredictor.load(str(folder / "models")), task, 1).candidates()  # type: ignore[arg-type]
stackers = [each for each in models if each.family == "Stacker"]
# As in a study, the bags of trees come first. They are not timed.
for each in models:
    if each.name.endswith("_BAG_L1"):
        each.explainers["interventional"](X, background)
started = time.perf_counter()
values = [each.explainers["interventional"](X, background).values for each in stackers]
print((time.perf_counter() - started) / ROWS)
np.save(folder / "values.npy", values)
