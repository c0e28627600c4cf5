"""The page in a real browser."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pandas as pd

import rashomon_lab
from rashomon_lab.reports.charts import EXHIBITS
from tests.product import rashomon
from tests.test_reports.browsing import (
    LONG,
    NAMES,
    STUDY,
    choose,
    labels,
    marks,
    pick,
    saved,
    settle,
    shown,
)


def test_the_verdict_comes_first_and_every_chart_is_drawn(page, lab):
    assert lab.verdict()["reason"][0] in page.locator("main section").first.inner_text()
    choose(page, eps="0.3")
    assert [name for name in EXHIBITS if not marks(page, name)] == []
    assert lab.out.report.stat().st_size < 3e6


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
    found = labels(page, "importance")
    assert {*NAMES, "constructor", "the latest sales"} <= set(found)
    assert LONG.replace(" ", "") in "".join(found).replace(" ", "")  # It wraps.
    assert page.locator("img, figure b, figure i, select b, article b, li b, pre b").count() == 0


def test_sections_that_an_import_cannot_fill_say_so(page):
    choose(page, study="outside")
    assert "not checked" in page.locator("#verdict").inner_text()
    for name in ("skill", "group_importance", "beeswarm", "dependence", "twins"):
        assert page.locator(f"#{name} .empty").inner_text() == EXHIBITS[name].empty
    assert "not that they add up" in page.locator("#audit").inner_text()


def test_on_a_phone_nothing_runs_off_the_page_and_no_label_is_cut(page):
    page.set_viewport_size({"width": 375, "height": 800})
    choose(page, eps="0.3")
    outside = """all => all.filter(text => {
        const box = text.getBoundingClientRect();
        return box.width && (box.left < 0 || box.right > 375 || text.textContent.includes('…'));
    }).map(text => text.textContent)"""
    assert page.locator("figure svg text").evaluate_all(outside) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_the_view_is_in_the_address_and_back_restores_it(page):
    first = shown(page), marks(page, "importance")
    choose(page, study="outside", engine="B", eps="0.2")
    chosen = shown(page), marks(page, "importance")
    assert chosen[0] == ["outside", "B", "theirs", "0.2"]
    for leave, come_back in (
        (lambda: None, page.reload),
        (lambda: page.goto("data:,"), page.go_back),
    ):
        leave()
        come_back()
        settle(page)
        assert (shown(page), marks(page, "importance")) == chosen
    for _ in range(3):
        page.go_back()
    page.wait_for_function("document.querySelector('[name=study]').value != 'outside'")
    settle(page)
    assert (shown(page), marks(page, "importance")) == first


def test_a_row_of_the_table_of_all_studies_opens_its_view(page):
    page.click("#studies summary")
    assert page.locator("#studies tr").count() == 1 + 5
    page.locator("#studies tr", has_text="theirs").last.locator("a").click()
    page.wait_for_selector("#verdict >> text=outside · B")
    assert shown(page)[:2] == ["outside", "B"]


def test_the_selectors_and_the_verdict_stay_above_a_chart(page):
    page.locator("#beeswarm svg").evaluate(
        "svg => scrollBy(0, svg.getBoundingClientRect().top + 99)"
    )
    on_top = """el => {
        const box = el.getBoundingClientRect();
        return document.elementFromPoint(box.x + 9, box.y + 9) === el;
    }"""
    assert all(each.evaluate(on_top) for each in page.locator("#view select, #badge").all())


def test_on_paper_charts_are_whole_and_the_verdict_has_the_first_page(page):
    page.emulate_media(media="print")
    # A4 less its margins, with the charts as they were drawn for the screen.
    page.add_style_tag(content="body { width: 182mm; margin: 0 }")
    millimetres = "all => all.map(e => e.getBoundingClientRect()[side] * 25.4 / 96)"
    texts = page.locator("svg text:not([opacity='0'])")
    rights = texts.evaluate_all(millimetres.replace("side", "'right'"))
    assert 170 < max(rights) <= 182
    [bottom] = page.locator("#page-one").evaluate_all(millimetres.replace("side", "'bottom'"))
    assert bottom < 297 - 28
    assert page.locator("#page-one #verdict, #page-one #importance svg").count() == 2


def test_a_saved_chart_has_its_own_title_caption_and_name(page, lab):
    name, text = saved(page, "group_importance")
    grouped = lab.sql("from group_verdicts where method = 'interventional' and eps = 0.05")
    verdict = grouped.set_index("study").verdict[STUDY]
    assert verdict != lab.verdict()["verdict"][0]
    assert name.endswith("温度-quick-interventional-0.05-group_importance.svg")
    assert "by group of features" in text
    assert re.search(rf"{verdict.replace('_', ' ')}: .* ranking of groups", text.lower())
    assert "95% interval" in text

    name, text = saved(page, "overview")
    assert (name, "ε = 0.05" in text) == ("all-studies-overview.svg", False)

    choose(page, study="outside")
    text = saved(page, "importance")[1]
    assert ("Skill was not checked" in text, "interval" in text) == (True, False)


def test_without_skill_the_page_and_the_saved_chart_say_not_to_present_it(page, lab):
    assert page.locator("#effects .warning").count() == 0
    choose(page, study="my noise")
    assert "Do not present" in page.locator("#importance .warning").inner_text()
    assert page.locator("#may article").count() == 0
    assert marks(page, "may-not")
    name, text = saved(page, "importance")
    assert (name[:14], "Do not present this chart" in text) == ("Do-not-present", True)
    title = lab.charts(study="my noise")["importance"].to_dict()["title"]["text"]
    assert title.startswith("Do not present")


def test_each_sayable_claim_holds_and_has_its_evidence_and_a_chart(page, lab):
    choose(page, eps="0.3")
    holding = lab.sql("from claims where holds and eps = 0.3 and method = 'interventional'")
    evidence = dict(zip(holding.statement, holding.evidence, strict=True))
    said = [
        each for each in page.locator("#may h3").all() if "the forecast of" in each.inner_text()
    ]
    assert said
    for each in said:
        assert each.locator("+ p").inner_text() == evidence[each.inner_text()]
    assert page.locator("#may article").count() == page.locator("#may article svg").count()


def test_any_feature_can_be_chosen_and_stays_in_the_address(page, lab):
    assert "constructor" in page.locator("#dependence option").all_text_contents()
    pick(page, "dependence", "constructor")
    page.reload()
    settle(page)
    assert set(labels(page, "dependence")) & {*NAMES, "constructor"} == {"constructor"}
    rows = lab.charts(feature="constructor")["dependence"].to_dict()["datasets"]["rows"]
    assert {row["choice"] for row in rows} == {"constructor"}


def test_the_worst_pair_is_that_of_all_fits(page, lab):
    choose(page, eps="0.3")
    sets = lab.sql("from within_fit_stability where method = 'interventional' and eps = 0.3")
    least = sets.set_index("study").min_spearman[STUDY]
    assert f"their ρ is {least:.2f}" in page.locator("#worst_pair").inner_text()
    assert f"{least:.2f}" in labels(page, "pairs")


def test_a_tooltip_leaves_out_what_is_not_known(page):
    choose(page, study="outside")
    bar = page.locator("#importance .mark-rect path").first
    bar.hover(position={"x": 3, "y": 2})
    text = page.locator("#vg-tooltip-element.visible").inner_text()
    assert ("share" in text, "null" in text, "share low" in text) == (True, False, False)


def test_the_study_file_and_the_advice_work_as_copied(page, lab, tmp_path):
    choose(page, study="my noise")
    file, advice = (
        page.locator(f"{place} code").first.inner_text() for place in ("#repeat", "#advice")
    )
    assert tomllib.loads(file)["max_models"] == 4
    (tmp_path / "study.toml").write_text(file)
    (tmp_path / "my noise.csv").write_bytes((lab.out.folder / "my noise.csv").read_bytes())
    stored = lab.sql("from studies").set_index("study").loc["my noise"]
    assert stored.data_hash in page.locator("#repeat").inner_text()
    assert stored.data_hash in rashomon("inspect", "study.toml", cwd=tmp_path).stdout

    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    subprocess.run(advice, shell=True, cwd=tmp_path, env=env, check=True, capture_output=True)
    query = ["select settings from studies", "--format", "json", "--out", lab.out.folder.name]
    [new] = json.loads(rashomon("sql", *query, cwd=tmp_path).stdout)
    assert json.loads(new["settings"]) == json.loads(stored.settings) | {"difference": True}


def test_charts_are_valid_and_show_offline_in_a_notebook(lab):
    charts = lab.charts(eps=0.3)
    assert set(charts) == set(EXHIBITS)
    shown = charts._repr_html_()
    assert shown.count("<svg") == len(EXHIBITS)
    assert "<script" not in shown
    assert "<img" not in shown

    bars = pd.DataFrame(charts["importance"].to_dict()["datasets"]["rows"])
    bars = bars.set_index(bars["column"].fillna(bars["name"]))
    query = "from marts.feature_stability where method = 'interventional' and eps = 0.3"
    expected = lab.sql(query).query("study == @STUDY").set_index("feature")["share"]
    np.testing.assert_allclose(bars["share"], expected[bars.index], rtol=1e-4)


def test_the_command_exports_svg_and_png(lab, tmp_path):
    export = ["report", "--export", tmp_path, "--out", lab.out.folder, "--study", "outside"]
    assert "A, B" in rashomon(*export, status=2).stderr
    rashomon(*export, "--engine", "A")
    assert (tmp_path / "importance.png").read_bytes().startswith(b"\x89PNG")
    assert "u" in set(ET.parse(tmp_path / "importance.svg").getroot().itertext())


def test_an_import_prints_only_its_own_studies(lab, tmp_path, capsys):
    out = shutil.copytree(lab.out.folder, tmp_path / "out")
    values, scores = (
        pd.concat(pd.read_csv(out / file).assign(study=name) for name in ("one", "two"))
        for file in ("v.csv", "s.csv")
    )
    rashomon_lab.import_shap(values, scores, out=out).show()
    assert set(re.findall(r"^(.*) · [AB] ·|· quick ·", capsys.readouterr().out, re.M)) == {
        "one",
        "two",
    }
