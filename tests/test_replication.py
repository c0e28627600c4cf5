"""The replication's tables, on a study whose one broken explanation is known."""

import runpy
from dataclasses import replace

import pandas as pd
import pytest

import rashomon_lab
from rashomon_lab.warehouse.load import load
from tests.product import ROOT
from tests.synthetic import trained_study


def test_the_tables_show_a_collapse_only_under_the_broken_method(tmp_path, capsys):
    pytest.importorskip("tabulate")
    planted = trained_study(
        "etth1",
        (16.0, 8.0, 4.0, 2.0),
        engines=("autogluon", "h2o"),
        methods=("interventional", "path_dependent"),
        n_seeds=1,
        n_windows=2,
    )
    values, models = (pd.concat(planted.tables[name]) for name in ("shap_values", "models"))
    is_broken = values.eval("model == 'model_3' and method == 'path_dependent' and window_id == 1")
    # Its order is turned round, and it swamps the others.
    values["value"] *= (1e3 ** values.feature.str[1].astype(int)).where(is_broken, 1).to_numpy()
    models["family"] = models.family.where(models.model != "model_3", "XRT")
    tables = {**planted.tables, "shap_values": [values], "models": [models]}
    load(tmp_path / "warehouse.duckdb", [replace(planted, tables=tables)])
    lab = rashomon_lab.open(tmp_path)
    lab.refresh()

    runpy.run_path(ROOT / "studies" / "replicate.py")["print_tables"](lab)
    printed = " ".join(capsys.readouterr().out.split())
    assert "| etth1 | 0.792 | 1.000 | 0.811 | 1.000 |" in printed
    assert "| etth1 | h2o | 4.0 | 1.000 | 1.000 | 1.000 | 100% | 100% |" in printed
    assert "| etth1 | 2 | 1.000 | -1.000 | 1.000 | 1.000 | 1.000 |" in printed
    assert "| h2o | XRT | path_dependent | 2 | 1 |" in printed
    assert "| etth1 | h2o | 4/4, 4/4 |" in printed
