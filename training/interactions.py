"""A model's interaction values, summed as far as the marts allow.

Rows by features by features would be too large to store. So each pair gets a few sums for each
stretch of time, of all rows and of each segment's.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from rashomon_lab.ingest.design.window import Window
from rashomon_lab.training.explain.attribution import Pairs

STRETCHES = 10
CELLS = 20_000_000
"""Of the interaction values that are held at once."""
MOST_PAIRS, MOST_PAIRS_A_SEGMENT = 500, 20
"""A model's strongest. The others count as 0."""


def interaction_sums(pairs: Pairs, window: Window, errors: np.ndarray) -> pd.DataFrame:
    """`errors` are the model's on all test rows."""
    X, errors = window.test.X[window.explained], errors[window.explained]
    first, second = np.triu_indices(X.shape[1], 1)
    cells, membership = _cells(window)
    sums = np.zeros((3, len(cells), len(first)))
    for rows in np.array_split(np.arange(len(X)), -(-X.size * X.shape[1] // CELLS)):
        # shap's convention halves a pair's value over its two cells.
        values = 2 * pairs(X[rows], window.background_X)[:, first, second]
        for total, terms in zip(
            sums, (np.abs(values), values**2, values * errors[rows, None]), strict=True
        ):
            total += membership[:, rows] @ terms

    is_whole = cells["segment_column"].isna().to_numpy()
    rank = np.argsort(np.argsort(-sums[0][is_whole].sum(axis=0), kind="stable"))
    limit = np.where(is_whole, MOST_PAIRS, MOST_PAIRS_A_SEGMENT)
    cell, pair = np.nonzero((rank < limit[:, None]) & sums[0].any(axis=0))
    features = np.array(window.features, object)
    return cells.iloc[cell].assign(
        feature=features[first[pair]],
        other_feature=features[second[pair]],
        absolute_sum=sums[0][cell, pair],
        square_sum=sums[1][cell, pair],
        error_sum=sums[2][cell, pair],
    )


def _cells(window: Window) -> tuple[pd.DataFrame, sparse.csc_array]:
    """Each stretch of each segment, and which of the explained rows lie in it."""
    date = np.unique(window.test.step, return_inverse=True)[1]
    stretch = date * STRETCHES // (date[-1] + 1)
    rows = pd.DataFrame({"row_id": np.setdiff1d(window.explained, window.extra)})
    if len(window.segments):
        rows = pd.concat([rows, window.segments.query("is_judged")])
    rows = rows.reindex(columns=["segment_column", "segment_value", "row_id"])
    rows = rows.astype({"segment_column": "string", "segment_value": "string"})
    keys = ["segment_column", "segment_value", "stretch"]
    groups = rows.assign(stretch=stretch[rows["row_id"]]).groupby(keys, dropna=False)
    cells = groups["row_id"].agg(row_id="min", n_rows="size").reset_index().drop(columns="stretch")
    where = groups.ngroup(), np.searchsorted(window.explained, rows["row_id"])
    shape = len(cells), len(window.explained)
    return cells, sparse.csc_array((np.ones(len(rows)), where), shape)
