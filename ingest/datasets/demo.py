"""The small real data set that ships with the package. Its credit is in data/README.md."""

from pathlib import Path
from typing import Any


def demo_settings() -> tuple[Path, dict[str, Any]]:
    """Tomorrow's bike rentals from 5 to 6 pm, given its weather."""
    known = ["temperature", "humidity", "wind", "weather", "workday"]
    return Path(__file__).parent / "data" / "bike-rentals.csv", {
        "target": "rentals",
        "known": known,
    }
