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
    "half month": ("day_of_month", "month"),
    "period": ("week_of_year",),
    "week": ("week_of_year",),
    "day": ("day_of_week", "day_of_month", "month"),
    "trading day": ("day_of_week", "day_of_month", "month"),
}


def calendar_features(panel: Panel) -> list[str]:
    """Only cycles that the data goes through about twice: any other is a disguised trend."""
    interval = panel.interval
    if interval.period_feature:
        return [interval.period_feature] if np.ptp(panel.step) >= 1.9 * interval.seasons[0] else []
    if panel.time is None:
        return []
    days = np.ptp(panel.time) / np.timedelta64(1, "D")
    suited = CALENDAR_BY_UNIT.get(interval.unit, ("hour", "day_of_week", "month"))
    return [name for name in suited if days >= 1.9 * CYCLE_DAYS[name]]


def calendar_values(name: str, panel: Panel) -> np.ndarray:
    """For every row of the panel."""
    if name == panel.interval.period_feature:
        starts = np.array(panel.interval.year_starts)
        year = np.maximum(np.searchsorted(starts, panel.step, "right") - 1, 0)
        return panel.step - starts[year] + 1.0
    return np.asarray(CALENDAR[name](pd.DatetimeIndex(panel.time)), np.float64)
