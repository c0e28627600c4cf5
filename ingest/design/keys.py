"""The names that users know rows by."""

import numpy as np
import pandas as pd

from rashomon_lab.ingest import names
from rashomon_lab.ingest.clean.panel import Panel
from rashomon_lab.ingest.design.splits import Periods
from rashomon_lab.ingest.errors import InputError


def name_rows(panel: Panel, rows: np.ndarray) -> np.ndarray:
    """A record's key; or else the time, which in a panel follows the series and an @."""
    if panel.keys is not None:
        return panel.keys[rows]
    if panel.time is None:
        steps = panel.step[rows] - panel.step.min()
        when = pd.Series(panel.facts["first"] + steps * panel.interval.count).astype(str)
    else:
        when = pd.Series(np.datetime_as_string(panel.time[rows], "s")).astype(str)
        when = when.str.removesuffix("T00:00:00").str.removesuffix(":00")
    if len(panel.series_names) == 1:
        return when.to_numpy(object)
    return np.array(panel.series_names, object)[panel.series[rows]] + "@" + when.to_numpy(object)


def find_rows(panel: Panel, wanted: tuple[str, ...]) -> np.ndarray:
    """The rows that --explain names. Commas separate keys, unless the whole text is one."""
    if not wanted:
        return np.zeros(0, int)
    keys = pd.Index(name_rows(panel, np.arange(len(panel.step))))
    parts = [p.strip() for each in wanted for p in ([each] if each in keys else each.split(","))]
    for key in (key for key in parts if key not in keys):
        raise InputError(
            f'There is no row "{key}" for --explain. Rows have names such as '
            f"{names.listing(list(keys[-2:]))}."
        )
    return np.flatnonzero(keys.isin(parts))


def require_tested(panel: Panel, named: np.ndarray, windows: list[Periods]) -> None:
    """A model's reasons for a row that it has learnt by heart would mislead."""
    for row in named[~np.isin(named, np.concatenate([cut.test for cut in windows]))]:
        why = (
            f'has no value of "{panel.target_name}"'
            if np.isnan(panel.target[row])
            else "lies in no test period; a larger --test-size or more --windows reach further back"
        )
        raise InputError(
            f'Only test rows are explained, and "{name_rows(panel, np.array([row]))[0]}" {why}.'
        )
