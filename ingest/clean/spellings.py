"""Ids and levels that differ only in letter case, spaces or character width are one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rashomon_lab.ingest import names


def usual_spellings(codes: np.ndarray, levels: pd.Index) -> np.ndarray:
    """For each level, the index of its most frequent spelling. A code of -1 is a blank."""
    options = pc.Utf8NormalizeOptions("NFKD")
    narrow = pc.call_function("utf8_normalize", [pa.array(levels, pa.large_string())], options)
    keys = pd.Series(pd.arrays.ArrowStringArray(narrow)).str.lower()
    groups, distinct = keys.str.replace(r"\s", "", regex=True).factorize()
    if len(distinct) == len(levels):
        return np.arange(len(levels))
    counts = np.bincount(codes + 1, minlength=len(levels) + 1)[1:]
    by_count = np.argsort(-counts, kind="stable")
    _, firsts = np.unique(groups[by_count], return_index=True)
    return by_count[firsts][groups]


def respell(codes: np.ndarray, levels: pd.Index, usual: np.ndarray) -> tuple[np.ndarray, pd.Index]:
    kept, renumbered = np.unique(usual, return_inverse=True)
    return np.append(renumbered, -1)[codes], levels[kept]


def keep_apart(
    codes: Sequence[np.ndarray], usual: Sequence[np.ndarray], time: np.ndarray
) -> list[np.ndarray]:
    """Undoes `usual`, in each id column, for spellings that both have a row at one time."""
    merged = [each[own] for each, own in zip(usual, codes, strict=True)]
    moments = pd.Series(time).groupby([time, *merged], sort=False).ngroup().to_numpy()
    undone = []
    for own, each, groups in zip(codes, usual, merged, strict=True):
        one_of_them = np.empty(moments.max() + 1, own.dtype)
        one_of_them[moments] = own
        clashing = groups[one_of_them[moments] != own]
        undone.append(np.where(np.isin(each, clashing), np.arange(len(each)), each))
    return undone


def describe(column: str, levels: pd.Index, usual: np.ndarray) -> list[str]:
    others = np.flatnonzero(usual != np.arange(len(usual)))
    if not len(others):
        return []
    example = usual[others[0]]
    spellings = list(levels[others[usual[others] == example]])
    return [
        f'In "{column}", spellings that differ only in letter case, spaces or character width '
        f'count as one: {names.listing(spellings, 3)} as "{levels[example]}"'
        + (f", and {more:,} more." if (more := len(others) - len(spellings)) else ".")
    ]
