"""A user's own model, checked from a real Jupyter kernel that has no ipywidgets."""

from itertools import combinations

import nbformat
import numpy as np
import pytest
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient
from scipy.stats import spearmanr

import rashomon_lab
from tests.product import sales

CELLS = [
    """import lightgbm, pandas as pd, rashomon_lab
from sklearn.dummy import DummyRegressor
table = pd.read_csv("sales.csv")
rows = lightgbm.Dataset(table[["price", "promo", "weather"]], table["sales"])
models = {
    "good": lightgbm.train({"num_leaves": 5, "verbose": -1}, rows, 60),
    "contrary": lightgbm.LGBMRegressor(monotone_constraints=[1, 0, 0], verbose=-1),
    "broken": DummyRegressor(strategy="constant"),
}
lab = rashomon_lab.run(
    table, target="sales", features_as_is=True, engine="quick", models=models, seeds=2, windows=2
)""",
    "lab",
    'lab.charts()["importance"]',
]


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebook")
    sales().to_csv(folder / "sales.csv", index=False)
    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS])
    manager = AsyncKernelManager(transport="ipc", ip=str(folder / "k"))
    NotebookClient(book, manager, timeout=600).execute(cwd=folder, cleanup_kc=True)
    return rashomon_lab.open(folder / "rashomon-out"), [cell.outputs for cell in book.cells]


def test_a_notebook_shows_progress_the_verdict_and_a_chart(notebook):
    running, shown, chart = notebook[1]
    progress, verdict = ("".join(each.text for each in cell) for cell in (running, shown))
    assert "4 of 4" in progress
    assert "Warning" not in progress
    assert all(words in verdict for words in ("Verdict: ", "Your model", "contrary", "Constant"))
    assert "The thin line" in chart[0].data["image/svg+xml"]


def test_a_model_that_may_not_use_the_main_driver_stands_out(notebook):
    found = notebook[0].sql("from own_models where eps = 0.1 and window_id = 1").set_index("model")
    assert found.is_member.to_dict() == {"good": True, "contrary": False, "broken": False}
    assert list(found.leaders["good"]) == ["price", "promo", "weather"]
    assert list(found.members_leaders["contrary"]) == ["price", "promo", "weather"]
    assert found.leaders["contrary"][0] == "promo"
    assert found.reason.notna().to_dict() == {"good": False, "contrary": False, "broken": True}


@pytest.mark.parametrize("model", ["good", "contrary"])
def test_its_agreement_is_scipys(notebook, model):
    lab, with_it, among = notebook[0], [], []
    rows = lab.sql(
        """select seed, model, feature, value, min_eps <= 0.3 and copy_of is null as counts
        from importances join model_scores using (seed, window_id, model) where window_id = 0"""
    )
    for _, fit in rows.groupby("seed"):
        charts = fit.pivot(index="feature", columns="model", values="value")
        others = set(fit.model[fit.counts.fillna(False)]) - {model}
        with_it += [spearmanr(charts[model], charts[other])[0] for other in others]
        among += [spearmanr(charts[a], charts[b])[0] for a, b in combinations(others, 2)]
    found = lab.sql("from own_models where eps = 0.3 and window_id = 0 and model = ?", [model])
    assert found.n_pairs.item() == len(with_it)
    assert found.mean_spearman.item() == pytest.approx(np.mean(with_it))
    assert found.members_spearman.item() == pytest.approx(np.mean(among))
