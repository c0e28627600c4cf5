"""The small real data set that ships with the package. Its credit is in data/README.md."""

from pathlib import Path
from typing import Any


def demo_settings() -> tuple[Path, dict[str, Any]]:
    """Tomorrow's lowest temperature in Seattle."""
    return Path(__file__).parent / "data" / "seattle-weather.csv", {"target": "temp_min"}
