"""Whole searches, each with a server of its own."""

import os
import shutil
import socket

import psutil
import pytest

from rashomon_lab.settings import Settings
from rashomon_lab.training.engines import h2o as engine
from rashomon_lab.training.engines.candidate import EngineDied, attempt
from tests.product import ROOT
from tests.test_training.tasks import (
    BACKGROUND,
    X,
    assert_sound_classifiers,
    hosts_called,
    miss,
    task,
)

pytest.importorskip("h2o")
pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="needs Java")


JAVA_21 = ROOT / ".venv-java21"


def jvms(folder):
    found = psutil.process_iter(["name", "cwd"])
    return [each for each in found if each.info == {"name": "java", "cwd": str(folder)}]


def test_a_killed_server_fails_the_fit_and_not_its_models(tmp_path):
    with hosts_called() as hosts, engine.search(task(tmp_path, max_models=1)) as [model]:
        assert hosts == {"127.0.0.1"}
        [java] = jvms(tmp_path)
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
        assert jvms(tmp_path)
        raise ZeroDivisionError
    assert not jvms(tmp_path)


def test_other_requests_cannot_take_the_servers_ports_while_java_starts():
    from rashomon_lab.training.engines.h2o_jvm import _free_ports

    chosen = {port + step for port in (_free_ports() for _ in range(500)) for step in (0, 1)}
    with socket.create_server(("127.0.0.1", 0)) as server:
        for _ in range(500):
            with socket.create_connection(server.getsockname()) as client, server.accept()[0]:
                assert client.getsockname()[1] not in chosen


@pytest.mark.skipif(
    not JAVA_21.exists() and not os.environ.get("CI"), reason="needs Java 21 from .ci/java-21"
)
def test_a_fit_finishes_on_java_21(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(JAVA_21 / "bin"), prepend=os.pathsep)
    with engine.search(task(tmp_path, max_models=1)) as [model]:
        [java] = jvms(tmp_path)
        assert java.exe().startswith(str(JAVA_21.resolve()))
        assert miss(model.explainers["interventional"](X, BACKGROUND), model.predict, X) < 1e-4


def test_a_search_on_classes_gives_sound_explanations():
    assert_sound_classifiers("h2o", Settings(max_models=5, sampled_rows=5, refits=0))
