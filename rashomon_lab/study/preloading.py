"""Importing what follows the fits while they run."""

from importlib import import_module
from threading import Thread

LATER = ("dbt.cli.main", "dbt.adapters.duckdb", "rashomon_lab.reports.page")


def preload() -> Thread:
    """For after the first fit, when the engines have imported what they need."""
    thread = Thread(target=lambda: list(map(import_module, LATER)), daemon=True)
    thread.start()
    return thread
