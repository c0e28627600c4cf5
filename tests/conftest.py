import os
import shutil

import filelock
import pytest

from tests.product import SMALL, rashomon, sales

# Tests run side by side, and OpenMP's threads would spin while they wait for a busy core.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")


@pytest.fixture(scope="session")
def common_folder(tmp_path_factory):
    """One for the whole test run, however many processes it has."""
    folder = tmp_path_factory.getbasetemp()
    return folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder


@pytest.fixture(scope="session")
def unbroken(common_folder):
    """The output folder of a small study that ran undisturbed. Not to be changed."""
    out = common_folder / "unbroken"
    with filelock.FileLock(common_folder / "unbroken.lock"):
        if not (out / "report.html").exists():
            sales().to_csv(common_folder / "sales.csv", index=False)
            rashomon("run", common_folder / "sales.csv", *SMALL, "--out", out)
    return out


@pytest.fixture
def small_run(unbroken, tmp_path):
    """The arguments that run that study again, into `out`."""
    return ["run", unbroken.with_name("sales.csv"), *SMALL, "--out", tmp_path / "out"]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def done(unbroken, out):
    """`out`, holding a copy of that study."""
    return shutil.copytree(unbroken, out)
