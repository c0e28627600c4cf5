"""Codes and numbers to sentences, from the templates that the marts' own sentences come from."""

from math import floor
from typing import Any

from rashomon_lab.dbt_project.definitions import sentences


def say(code: str, **fields: Any) -> str:
    return sentences()[code].format(**fields)


def percent(share: float) -> str:
    """Rounded down, so that 79.6% does not read as enough."""
    return f"{floor(share * 100 + 1e-9)}%"


def joined(*texts: str | None) -> str:
    return " ".join(filter(None, texts))
