"""What is suspect in a table: codes for missing values, useless columns and give-aways."""

from collections.abc import Collection, Mapping
from typing import TypeAlias

import numpy as np
import pandas as pd

from rashomon_lab.ingest import names
from rashomon_lab.ingest.clean.axis import distinct

Column: TypeAlias = np.ndarray | pd.Categorical
NINES = (999, 999.9, 999.99, 9999, 9999.9, 9999.99, 99999, 999999, 9999999, 99999999)
CODES = (*NINES, *(-code for code in NINES), -99, -99.9, -99.99, -200, -32768)
ROWS_A_LEVEL = 5
SAMPLE_ROWS = 5000


def likely_code(values: np.ndarray, real: Collection[float]) -> float | None:
    """A usual code for missing, where it is the extreme and far from all other values."""
    finite = values[~np.isnan(values)]
    for extreme in (finite.min(initial=0), finite.max(initial=0)):
        code = round(float(extreme), 2)
        if code in CODES and code not in real:
            rest = finite[finite != extreme]
            is_usual = abs(code) > 200 or len(finite) - len(rest) > 1
            is_far = len(rest) and (rest / code).max() < 0.5
            if is_usual and is_far and rest.min() < rest.max():
                return float(extreme)
    return None


def why_useless(column: Column, series: np.ndarray, step: np.ndarray) -> str | None:
    """Rows are in order of series, then step."""
    if isinstance(column, pd.Categorical):
        levels, filled = len(column.categories), int(column.notna().sum())
        if levels + (0 < filled < len(column)) < 2:
            return "constant"
        return "near-unique text" if levels > max(20, filled / ROWS_A_LEVEL) else None
    finite = column[~np.isnan(column)]
    if not len(finite):
        return "empty"
    if finite.min() == finite.max():
        # A flag that is 1 or blank still tells rows apart.
        return "constant" if len(finite) == len(column) or finite[0] != 1 else None
    if len(finite) < len(column) or (column % 1).any():
        return None
    within = np.diff(series) == 0
    rises = np.diff(column)[within]
    counts_on = ((rises == 1) | (rises == np.diff(step)[within])).all()
    numbers_rows = np.ptp(column) < 1.01 * len(column) and pd.Index(column).is_unique
    return "row counters" if counts_on or numbers_rows else None


def giving_away(columns: Mapping[str, np.ndarray], y: np.ndarray) -> list[str]:
    """The one column, or the few in a weighted sum, from which y follows almost exactly."""
    rows = np.flatnonzero(~np.isnan(y))
    rows = rows[:: 1 + len(rows) // SAMPLE_ROWS]
    sample = pd.DataFrame({name: column[rows] for name, column in columns.items()}, dtype=float)
    sample, label = sample.loc[:, sample.nunique() > 2], pd.Series(y[rows])
    if sample.empty or label.nunique() < 3 or len(rows) < 30:
        return []
    with np.errstate(all="ignore"):
        agreement = sample.rank().corrwith(label.rank()).abs()[sample.count() >= 30]
    if agreement.max() > 0.999:
        return [agreement.idxmax()]
    sample = sample.loc[:, sample.notna().mean() > 0.9].dropna()
    label = label[sample.index]
    if sample.empty or len(sample) < 5 * sample.shape[1] or label.std() == 0:
        return []
    standard, wanted = (sample - sample.mean()) / sample.std(), (label - label.mean()) / label.std()
    weights = np.linalg.lstsq(standard.fillna(0), wanted)[0]
    is_exact = (standard.fillna(0) @ weights - wanted).std() < 1e-3
    return list(sample.columns[np.abs(weights) > 0.01]) if is_exact else []


def stray_rows(step: np.ndarray) -> np.ndarray:
    """The few rows that lie further from the rest than the rest is long, as a wrong year does."""
    steps = distinct(np.sort(step))
    few = max(1, len(steps) // 1000)
    core = steps[few:-few]
    if len(core) < 10:
        return np.array([], int)
    reach = max(core[-1] - core[0], 100)
    return np.flatnonzero((step < core[0] - reach) | (step > core[-1] + reach))


def ask_about_codes(found: Mapping[float, list[str]]) -> list[str]:
    return [
        f"{names.listing(columns, 3)}: does {code:.10g} mean missing? It lies far from all other "
        f"values. Add --missing={code:.10g} if so, or --real={code:.10g} if it is a reading."
        for code, columns in found.items()
    ]
