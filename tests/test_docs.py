"""The manual's commands and examples, run in order in a folder that holds the demo."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

import rashomon_lab
from rashomon_lab.cli import app
from tests.product import ROOT, rashomon

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(page):
    return re.findall(r"^```(sh|python|sql)\n(.*?)^```", page.read_text(), re.M | re.S)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    (folder / "printed.txt").write_text(rashomon("demo", cwd=folder).stdout)
    return folder


def test_the_demo_prints_the_answer_in_the_readme(demo):
    quoted = re.findall(r"^> (.*?)\\?$", PAGES[0].read_text(), re.M)
    printed = re.sub(r"[\d.]+ ", "", " ".join((demo / "printed.txt").read_text().split()))
    assert len(quoted) == 3
    assert [each for each in quoted if re.sub(r"[\d.]+ ", "", each[:-1]) not in printed] == []


# The recipes have a test of their own, on data whose answers are known.
@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p) and p.name != "recipes.md"], ids=lambda page: page.name
)
def test_every_example_runs(page, demo, tmp_path):
    folder = shutil.copytree(demo, tmp_path / "work")
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    programs = {"sh": ["bash", "-e", "-c"], "python": [sys.executable, "-c"]}
    for language, program in {k: programs[k] for k, _ in blocks(page) if k in programs}.items():
        code = "".join(code for kind, code in blocks(page) if kind == language)
        done = subprocess.run([*program, code], cwd=folder, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    for query in (code for kind, code in blocks(page) if kind == "sql"):
        assert len(rashomon_lab.open(folder / "rashomon-out").sql(query).columns)


def test_every_command_and_option_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    commands = typer.main.get_command(app).commands
    wanted = {f"rashomon {name}" for name in commands} | {
        flag for each in commands.values() for p in each.params for flag in p.opts if flag[0] == "-"
    }
    spelt = manual.replace("--no-", "--")
    assert [name for name in sorted(wanted) if not re.search(rf"{name}(?![\w-])", spelt)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
