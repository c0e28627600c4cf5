"""Finished fits on disk, so that none is trained twice.

    results/STUDY/ENGINE-HASH/plan.json           the settings, and how many fits are wanted
    results/STUDY/ENGINE-HASH/seed0-window0/      a Parquet file a table, and manifest.json

HASH stands for the settings, so results of different settings cannot meet.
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

from rashomon_lab.ingest.errors import InputError

if TYPE_CHECKING:
    import pyarrow as pa

FORMAT = 1
TABLES = ("fits", "models", "predictions", "explanations", "shap_values")

Fit = tuple[int, int]
"""A seed and a window."""


@dataclass(frozen=True)
class Plan:
    """The fits of one study under one engine."""

    study: str
    engine: str
    settings: dict[str, Any]
    seeds: int
    windows: int

    @property
    def fits(self) -> list[Fit]:
        return [(seed, window) for window in range(self.windows) for seed in range(self.seeds)]

    def folder(self, root: Path, fit: Fit | None = None) -> Path:
        key = _digest(json.dumps(self.settings, sort_keys=True))
        folder = study_folder(root, self.study) / f"{self.engine}-{key}"
        return folder if fit is None else folder / f"seed{fit[0]}-window{fit[1]}"


def study_folder(root: Path, study: str) -> Path:
    """A name can be any text, so the folder takes a harmless part of it and a hash of the whole."""
    return root / f"{re.sub(r'[^A-Za-z0-9]+', '_', study)[:40]}-{_digest(study)}"


def save_plan(root: Path, plan: Plan) -> None:
    folder = plan.folder(root)
    folder.mkdir(parents=True, exist_ok=True)
    _write(folder / "plan.tmp", json.dumps({"format": FORMAT} | asdict(plan)).encode())
    (folder / "plan.tmp").replace(folder / "plan.json")


def read_plans(root: Path, study: str | None = None) -> list[Plan]:
    saved = filter(None, map(_read_record, sorted(root.glob("*/*/plan.json"))))
    return [Plan(**each) for each in saved if study in (None, each["study"])]


def save_result(folder: Path, tables: Mapping[str, "pa.Table"], scratch: Path) -> None:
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
    _remove_result(folder)
    folder.mkdir(exist_ok=True)
    # The manifest goes last, since it is what makes the result count.
    for name in (*(f"{table}.parquet" for table in tables), "manifest.json"):
        (draft / name).replace(folder / name)


def has_result(folder: Path) -> bool:
    return (folder / "manifest.json").exists()


def read_result(folder: Path) -> dict[str, Path] | None:
    """The files of a result by table, or None unless all are there and whole."""
    manifest = _read_record(folder / "manifest.json")
    if manifest is None:
        return None
    files = {table: folder / f"{table}.parquet" for table in manifest["crc32"]}
    for table, file in files.items():
        if not file.exists() or zlib.crc32(file.read_bytes()) != manifest["crc32"][table]:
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


def _remove_result(folder: Path) -> None:
    with suppress(OSError):
        for name in ("manifest.json", "failure.txt", *(f"{table}.parquet" for table in TABLES)):
            (folder / name).unlink(missing_ok=True)
        folder.rmdir()


def _read_record(path: Path) -> dict[str, Any] | None:
    try:
        record = json.loads(path.read_bytes())
        version = record.pop("format")
    except (FileNotFoundError, ValueError, KeyError):
        return None
    if version > FORMAT:
        raise InputError(
            f"{path} has format {version}, and this Rashomon Lab reads up to {FORMAT}: upgrade it."
        )
    return record


def _write(path: Path, content: Any) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
