"""The product as its users meet it: a command, a file, and the marts that come of them."""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from rashomon_lab.warehouse.query import connect

ROOT = Path(__file__).resolve().parents[1]
RASHOMON = str(Path(sys.executable).with_name("rashomon"))
SMALL = ["--target", "sales", "--known", "price", "--known", "promo", "--lags", "2"]
SMALL += ["--seeds", "2", "--windows", "2", "--max-models", "5"]


def sales(days=900, seed=0):
    """Price drives sales, and promotion half as much. The weather does nothing."""
    rng = np.random.default_rng(seed)
    price, promo, weather, noise = rng.normal(size=(4, days))
    return pd.DataFrame(
        {
            "day": pd.date_range("2021-01-01", periods=days),
            "price": price,
            "promo": promo,
            "weather": weather,
            "sales": 50 - 4 * price + 2 * promo + 3 * noise,
        }
    )


def shops(days=260):
    """A panel with a text covariate, a two-valued one, and missing values."""
    rng = np.random.default_rng(0)
    panel = pd.concat([sales(days, shop).assign(shop=f"s{shop}") for shop in range(4)])
    panel["event"] = rng.choice(["none", "fair", "strike"], len(panel))
    panel["promo"] = (panel["promo"] > 0).astype(float)
    panel["sales"] += panel["event"].map({"none": 0, "fair": 3, "strike": -3})
    for column in ("price", "weather", "sales"):
        panel[column] = panel[column].mask(rng.random(len(panel)) < 0.05)
    return panel


def loans(count, seed=0):
    """Debt raises the log-odds of default, and income lowers them half as much. Age is idle."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(count, 3)), columns=["debt", "income", "age"])
    frame["region"] = rng.choice(["north", "mid", "south"], count)
    local = frame["region"].map({"north": 0.3, "mid": 0, "south": -0.3})
    is_bad = rng.logistic(size=count) < -2.2 + 1.6 * frame["debt"] - 0.8 * frame["income"] + local
    frame["outcome"] = np.where(is_bad, "default", "repaid")
    return frame.assign(loan=[f"L{n}" for n in range(count)])


def start(*args, mark="", **popen):
    """`mark` goes into the environment, where every process that this one starts inherits it."""
    return subprocess.Popen(
        [RASHOMON, *map(str, args)],
        env=os.environ | {"RASHOMON_TEST_MARK": str(mark)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **popen,
    )


def rashomon(*args, status=0, **popen):
    process = start(*args, **popen)
    stdout, stderr = process.communicate(timeout=600)
    assert process.returncode == status, stderr
    assert "Traceback" not in stderr
    return subprocess.CompletedProcess(args, status, stdout, stderr)


def wait_until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def logged(out, text):
    log = out / "run.log"
    return log.read_text().count(text) if log.exists() else 0


def marked_processes(mark):
    found = psutil.process_iter(["environ", "status"])
    return [p for p in found if (p.info["environ"] or {}).get("RASHOMON_TEST_MARK") == str(mark)]


def finished_fits(out):
    return {path: path.stat().st_mtime_ns for path in out.glob("results/*/*/*/manifest.json")}


def marts(out):
    """Every mart but `fits`, which holds clock times."""
    with connect(out / "warehouse.duckdb") as warehouse:
        names = warehouse.sql(
            "select table_name from information_schema.tables "
            "where table_schema = 'marts' and table_name != 'fits'"
        ).fetchall()
        return {n: warehouse.sql(f"from marts.{n} order by all").df() for (n,) in names}


def assert_same_marts(out, other):
    ours, theirs = marts(out), marts(other)
    assert ours.keys() == theirs.keys()
    assert len(ours["shap_values"])
    for name in ours:
        pd.testing.assert_frame_equal(ours[name], theirs[name], rtol=1e-9, atol=1e-9, obj=name)
