import os
import shutil
import signal
import urllib.error
import urllib.request

import numpy as np
import psutil
import pytest
from scipy.special import expit

import rashomon_lab
from rashomon_lab.training.engines import h2o_models
from rashomon_lab.training.engines.h2o_jvm import private_server
from tests.product import marked_processes, rashomon, shops, start, wait_until
from tests.shared_data import shared
from tests.test_training import tasks
from tests.test_training.tasks import miss, task_of, window_of

pytestmark = pytest.mark.skipif(
    not shutil.which("java") and not os.environ.get("CI"), reason="needs Java on PATH"
)


@pytest.fixture(scope="module")
def train(tmp_path_factory):
    """Fits one of AutoML's families in a server that the tests share."""
    from h2o import estimators

    families = {
        "GBM": lambda: estimators.H2OGradientBoostingEstimator(ntrees=10, seed=1),
        "XGBoost": lambda: estimators.H2OXGBoostEstimator(ntrees=10, seed=1),
        "DRF": lambda: estimators.H2ORandomForestEstimator(ntrees=5, seed=1),
        "XRT": lambda: estimators.H2ORandomForestEstimator(
            ntrees=10, seed=1, histogram_type="Random"
        ),
        "GLM": lambda: estimators.H2OGeneralizedLinearEstimator(),
    }
    folder = tmp_path_factory.mktemp("h2o")

    def fit(family, task):
        frames = h2o_models.Frames(folder, len(task.features), task.is_classes)
        model = families[family]()
        model.train(y=h2o_models.LABEL, training_frame=frames.upload(task.X, task.y))
        return model, frames, h2o_models.candidate(model, frames, task)

    with private_server(folder, 1):
        yield fit


@pytest.mark.parametrize("family", ["GBM", "XGBoost", "DRF", "GLM"])
def test_classifiers_are_explained_in_the_log_odds_of_h2os_own_probability(train, family, tmp_path):
    model, frames, found = train(family, tasks.task_of_classes(tmp_path, sampled_rows=4))
    own = h2o_models.download(model.predict(frames.of(tasks.X)))["p1"]
    result = found.explainers["interventional"](tasks.X, tasks.BACKGROUND)
    np.testing.assert_allclose(expit(found.predict(tasks.X)), own, atol=1e-4)
    assert result.is_exact == (family != "DRF")
    assert miss(result, found.predict, tasks.X) < 1e-5


@pytest.mark.parametrize("family", ["GBM", "XGBoost", "DRF", "XRT", "GLM"])
def test_values_equal_h2os_own_against_a_background(train, family, tmp_path):
    window = window_of()
    window.train.X[:, 0] = 1  # H2O drops a constant column.
    model, frames, found = train(family, task_of(window, tmp_path))
    X, background = window.test.X, window.train.X[:400:20]
    assert np.isnan(X[:30]).any()
    ours = found.explainers["interventional"](X, background)
    assert (
        miss(ours, lambda rows: model.predict(frames.upload(rows)).as_data_frame()["predict"], X)
        < 1e-5
    )

    theirs = model.predict_contributions(
        frames.upload(X[:30]), background_frame=frames.upload(background)
    )
    expected = theirs.as_data_frame().reindex(columns=frames.columns, fill_value=0)
    np.testing.assert_allclose(ours.values[:30], expected, atol=1e-5)


@pytest.mark.parametrize("family", ["GBM", "XGBoost", "DRF"])
def test_rows_that_lie_on_a_threshold_add_up(train, family, tmp_path):
    window, rng = window_of(), np.random.default_rng(0)
    model, frames, found = train(family, task_of(window, tmp_path))
    trees, X = h2o_models.to_trees(model, frames.columns), window.train.X[:500].copy()
    for feature in range(X.shape[1]):
        cuts = trees.threshold[(trees.left >= 0) & (trees.feature == feature)]
        X[:, feature] = rng.choice([*cuts[np.isfinite(cuts)], 0], len(X))
    assert miss(found.explainers["interventional"](X, X[:5]), found.predict, X) < 1e-5


