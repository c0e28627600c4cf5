"""The columns that cut a table into segments, and the rows to explain so that each has enough."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rashomon_lab.ingest import names
from rashomon_lab.ingest.clean.panel import Panel
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.read.grid import whole_text
from rashomon_lab.ingest.sampling import spread_sample

MOST_ID_LEVELS, MOST_LEVELS = 50, 200
ROWS_A_SEGMENT = 100


@dataclass(frozen=True)
class Segmentation:
    """Each column has a value for every row of the panel."""

    columns: dict[str, pd.Categorical]
    judged: list[str]
    """Those within whose levels claims are judged. The others are ids with too many."""

    @property
    def notes(self) -> list[str]:
        return [
            f'"{name}" has {count} values. To have claims judged within each, name it in --by.'
            for name, column in self.columns.items()
            if name not in self.judged and 1 < (count := len(column.categories)) <= MOST_LEVELS
        ]

    def explained(
        self, test: np.ndarray, size: int, named: Sequence[int] = ()
    ) -> tuple[np.ndarray, np.ndarray]:
        """Indices into `test`: an even sample, those `named`, and more to fill small segments."""
        even = spread_sample(len(test), size)
        extra = [np.setdiff1d(np.array(named, int), even)]
        for name in self.judged if len(even) < len(test) else ():
            codes = self.columns[name].codes[test]
            is_free = np.ones(len(test), bool)
            is_free[np.concatenate([even, *extra])] = False
            levels = np.unique(codes[codes >= 0])
            wanted = min(ROWS_A_SEGMENT, size // (len(levels) * len(self.judged) or 1))
            for is_in in (codes == level for level in levels):
                free = np.flatnonzero(is_in & is_free)
                lacking = wanted - (is_in.sum() - len(free))
                extra += [free[spread_sample(len(free), lacking)]] if lacking > 0 else []
        return np.sort(np.concatenate([even, *extra])), np.concatenate(extra)

    def table(self, rows: np.ndarray, row_ids: np.ndarray) -> pd.DataFrame:
        """In long format, for those rows of the panel."""
        wide = pd.DataFrame({name: column[rows] for name, column in self.columns.items()}, row_ids)
        long = wide.astype(object).rename_axis(index="row_id", columns="segment_column").stack()
        table = long.rename("segment_value").reset_index()
        return table.assign(is_judged=table["segment_column"].isin(self.judged))


def find_segments(panel: Panel, by: tuple[str, ...]) -> Segmentation:
    columns = {name: pd.Categorical(values)[panel.series] for name, values in panel.ids.items()}
    judged = [name for name, each in columns.items() if 1 < len(each.categories) <= MOST_ID_LEVELS]
    for name in names.find_all(by, [*columns, *panel.covariates], "--by", "id or covariate"):
        if name not in columns:
            column = pd.Categorical(panel.covariates[name])
            columns[name] = column.rename_categories(list(whole_text(pd.Series(column.categories))))
        if (count := len(columns[name].categories)) > MOST_LEVELS:
            raise InputError(
                f'--by "{name}" has {count:,} values, and at most {MOST_LEVELS} make segments. '
                "Add a column that groups them, and name that."
            )
        judged += [name] * (name not in judged)
    return Segmentation(columns, judged)
