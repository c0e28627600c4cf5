"""Dates at uneven gaps that repeat each year, as in 4-4-5 months or twice a month."""

import numpy as np

YEAR = 365.25
SHORTEST_YEAR, LONGEST_YEAR = 361, 372
"""Years of whole weeks have 364 or 371 days, and a date may move to the nearest working day."""
COMMON_COUNTS = (12, 13, 24, 36, 48)
FEWEST_GAPS = 8


def find_cycle(days: np.ndarray) -> tuple[int, np.ndarray] | None:
    """The steps a year and each day's step, for distinct ascending days with such a pattern."""
    gaps = np.diff(days)
    if len(gaps) < FEWEST_GAPS or gaps.min() < 4 or not (gaps % gaps.min()).any():
        return None
    fitting = []
    for per_year in range(2, 53):
        exact = gaps * per_year / YEAR
        strides = np.maximum(1, np.round(exact)).astype(np.int64)
        steps, misses = np.append(0, strides.cumsum()), np.abs(exact - strides)
        if (
            misses.max() <= 0.5
            and (strides == 1).mean() > 0.6
            and round(YEAR * steps[-1] / gaps.sum()) == per_year
            and _comes_round(days, steps, per_year, misses)
        ):
            fitting.append((misses.mean(), per_year, steps))
    return min(fitting)[1:] if fitting else None


def _comes_round(days: np.ndarray, steps: np.ndarray, per_year: int, misses: np.ndarray) -> bool:
    """Whether dates that are so many steps apart are a year apart."""
    _, later, earlier = np.intersect1d(steps, steps + per_year, return_indices=True)
    apart = days[later] - days[earlier]
    # Less than a year of dates shows no repeat, and must fit a common calendar closely.
    has_evidence = len(apart) >= 3 or (per_year in COMMON_COUNTS and misses.mean() < 0.15)
    return has_evidence and bool(((apart >= SHORTEST_YEAR) & (apart <= LONGEST_YEAR)).all())
