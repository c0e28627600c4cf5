"""What Python reads of the dbt project, so that it is defined only there."""

import csv
import hashlib
from functools import cache
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parent


@cache
def metric_macros() -> Any:
    """The macros of `macros/metrics.sql` and `macros/losses.sql`, as functions that give SQL."""
    import jinja2

    files = (PROJECT / "macros" / name for name in ("metrics.sql", "losses.sql"))
    return jinja2.Template("".join(file.read_text("utf-8") for file in files)).module


@cache
def metrics() -> dict[str, dict[str, Any]]:
    """By name. The first is the default."""
    found: list[dict[str, Any]] = []
    metric_macros().metrics(caller=found.append)
    return {metric["name"]: metric for metric in found}


def score_columns() -> dict[str, tuple[str, str]]:
    """Names such as `val_mae`, each with its period and metric."""
    return {f"{period}_{name}": (period, name) for name in metrics() for period in ("val", "test")}


@cache
def sentences() -> dict[str, str]:
    """The templates of all that is said of verdicts and claims, by code."""
    with (PROJECT / "seeds" / "sentences.csv").open(encoding="utf-8", newline="") as file:
        return {row["code"]: row["sentence"] for row in csv.DictReader(file)}


def project_files(project: Path) -> list[Path]:
    """All that dbt reads, and nothing that it writes."""
    return sorted(
        file
        for file in project.rglob("*")
        if file.suffix in (".sql", ".yml", ".csv")
        and file.relative_to(project).parts[0] not in ("target", "logs", ".user.yml")
    )


@cache
def project_digest(project: Path) -> str:
    digest = hashlib.sha256()
    for file in project_files(project):
        digest.update(file.relative_to(project).as_posix().encode() + file.read_bytes())
    return digest.hexdigest()[:16]
