"""What classes and records rule out, and what models of classes must beat."""

import numpy as np
from scipy.special import logit

from rashomon_lab.ingest.clean.panel import Panel
from rashomon_lab.ingest.design.labels import Labels
from rashomon_lab.ingest.design.options import DesignOptions
from rashomon_lab.ingest.design.splits import Periods, split_tail
from rashomon_lab.ingest.errors import InputError

FEWEST_OF_A_CLASS = {"training": 10, "early-stopping": 1, "validation": 3, "test": 3}
PRIOR_ROWS = 10
"""A rate within a group is shrunk as if the group had this many more rows, at the base rate."""


def refuse_unsuited(panel: Panel, options: DesignOptions) -> None:
    def refuse(given: dict[str, object], reason: str) -> None:
        for flag in (flag for flag, value in given.items() if value):
            raise InputError(f"{flag} does not apply, since {reason}.")

    of_levels = {"--difference": options.difference, "--form relative": options.form == "relative"}
    if panel.positive is not None:
        refuse(
            of_levels | {"--scale": options.scale},
            f'"{panel.target_name}" holds classes. Leave it out, or add --task regression',
        )
    if panel.layout != "series":
        refuse(
            of_levels | {"--lags": options.lags, "--rolling": options.rolling},
            "the rows are records, and form no series. Leave it out",
        )
    if panel.layout == "records":
        of_time: dict[str, object] = {
            "--horizon": options.horizon > 1,
            "--gap": options.gap,
            "--holidays": options.holidays,
            "--val-size": options.val_size,
            "--test-size": options.test_size,
        }
        refuse(of_time, "the rows have no time. Leave it out, or name one with --time")


def require_both_classes(panel: Panel, step: np.ndarray, span: int, windows: list[Periods]) -> None:
    for number, cut in enumerate(windows):
        head_end, tail_start = split_tail(step[cut.train], span)
        parts = (cut.train[:head_end], cut.train[tail_start:], cut.val, cut.test)
        for (period, fewest), rows in zip(FEWEST_OF_A_CLASS.items(), parts, strict=True):
            positives = int(panel.target[rows].sum())
            if (count := min(positives, len(rows) - positives)) < fewest:
                which = "are" if count == positives else "are not"
                sizes = (
                    "" if panel.layout == "records" else ", or another --val-size or --test-size"
                )
                raise InputError(
                    f"Too few rows of one class: {count} of the {len(rows):,} {period} rows of "
                    f'window {number} {which} "{panel.positive}", and it takes {fewest}. Bring '
                    f"more data, or use fewer --windows{sizes}."
                )


def naive_log_odds(
    labels: Labels, rows: np.ndarray, series: np.ndarray, n_train: int, is_forecast: bool
) -> dict[str, np.ndarray]:
    """For `rows`, of which the first are the training rows.

    A forecast must also beat its series' own rate, and the rate after the latest class.
    """
    y = labels.y[rows[:n_train]]

    def within(groups: np.ndarray) -> np.ndarray:
        known, count = groups[:n_train], groups.max() + 1
        hits, sizes = np.bincount(known, y, count), np.bincount(known, minlength=count)
        return logit((hits + PRIOR_ROWS * y.mean()) / (sizes + PRIOR_ROWS))[groups]

    naive = {"base_rate": np.full(len(rows), logit(y.mean()))}
    if is_forecast:
        naive["last_class"] = within(labels.last[rows].astype(int))
        if series.any():
            naive["series_rate"] = within(series[rows])
    return naive
