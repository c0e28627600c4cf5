import os
import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import rashomon_lab
from tests.product import sales
from tests.test_reports.browsing import LONG, NAMES, STUDY, settle

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="package")
def lab(tmp_path_factory):
    """A study with two methods and odd names, one of noise, and an import with two engines."""
    folder, rng = tmp_path_factory.mktemp("page"), np.random.default_rng(0)
    keys = [["A", "B"], [0, 1], ["m1", "m2", "m3"]]
    scores = pd.MultiIndex.from_product(keys, names=["engine", "window", "model"]).to_frame(False)
    values = scores.merge(pd.DataFrame({"feature": list("uvwxy")}), how="cross")
    values.assign(value=rng.random(len(values)), method="theirs").to_csv(
        folder / "v.csv", index=False
    )
    scores.assign(val_mae=1 + rng.random(len(scores)) / 25).to_csv(folder / "s.csv", index=False)
    rashomon_lab.import_shap(folder / "v.csv", folder / "s.csv", study="outside", out=folder)

    noise = sales(300).assign(sales=rng.normal(size=300))
    noise.to_csv(folder / "my noise.csv", index=False)
    small = {"lags": 1, "calendar": False, "windows": 2, "out": folder}
    rashomon_lab.run(folder / "my noise.csv", target="sales", seeds=1, max_models=4, **small)

    table = sales(500).rename(columns=dict(zip(["price", "promo", "weather"], NAMES, strict=False)))
    table[NAMES[3]] = table[NAMES[0]] + rng.normal(0, 0.5, len(table))
    table["constructor"] = rng.normal(size=len(table))
    table[LONG] = rng.choice(["<i>low", "high"], len(table))
    table["sales"] += table[LONG].eq("high") * 2
    lab = rashomon_lab.run(
        table,
        target="sales",
        known=[*NAMES, LONG, "constructor"],
        study=STUDY,
        method=["interventional", "saabas"],
        seeds=2,
        max_models=5,
        interactions=True,
        by=LONG,
        group=f"copies={NAMES[0]},{NAMES[3]}",
        **small,
    )
    assert lab.sign("the price", lowers=NAMES[0], eps=0.3) or lab.sign(
        "it", raises=NAMES[1], eps=0.3
    )
    return lab


@pytest.fixture(scope="package")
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
