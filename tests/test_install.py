"""The package as a stranger gets it: built, and installed away from the checkout."""

import os
import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest

from tests.product import ROOT


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source distribution, so that both are tried."""
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "-n", "-o", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_installs_one_name(wheel):
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"rashomon_lab"}


def test_the_demo_and_dbt_run_from_the_wheel_with_no_java(wheel, tmp_path):
    home = tmp_path / "venv"
    venv.create(home)
    python = home / "bin" / "python"
    install = [sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-deps", wheel]
    subprocess.run(install, check=True)
    # The dependencies are borrowed. That folder's link to the checkout is not followed.
    packages = next(home.glob("lib/*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    def run(*command):
        env = os.environ | {"PATH": str(home / "bin")}
        return subprocess.check_output(command, cwd=tmp_path, env=env, text=True)

    assert str(packages) in run("python", "-c", "import rashomon_lab; print(rashomon_lab.__file__)")
    assert "report.html" in run("rashomon", "demo", "--seeds", "1", "--max-models", "4")
    run("rashomon", "dbt", "docs", "generate")
    assert list(tmp_path.glob("rashomon-out/**/catalog.json"))
    assert not list(packages.glob("rashomon_lab/dbt_project/target"))
