"""A country's public holidays as features."""

import numpy as np
import pandas as pd

from rashomon_lab.ingest.clean.panel import Panel
from rashomon_lab.ingest.errors import InputError

HOLIDAY_FEATURES = {"public_holiday": 0, "after_holiday": -1, "before_holiday": 1}
"""With the day or longer step in which each counts holidays, from that of the label."""


def holiday_values(name: str, panel: Panel, country: str) -> np.ndarray:
    """For every row of the panel."""
    if panel.time is None:
        raise InputError("--holidays needs dates, and the steps of this table are only numbered.")
    if panel.interval.has_nominal_dates:
        raise InputError("--holidays needs real dates, and those of these periods are not known.")
    row_day, days = pd.factorize(panel.time.astype("M8[D]").astype(np.int64))
    unit, length = _step_length(panel)
    start = days.astype("M8[D]").astype(f"M8[{unit}]") + HOLIDAY_FEATURES[name] * length
    bounds = np.array([start, start + length]).astype("M8[D]")
    years = bounds.astype("M8[Y]").astype(int) + 1970
    before, through = np.searchsorted(_dates(country, range(years.min(), years.max() + 1)), bounds)
    return (through - before)[row_day].astype(np.float64)


def _step_length(panel: Panel) -> tuple[str, int]:
    """In months or else in days, and a day at least."""
    unit, count = panel.interval.unit, panel.interval.count
    if unit in ("month", "year"):
        return "M", count * (12 if unit == "year" else 1)
    if unit == "trading day":
        return "D", 1
    assert panel.time is not None
    rows = np.flatnonzero((np.diff(panel.series) == 0) & (np.diff(panel.step) == 1))[:100]
    days = (panel.time[rows + 1] - panel.time[rows]) / np.timedelta64(1, "D")
    return "D", max(1, round(float(np.median(days)))) if len(rows) else 1


def _dates(country: str, years: range) -> np.ndarray:
    import holidays

    code, _, region = country.partition("-")
    try:
        found = holidays.country_holidays(code, subdiv=region or None, years=years)
    except NotImplementedError:
        regions = holidays.list_supported_countries().get(code)
        advice = "Give a country's ISO code, such as US or DE, or add a region, as in DE-BY."
        if regions:
            advice = f"The regions of {code} are {', '.join(regions)}."
        raise InputError(f'--holidays: no calendar is called "{country}". {advice}') from None
    return np.array(sorted(found), "M8[D]")
