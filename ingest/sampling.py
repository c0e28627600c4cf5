"""Choosing a part of some rows, the same way in every run."""

import numpy as np


def spread_sample(count: int, size: int | None) -> np.ndarray:
    """One index from each of `size` equal strata. A fixed stride could alias with a season."""
    if size is None or count <= size:
        return np.arange(count)
    edges = np.arange(size + 1) * count // size
    return np.random.default_rng(0).integers(edges[:-1], edges[1:])
