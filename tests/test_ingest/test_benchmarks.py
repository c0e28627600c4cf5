import hashlib
import threading
import tomllib
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pandas as pd
import pooch
import pytest

from rashomon_lab.ingest.datasets import benchmarks
from rashomon_lab.ingest.datasets.benchmarks import NAMES, Download, fetch_benchmark
from rashomon_lab.ingest.errors import InputError
from tests.shared_data import shared
from tests.test_ingest.samples import design, rows_tested

ETT = b"date,HUFL,OT\n2016-07-01 00:00:00,5.8,30.5\n2016-07-01 01:00:00,5.7,27.8\n"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A folder that stands in for every address, with an empty cache."""
    folder = tmp_path / "served"
    folder.mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    base, digest = f"http://127.0.0.1:{server.server_port}", hashlib.sha256(ETT).hexdigest()
    local = {
        name: [Download(f"{base}/{file.name}", file.sha256 and digest) for file in files]
        for name, files in benchmarks.DOWNLOADS.items()
    }
    monkeypatch.setattr(benchmarks, "DOWNLOADS", local)
    monkeypatch.setattr(pooch, "os_cache", lambda _: tmp_path / "cache")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield folder
    server.shutdown()
    server.server_close()


def test_a_file_is_downloaded_once(served):
    (served / "ETTh1.csv").write_bytes(ETT)
    fetch_benchmark("etth1")
    (served / "ETTh1.csv").unlink()
    path, options = fetch_benchmark("etth1")
    assert (path.read_bytes(), options["target"]) == (ETT, "HUFL")


def test_a_download_with_the_wrong_hash_is_not_kept(served, tmp_path):
    (served / "ETTh1.csv").write_bytes(ETT + b"x")
    with pytest.raises(InputError, match="checksum is wrong"):
        fetch_benchmark("etth1")
    assert not list((tmp_path / "cache").iterdir())


def test_a_failed_download_says_which_file_to_put_where(served, tmp_path):
    with pytest.raises(InputError, match=r"Save http://.*/ETTh2.csv as .*cache.ETTh2.csv"):
        fetch_benchmark("etth2")
    with pytest.raises(InputError, match=r"does not hold etth2.*served.ETTh2.csv"):
        fetch_benchmark("etth2", served)


def test_electricity_is_read_from_the_originals_format(served):
    stamps = pd.date_range("2011-12-31 23:00", periods=405, freq="15min")
    rows = [f'"{t}";{n % 7},5;{(n > 50) * (n % 5)}' for n, t in enumerate(stamps)]
    with zipfile.ZipFile(served / "electricityloaddiagrams20112014.zip", "w") as archive:
        archive.writestr("LD2011_2014.txt", "\n".join(['"";"MT_001";"MT_002"', *rows]))
    data, options = fetch_benchmark("electricity")
    panel = design(data, **options).panel
    assert panel.series_names == ["MT_001", "MT_002"]
    assert (panel.facts["first"], panel.target[0]) == ("2012-01-01T00:15:00", 5.5)
    assert panel.facts["target_missing"] == 46


def test_m4_is_read_from_the_originals_format(served):
    values = np.random.default_rng(0).integers(1, 999, (2, 90)).astype(str).astype(object)
    values[1, 80:] = ""
    rows = [[f"V{n}" for n in range(1, 92)], ["M1", *values[0]], ["M2", *values[1]]]
    lines = (",".join(cell and f'"{cell}"' for cell in row) for row in rows)
    (served / "Monthly-train.csv").write_text("\n".join(lines))
    (served / "M4-info.csv").write_text("M4id,StartingDate\nM1,01-06-86 12:00\nM2,01-01-01 12:00\n")
    data, options = fetch_benchmark("m4_monthly")
    last = rows_tested(design(data, **options).window(1)).groupby("series")["time"].max()
    assert list(last) == [pd.Timestamp("1993-11-01"), pd.Timestamp("2007-08-01")]


@pytest.mark.parametrize(
    ("start", "months", "first"),
    [("01-06-76", 469, "1976-06"), ("01-01-05", 90, "2005-01"), ("01-01-05", 900, "1905-01")],
)
def test_an_m4_series_ends_before_the_competition(tmp_path, start, months, first):
    (tmp_path / "Monthly-train.csv").write_text("V1\nM1" + ",7" * months)
    (tmp_path / "M4-info.csv").write_text(f"M4id,StartingDate\nM1,{start} 12:00\n")
    data, _ = fetch_benchmark("m4_monthly", tmp_path)
    assert data["datetime"][0] == pd.Timestamp(first)


@pytest.mark.parametrize("name", NAMES)
def test_each_benchmark_runs_from_a_named_folder(name):
    data, options = fetch_benchmark(name, shared("benchmarks"))
    made = design(data, **options)
    assert made.window(0).tables["windows"]["test_steps"][0] == options["test_size"]
    assert (made.features["kind"] == "target_lag").sum() == 6


def test_the_monthly_demand_study_keeps_ten_series():
    study = Path(__file__).parents[2] / "studies" / "monthly_demand.toml"
    options = tomllib.loads(study.read_text())
    data = shared(f"benchmarks/{Path(options.pop('data')).name}")
    assert design(data, **options).n_series == 10