def test_trees_of_one_leaf_count_towards_the_base_value(train, tmp_path):
    """Far from its start of 0.5, XGBoost's penalty makes every split a loss."""
    from h2o.tree import H2OTree

    task = tasks.task(tmp_path)
    task.y[:] += 100
    model, _, found = train("XGBoost", task)
    assert len(H2OTree(model, 0)) == 1 < len(H2OTree(model, 9))
    result = found.explainers["interventional"](tasks.X, tasks.BACKGROUND)
    assert miss(result, found.predict, tasks.X) < 1e-4


def test_trees_that_a_stale_summary_leaves_out_are_read(train, tmp_path, monkeypatch):
    """The summary of a model that the budget cut short dates from its last scoring."""
    model, _, found = train("GBM", tasks.task(tmp_path))
    monkeypatch.setattr(type(model), "summary", lambda _: {"number_of_trees": [5]}, raising=False)
    result = found.explainers["interventional"](tasks.X, tasks.BACKGROUND)
    assert miss(result, found.predict, tasks.X) < 1e-4


def test_the_server_answers_nobody_without_its_password(train):
    import h2o

    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="401"):
        direct.open(f"{h2o.connection().base_url}/3/Frames")


def test_xrts_own_contributions_do_not_add_up_where_ours_do(train, tmp_path):
    window = window_of(shared("benchmarks/ETTh1.csv"), target="HUFL", calendar=True)
    _, _, found = train("XRT", task_of(window, tmp_path))
    X, background = window.test.X[:200], window.train.X[window.background]
    # How far they miss varies wildly from forest to forest, so the yardstick is the audit's limit.
    allowed = 1e-4 * found.predict(X).std()
    assert miss(found.explainers["path_dependent"](X, background), found.predict, X) > 10 * allowed
    assert miss(found.explainers["interventional"](X, background), found.predict, X) < 1e-5


def test_the_server_listens_on_loopback_only(train):
    [jvm] = [child for child in psutil.Process().children(True) if child.name() == "java"]
    addresses = {each.laddr.ip.removeprefix("::ffff:") for each in jvm.net_connections("inet")}
    assert addresses == {"127.0.0.1"}


@pytest.fixture
def run(tmp_path):
    shops().to_csv(tmp_path / "shops.csv", index=False)
    data = ["run", tmp_path / "shops.csv", "--target", "sales", "--id", "shop", "--lags", 1]
    search = ["--engine", "h2o", "--max-models", 4, "--seeds", 1, "--windows", 1]
    return [*data, "--known", "price,event", *search, "--out", tmp_path / "out"]


def training_jvm(out):
    """Waits until the rows have been sent to it."""
    wait_until(lambda: list(out.glob(".rashomon/scratch/*/rows.parquet")))
    [jvm] = [process for process in marked_processes(out) if process.name() == "java"]
    return jvm


def test_a_fit_whose_jvm_is_killed_is_done_again_and_all_members_are_sound(run, out):
    process = start(*run, "--method", "interventional", "--method", "path_dependent", mark=out)
    training_jvm(out).kill()
    stdout, stderr = process.communicate(timeout=400)
    assert process.returncode == 0, stderr
    assert "H2O" not in stdout
    audit = rashomon_lab.open(out).sql("from marts.explanations").set_index(["method", "family"])
    assert audit.loc["interventional", "is_sound"].all()
    assert len(audit.loc["interventional"]) == 4
    assert audit.loc[("path_dependent", "GLM"), "status"].item() == "not_applicable"
    assert not marked_processes(out)
    assert not list(out.glob(".rashomon/scratch/*"))


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 3), (signal.SIGKILL, -9)])
def test_the_jvm_ends_with_a_stopped_run(run, out, number, status):
    process = start(*run, mark=out)
    training_jvm(out)
    process.send_signal(number)
    process.communicate(timeout=60)
    assert process.returncode == status
    wait_until(lambda: not marked_processes(out), 20)
    assert number == signal.SIGKILL or not list(out.glob(".rashomon/scratch/*"))


def test_missing_java_is_named_before_any_training(run, out, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "apt-get install" in rashomon(*run, "--engine", "quick", status=2).stderr
    assert not out.exists()
