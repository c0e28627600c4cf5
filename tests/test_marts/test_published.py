"""The figures of Rajasekar's thesis, from its own tables of SHAP values and scores."""

import pandas as pd
import pytest

from tests.shared_data import shared
from tests.test_marts.oracle import assert_close

COLLAPSE = {"study": "electricity", "engine": "h2o", "eps": 0.05}


@pytest.fixture(autouse=True)
def expected():
    return pd.read_csv(shared("published/expected.csv"))


def test_every_published_figure_is_reproduced(mart, expected):
    keys = ["study", "engine", "eps", "aggregation"]
    figures = ["n_members", "mean_spearman", "mean_kendall"]
    found = expected[keys].merge(mart("stability_sensitivity", scope="all"), how="left")
    assert len(found) == 60
    assert_close(found[figures], expected[figures], 1e-6)


def test_the_audit_marks_the_inflated_xrt_explanations_and_no_others(mart):
    found = mart("explanations", study="electricity")
    assert list(found.is_sound) == list(found.family != "XRT")


def test_the_collapse_goes_with_the_unsound_explanations(mart):
    found = mart("stability_sensitivity", **COLLAPSE).set_index(["scope", "aggregation"])
    assert round(found.mean_spearman["all", "magnitude"], 3) == 0.091
    assert round(found.mean_spearman["all", "rank"], 3) == 0.975
    assert (found.mean_spearman["sound"] > 0.95).all()


def test_members_that_were_never_explained_are_counted(mart):
    assert mart("set_sizes", study="ettm1", eps=0.3).n_unexplained.sum() == 11
