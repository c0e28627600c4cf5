"""The page in a real browser."""

import os
import shutil
import xml.etree.ElementTree as ET

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import rashomon_lab
from rashomon_lab.reports.charts import EXHIBITS
from tests.product import rashomon, sales

NAMES = ["</script><b>x", "a.b[0]", 'it\'s "q"', "温度"]
STUDY = "</script><img src=x> it's <b>温度"
LONG = "a rather long name for a driver, as people do write them"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A trained study with two methods and odd names, and an imported one with two engines."""
    folder, rng = tmp_path_factory.mktemp("page"), np.random.default_rng(0)
    keys = [["A", "B"], [0, 1], ["m1", "m2", "m3"]]
    scores = pd.MultiIndex.from_product(keys, names=["engine", "window", "model"]).to_frame(False)
    values = scores.merge(pd.DataFrame({"feature": list("uvwxy")}), how="cross")
    values.assign(value=rng.random(len(values)), method="theirs").to_csv(
        folder / "v.csv", index=False
    )
    scores.assign(val_mae=1 + rng.random(len(scores)) / 25).to_csv(folder / "s.csv", index=False)
    rashomon_lab.import_shap(folder / "v.csv", folder / "s.csv", study="outside", out=folder)

    table = sales(500).rename(columns=dict(zip(["price", "promo", "weather"], NAMES, strict=False)))
    table[NAMES[3]] = table[NAMES[0]] + rng.normal(0, 0.5, len(table))
    table["constructor"] = rng.normal(size=len(table))
    table[LONG] = rng.choice(["<i>low", "high"], len(table))
    table["sales"] += table[LONG].eq("high") * 2
    return rashomon_lab.run(
        table,
        target="sales",
        known=[*NAMES, LONG, "constructor"],
        study=STUDY,
        method=["interventional", "saabas"],
        lags=1,
        calendar=False,
        seeds=2,
        windows=2,
        max_models=5,
        out=folder,
    )


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium") and not os.environ.get("CI"):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def page(browser, lab):
    """The report. No test may end with a console message or a request to anything else."""
    page, trouble = browser.new_page(viewport={"width": 1280, "height": 800}), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    address = lab.out.report.as_uri()
    ours = (address, "blob:", "data:")
    page.on("request", lambda sent: sent.url.startswith(ours) or trouble.append(sent.url))
    page.goto(address)
    settle(page)
    yield page
    page.close()
    assert not trouble


def settle(page):
    page.wait_for_selector("body[aria-busy=false]", timeout=40_000)


def choose(page, **view):
    for name, value in view.items():
        page.select_option(f"select[name={name}]", value)
        settle(page)


def marks(page, chart):
    found = page.locator(f"#{chart} .role-mark > :is(path, line, text)")
    return found.evaluate_all("all => all.map(mark => mark.outerHTML)")


def test_the_verdict_comes_first_and_every_chart_is_drawn(page, lab):
    assert lab.verdict()["reason"][0] in page.locator("main > section").first.inner_text()
    choose(page, eps="0.3")
    assert [name for name in EXHIBITS if len(marks(page, name)) < 2] == []
    assert lab.out.report.stat().st_size < 5e6


def test_each_selector_changes_the_figures(page):
    for view in ({"eps": "0.3"}, {"method": "saabas"}, {"study": "outside"}, {"engine": "B"}):
        before = marks(page, "importance")
        choose(page, **view)
        assert marks(page, "importance") not in (before, [])


def test_a_family_has_one_colour(page):
    def legend(chart):
        names = page.locator(f"#{chart} .role-legend-label text").all_text_contents()
        symbols = page.locator(f"#{chart} .role-legend-symbol path").all()
        return {
            (name, each.get_attribute("fill")) for name, each in zip(names, symbols, strict=True)
        }

    choose(page, eps="0.02")
    assert set() < legend("by_family") < legend("set_size")


def test_names_show_as_typed(page):
    assert STUDY in page.locator("#verdict").inner_text()
    labels = page.locator("#importance .role-axis-label text").all_text_contents()
    assert {*NAMES, "constructor"} <= set(labels)
    assert LONG.replace(" ", "") in "".join(labels).replace(" ", "")  # It wraps.
    assert page.locator("img, figure b, figure i, select b").count() == 0


def test_sections_that_an_import_cannot_fill_say_so(page):
    choose(page, study="outside")
    assert "not checked" in page.locator("#verdict").inner_text()
    for name in ("skill", "group_importance", "beeswarm", "dependence", "twins"):
        assert page.locator(f"#{name} .empty").inner_text() == EXHIBITS[name].empty


def test_on_a_phone_nothing_runs_off_the_page_and_no_label_is_cut(page):
    page.set_viewport_size({"width": 375, "height": 800})
    choose(page, eps="0.3")
    outside = """all => all.filter(text => {
        const box = text.getBoundingClientRect();
        return box.width && (box.left < 0 || box.right > 375 || text.textContent.includes('…'));
    }).map(text => text.textContent)"""
    assert page.locator("figure svg text").evaluate_all(outside) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_a_chart_saved_from_the_page_carries_its_verdict(page):
    with page.expect_download() as download:
        page.locator("#importance button", has_text="SVG").click()
    assert "verdict: " in "".join(ET.parse(download.value.path()).getroot().itertext())


def test_charts_are_valid_and_show_offline_in_a_notebook(lab):
    charts = lab.charts(eps=0.3)
    assert set(charts) == set(EXHIBITS)
    shown = charts._repr_html_()
    assert shown.count("<svg") == len(EXHIBITS)
    assert "<script" not in shown
    assert "<img" not in shown

    bars = pd.DataFrame(charts["importance"].to_dict()["datasets"]["rows"]).set_index("name")
    query = "from marts.feature_stability where method = 'interventional' and eps = 0.3"
    expected = lab.sql(query).set_index("feature")["share"]
    np.testing.assert_allclose(bars["share"], expected[bars.index], rtol=1e-4)


def test_the_command_exports_svg_and_png(lab, tmp_path):
    export = ["report", "--export", tmp_path, "--out", lab.out.folder, "--study", "outside"]
    assert "A, B" in rashomon(*export, status=2).stderr
    rashomon(*export, "--engine", "A")
    assert (tmp_path / "importance.png").read_bytes().startswith(b"\x89PNG")
    assert "u" in set(ET.parse(tmp_path / "importance.svg").getroot().itertext())
