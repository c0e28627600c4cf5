"""Preparing what follows the fits while they run."""

from threading import Thread

from rashomon_lab.output import Output


def preload(out: Output) -> Thread:
    """For after the first fit, when the engines have imported what they need."""
    thread = Thread(target=_prepare, args=[out], daemon=True)
    thread.start()
    return thread


def _prepare(out: Output) -> None:
    from rashomon_lab.reports.page import prepare_charts
    from rashomon_lab.warehouse.dbt import parse_ahead

    parse_ahead(out.dbt)
    prepare_charts()
