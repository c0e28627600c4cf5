"""What the DATA argument can be: a frame, a file, a study file or the name of a data set."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from rashomon_lab.ingest.datasets.benchmarks import NAMES, fetch_benchmark
from rashomon_lab.ingest.datasets.demo import demo_settings
from rashomon_lab.ingest.design.options import overridden
from rashomon_lab.ingest.read.files import Frame, Source
from rashomon_lab.settings import Settings, parse, read_study_file

NAMED = (*NAMES, "demo")


def resolve(data: str | PathLike[str] | Frame, given: Mapping[str, Any]) -> tuple[Settings, Source]:
    """The settings and the table. Those given outright win over those that come with the data."""
    options = {name: value for name, value in given.items() if value is not None}
    if not isinstance(data, str | PathLike):
        return parse(Settings, {"study": "study"} | options), data

    path = Path(data).expanduser()
    if path.suffix.lower() == ".toml":
        saved = read_study_file(path)
        named = saved.pop("data")
        if isinstance(saved.get("data_dir"), str):
            saved["data_dir"] = path.parent / saved["data_dir"]
        options = {"study": path.stem} | overridden(saved, options)
        path = Path(named) if named in NAMED else _find(named, path.parent, options.get("data_dir"))

    if str(path) in NAMED and not path.is_file():
        folder = parse(Settings, options).data_dir
        source, defaults = (
            fetch_benchmark(str(path), Path(folder) if folder else None)
            if str(path) in NAMES
            else demo_settings()
        )
        return parse(Settings, {"study": str(path)} | overridden(defaults, options)), source
    is_packed = path.suffix.lower() in (".gz", ".bz2", ".xz", ".zip", ".zst")
    return parse(Settings, {"study": (Path(path.stem) if is_packed else path).stem} | options), path


def name_of(data: str | PathLike[str] | Frame) -> str | None:
    """What `run` would take for this data, in its folder. A frame has no name."""
    if not isinstance(data, str | PathLike):
        return None
    path = Path(data).expanduser()
    if path.suffix.lower() == ".toml":
        path = Path(read_study_file(path)["data"])
    return "demo" if path == demo_settings()[0] else path.name


def _find(named: str, beside: Path, data_dir: Any) -> Path:
    """A study file's data: beside that file, or else in the folder of data."""
    path = beside / Path(named).expanduser()
    return Path(str(data_dir)).expanduser() / named if data_dir and not path.exists() else path
