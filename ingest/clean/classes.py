"""Whether a target is one of classes, and which class is the positive one."""

import numpy as np
import pandas as pd

from rashomon_lab.ingest import names
from rashomon_lab.ingest.clean.numerals import FLAGS
from rashomon_lab.ingest.clean.screening import Column
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.options import DataOptions


def as_labels(
    target: Column, name: str, options: DataOptions
) -> tuple[np.ndarray, str | None, list[str]]:
    """The labels, the positive class if they are classes, and notes. That class is 1, others 0."""
    is_asked = options.task == "classification" or options.positive is not None
    makes_new_values = options.absent == "zero" or options.duplicates in ("mean", "sum")
    if isinstance(target, np.ndarray) and not is_asked:
        if makes_new_values or not _has_two_values(target):
            return target, None, []
        if options.task == "regression":
            note = f'"{name}" has two values, and is taken as a number: see --task classification.'
            return target, None, [note]
    if options.task == "regression":
        raise InputError("--positive names a class, and --task regression has none. Drop one.")
    if makes_new_values:
        raise InputError(
            f'"{name}" holds classes, which cannot be summed, averaged or filled with zeros. Use '
            "--duplicates first or last, and --absent missing."
        )
    column = pd.Categorical(target).remove_unused_categories()
    classes = [each if isinstance(each, str) else f"{each:.15g}" for each in column.categories]
    counts = np.bincount(column.codes[column.codes >= 0])
    if len(classes) < 2:
        raise InputError(f'"{name}" leaves nothing to learn: every row has "{classes[0]}".')
    if options.positive is not None:
        index = _find_class(options.positive, classes, isinstance(target, np.ndarray))
    elif len(classes) > 2:
        raise InputError(
            f'"{name}" has {len(classes):,} values: {names.listing(classes)}. Name one with '
            "--positive, to set it against the rest, or choose a numeric --target."
        )
    else:
        index = int(counts[1] <= counts[0])
    note = (
        f'The positive class is "{classes[index]}", with {counts[index]:,} rows '
        f"({counts[index] / counts.sum():.1%})"
        + (". --positive names the other." if options.positive is None else ", against the rest.")
    )
    return np.where(column.codes < 0, np.nan, column.codes == index), classes[index], [note]


def _has_two_values(values: np.ndarray) -> bool:
    """Two rows alone show nothing of the kind."""
    known = values[~np.isnan(values)]
    low, high = known.min(), known.max()
    return bool(len(known) > 2 and low < high and not ((known > low) & (known < high)).any())


def _find_class(wanted: str, classes: list[str], are_numbers: bool) -> int:
    if are_numbers:  # Yes and no, or true and false, have been read as 1 and 0.
        number = pd.to_numeric(FLAGS.get(wanted.strip().lower(), wanted), errors="coerce")
        wanted = wanted if pd.isna(number) else f"{number:.15g}"
    return classes.index(names.find(wanted, classes, "--positive", "class"))
