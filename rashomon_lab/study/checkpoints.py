"""Finished fits on disk, so that none is trained twice.

    results/STUDY/ENGINE-HASH/plan.json             the settings, the seeds and the windows
    results/STUDY/ENGINE-HASH/seed0-window0-KEY/    a Parquet file a table, and manifest.json

HASH stands for the settings and KEY for the window, so results that differ in either cannot meet.
Format 1 had the data's hash among the settings, and no KEY.
"""

import hashlib
import json
import os
import re
import tempfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter

from rashomon_lab.ingest.errors import InputError

if TYPE_CHECKING:
    import pyarrow as pa

FORMAT = 2
TABLES = (
    "fits",
    "models",
    "predictions",
    "explanations",
    "shap_values",
    "interactions",
    "previous_shap_values",
)

Fit = tuple[int, int]
"""A seed and a window."""
Files = dict[str, Path]
"""A saved fit's files, by table."""


@dataclass(frozen=True)
class Plan:
    """The fits of one study under one engine."""

    study: str
    engine: str
    settings: dict[str, Any]
    seeds: int
    windows: tuple[str, ...]
    """The key of each window. Those of format 1 are empty."""
    data_hash: str
    cutoffs: tuple[dict[str, Any], ...] = ()
    """Of each window. Format 1 has none."""

    @property
    def fits(self) -> list[Fit]:
        return [(seed, window) for window in range(len(self.windows)) for seed in range(self.seeds)]

    def folder(self, root: Path, fit: Fit | None = None) -> Path:
        # A name can be any text, so its folder takes a harmless part of it and a hash of the whole.
        study = f"{re.sub(r'[^A-Za-z0-9]+', '_', self.study)[:40]}-{digest(self.study)}"
        folder = root / study / f"{self.engine}-{digest(self.settings)}"
        if fit is None:
            return folder
        return folder / f"seed{fit[0]}-window{fit[1]}-{self.windows[fit[1]]}".removesuffix("-")

    def begun(self, root: Path) -> dict[Fit, Path]:
        """Its fits that have a folder, whether they finished or failed."""
        found = {}
        for folder in self.folder(root).glob("seed*-window*"):
            if named := re.match(r"seed(\d+)-window(\d+)", folder.name):
                fit = int(named[1]), int(named[2])
                is_wanted = fit[0] < self.seeds and fit[1] < len(self.windows)
                if is_wanted and folder == self.folder(root, fit):
                    found[fit] = folder
        return found


def digest(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, sort_keys=True)
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def save_plan(root: Path, plan: Plan) -> None:
    folder = plan.folder(root)
    folder.mkdir(parents=True, exist_ok=True)
    _write(folder / "plan.tmp", json.dumps({"format": FORMAT} | asdict(plan)).encode())
    (folder / "plan.tmp").replace(folder / "plan.json")


def read_plans(root: Path, study: str | None = None) -> list[Plan]:
    """A file that is no plan of ours, or lies in another plan's folder, is passed over."""
    plans = []
    for path in sorted(root.glob("*/*/plan.json")):
        record = _read_record(path)
        with suppress(ValueError, KeyError, TypeError):
            if record["format"] == 1:
                record["windows"] = [""] * record["windows"]
                record["data_hash"] = record["settings"]["data_hash"]
            plan = TypeAdapter(Plan).validate_python(record)
            if study in (None, plan.study) and plan.folder(root) == path.parent:
                plans.append(plan)
    return plans


def save_result(folder: Path, tables: Mapping[str, "pa.Table"], scratch: Path) -> Files:
    """Write the whole result or nothing."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    draft = Path(tempfile.mkdtemp(dir=scratch), "result")
    draft.mkdir()
    checksums = {}
    for name, table in tables.items():
        keys = [field.name for field in table.schema if not pa.types.is_floating(field.type)]
        sink = pa.BufferOutputStream()
        pq.write_table(table, sink, use_dictionary=keys, write_statistics=False)
        content = sink.getvalue()
        _write(draft / f"{name}.parquet", content)
        checksums[name] = zlib.crc32(content)
    _write(draft / "manifest.json", json.dumps({"format": FORMAT, "crc32": checksums}).encode())
    _remove_result(folder)  # What is there has failed, or is damaged.
    folder.mkdir(exist_ok=True)
    # The manifest goes last, since it is what makes the result count.
    for name in (*(f"{table}.parquet" for table in tables), "manifest.json"):
        (draft / name).replace(folder / name)
    return {table: folder / f"{table}.parquet" for table in tables}


def has_result(folder: Path) -> bool:
    return (folder / "manifest.json").exists()


def read_result(folder: Path) -> Files | None:
    """None unless all files are there and whole."""
    checksums = _read_record(folder / "manifest.json").get("crc32")
    if not isinstance(checksums, dict) or not {"fits", "models"} <= set(checksums) <= set(TABLES):
        return None
    files = {table: folder / f"{table}.parquet" for table in checksums}
    for table, file in files.items():
        if not file.exists() or zlib.crc32(file.read_bytes()) != checksums[table]:
            return None
    return files


def save_failure(folder: Path, reason: str) -> None:
    folder.mkdir(exist_ok=True)
    (folder / "failure.txt").write_text(reason, "utf-8")


def read_failure(folder: Path) -> str | None:
    file = folder / "failure.txt"
    return file.read_text("utf-8") if file.exists() else None


def remove_plan(root: Path, plan: Plan) -> None:
    """Delete the files that we wrote, by name. A folder that holds any other stays."""
    folder = plan.folder(root)
    for fit in folder.glob("seed*-window*"):
        _remove_result(fit)
    (folder / "plan.json").unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()
        folder.parent.rmdir()


def remove_other_windows(root: Path, plan: Plan) -> None:
    """Delete the fits that have the plan's settings, but windows that it no longer has."""
    names = {plan.folder(root, (0, n)).name.partition("-")[2] for n in range(len(plan.windows))}
    for fit in plan.folder(root).glob("seed*-window*"):
        if fit.name.partition("-")[2] not in names:
            _remove_result(fit)


def _remove_result(folder: Path) -> None:
    with suppress(OSError):
        for name in ("manifest.json", "failure.txt", *(f"{table}.parquet" for table in TABLES)):
            (folder / name).unlink(missing_ok=True)
        folder.rmdir()


def _read_record(path: Path) -> dict[str, Any]:
    """Empty if the file is absent or is no record of ours."""
    try:
        record = json.loads(path.read_bytes())
        version = int(record["format"])
    except (FileNotFoundError, IsADirectoryError, ValueError, KeyError, TypeError):
        return {}
    if version > FORMAT:
        raise InputError(
            f"{path} has format {version}, and this Rashomon Lab reads up to {FORMAT}: upgrade it."
        )
    return dict(record)


def _write(path: Path, content: Any) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
