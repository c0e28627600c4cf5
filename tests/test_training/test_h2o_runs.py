"""Whole searches, each with a server of its own."""

import shutil

import psutil
import pytest

from rashomon_lab.training.engines import h2o as engine
from rashomon_lab.training.engines.candidate import EngineDied, attempt
from tests.test_training.tasks import BACKGROUND, X, hosts_called, task

pytest.importorskip("h2o")
pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="needs Java")


def jvms():
    return [p for p in psutil.Process().children(recursive=True) if p.name() == "java"]


def test_a_killed_server_fails_the_fit_and_not_its_models(tmp_path):
    with hosts_called() as hosts, engine.search(task(tmp_path, max_models=1)) as [model]:
        assert hosts == {"127.0.0.1"}
        [java] = jvms()
        java.kill()
        java.wait()
        with pytest.raises(EngineDied):
            attempt(model.predict, X)
        for explainer in model.explainers.values():
            with pytest.raises(EngineDied):
                attempt(explainer, X, BACKGROUND)


def test_the_server_ends_with_a_failed_fit(tmp_path):
    from rashomon_lab.training.engines.h2o_jvm import private_server

    with pytest.raises(ZeroDivisionError), private_server(tmp_path, cores=1):
        assert jvms()
        raise ZeroDivisionError
    assert not jvms()
