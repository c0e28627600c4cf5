"""The calendar features that suit a panel's time step."""

import numpy as np
import pandas as pd

from rashomon_lab.ingest.clean.panel import Panel

CALENDAR = {
    "hour": lambda time: time.hour + time.minute / 60,
    "day_of_week": lambda time: time.dayofweek,
    "day_of_month": lambda time: time.day,
    "week_of_year": lambda time: (time.dayofyear - 1) // 7 + 1,
    "month": lambda time: time.month,
}
CYCLE_DAYS = {"hour": 1, "day_of_week": 7, "day_of_month": 31, "week_of_year": 365, "month": 365}
CALENDAR_BY_UNIT = {
    "year": (),
    "step": (),
    "month": ("month",),
    "week": ("week_of_year",),
    "day": ("day_of_week", "day_of_month", "month"),
    "trading day": ("day_of_week", "day_of_month", "month"),
}


def calendar_features(panel: Panel) -> list[str]:
    """Only cycles that the data goes through about twice: any other is a disguised trend."""
    if panel.time is None:
        return []
    days = np.ptp(panel.time) / np.timedelta64(1, "D")
    suited = CALENDAR_BY_UNIT.get(panel.interval.unit, ("hour", "day_of_week", "month"))
    return [name for name in suited if days >= 1.9 * CYCLE_DAYS[name]]


def calendar_values(name: str, panel: Panel) -> np.ndarray:
    """For every row of the panel."""
    return np.asarray(CALENDAR[name](pd.DatetimeIndex(panel.time)), np.float64)
