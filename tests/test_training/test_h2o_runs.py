"""H2O's server and files, however a run ends."""

import shutil
import signal

import psutil
import pytest

import rashomon_lab
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.training.engines import h2o as engine
from rashomon_lab.training.engines.candidate import EngineDied, attempt
from tests.product import SMALL, marked_processes, rashomon, sales, start, wait_until
from tests.shared_data import shared
from tests.test_training.small_task import BACKGROUND, X, task

pytest.importorskip("h2o")
pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="needs Java")


def jvms():
    return [p for p in psutil.Process().children(recursive=True) if p.name() == "java"]


def test_the_audit_catches_xrts_own_contributions_on_etth1_and_passes_ours(tmp_path, out):
    lines = shared("benchmarks/ETTh1.csv").read_text().splitlines(keepends=True)
    (tmp_path / "ett.csv").write_text("".join(lines[:1200]))
    rashomon(
        *("run", tmp_path / "ett.csv", "--target", "HUFL", "--engine", "h2o", "--out", out),
        *("--method", "interventional", "--method", "path_dependent", "--sampled-rows", 50),
        *("--max-models", 10, "--seeds", 1, "--windows", 1),
        mark=out,
    )
    audit = rashomon_lab.open(out).sql("from marts.explanations")
    assert audit.query("method == 'interventional'")["is_sound"].all()
    xrt = audit.query("family == 'XRT'").set_index("method")
    assert xrt["is_sound"].to_dict() == {"interventional": True, "path_dependent": False}
    assert "misses the prediction" in xrt["reason"]["path_dependent"]
    assert not marked_processes(out)
    assert not list(out.glob(".rashomon/scratch/*"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_the_server_ends_with_a_stopped_run(number, tmp_path, out):
    sales().to_csv(tmp_path / "sales.csv", index=False)
    run = start("run", tmp_path / "sales.csv", *SMALL, "--engine", "h2o", "--out", out, mark=out)
    wait_until(lambda: list(out.glob(".rashomon/scratch/*/rows.parquet")))
    assert "java" in [process.name() for process in marked_processes(out)]
    run.send_signal(number)
    _, stderr = run.communicate(timeout=60)
    assert "Traceback" not in stderr
    wait_until(lambda: not marked_processes(out), 20)
    if number == signal.SIGINT:
        assert run.returncode == 3
        assert not list(out.glob(".rashomon/scratch/*"))


def test_a_killed_server_fails_the_fit_and_not_its_models(tmp_path):
    with engine.search(task(tmp_path, max_models=1)) as [model]:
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


def test_missing_java_is_reported_with_its_command(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="apt-get install"):
        engine.check()
