"""The small real data set that ships with the package. Its credit is in data/README.md."""

from pathlib import Path
from typing import Any


def demo_settings() -> tuple[Path, dict[str, Any]]:
    """Seattle's lowest temperature, three days ahead."""
    path = Path(__file__).parent / "data" / "seattle-weather.csv"
    return path, {"target": "temp_min", "horizon": 3}
