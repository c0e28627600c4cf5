"""Preparing what follows the fits while they run."""

from importlib import import_module
from threading import Thread

LATER = ("dbt.cli.main", "dbt.adapters.duckdb", "rashomon_lab.reports.page")


def preload() -> Thread:
    """For after the first fit, when the engines have imported what they need."""
    thread = Thread(target=_prepare, daemon=True)
    thread.start()
    return thread


def _prepare() -> None:
    for name in LATER:
        import_module(name)
    from rashomon_lab.reports.charts import EXHIBITS, specification

    for exhibit in EXHIBITS.values():
        specification(exhibit)
