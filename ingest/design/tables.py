"""What the warehouse keeps of a window."""

import json

import numpy as np
import pandas as pd

from rashomon_lab.ingest.clean.axis import distinct
from rashomon_lab.ingest.clean.panel import Panel
from rashomon_lab.ingest.design.keys import name_rows
from rashomon_lab.ingest.design.splits import Split
from rashomon_lab.ingest.design.timeline import Timeline
from rashomon_lab.ingest.design.window import Rows, Window


def window_tables(
    window: Window,
    split: Split,
    panel: Panel,
    timeline: Timeline,
    shown: np.ndarray,
    texts: np.ndarray,
) -> dict[str, pd.DataFrame]:
    """`shown` holds the explained rows' features as users know them, and `texts` their levels."""
    values = {
        "row_id": np.repeat(window.explained, len(window.features)),
        "feature": np.tile(np.array(window.features, object), len(window.explained)),
        "value": shown.astype(np.float64).ravel(),
        "label": pd.array(texts.ravel(), "string"),
    }
    scored = {"val": (split.val, window.val), "test": (split.test, window.test)}
    rows = pd.concat(_rows(*each, panel).assign(period=name) for name, each in scored.items())
    # Making a name takes time, so only explained rows get one that the table does not hold.
    scored_rows = np.concatenate([split.val, split.test])
    named = len(split.val) + window.explained if panel.keys is None else slice(None)
    keys = np.full(len(rows), None, object)
    keys[named] = name_rows(panel, scored_rows[named])
    scaling = split.scaling
    scales = {"series": panel.series_names, "centre": scaling.centre, "spread": scaling.spread}
    tables = {
        "windows": _bounds(split, panel, timeline),
        "rows": rows.assign(
            is_extra=(rows["period"] == "test") & rows["row_id"].isin(window.extra),
            row_key=pd.array(keys, "string"),
        ),
        "segments": window.segments,
        "naive_forecasts": pd.concat(
            long_naive_forecasts(each).assign(period=name) for name, (_, each) in scored.items()
        ),
        "series_scales": pd.DataFrame(scales)
        .iloc[np.unique(panel.series[split.test])]
        .reset_index(drop=True),
        "feature_values": pd.DataFrame(values),
    }
    return {
        name: table.assign(window_id=window.window_id)
        for name, table in tables.items()
        if len(table)
    }


def _times(rows: np.ndarray, panel: Panel) -> np.ndarray:
    return np.full(len(rows), "NaT", "M8[us]") if panel.time is None else panel.time[rows]


def _bounds(split: Split, panel: Panel, timeline: Timeline) -> pd.DataFrame:
    columns = {}
    for name, rows in (("train", split.train), ("val", split.val), ("test", split.test)):
        ends = pd.Series(_times(rows[[0, -1]], panel)).where([timeline.shares_calendar] * 2)
        columns[f"{name}_start"], columns[f"{name}_end"] = ends.to_numpy().reshape(2, 1)
        columns[f"{name}_steps"] = len(distinct(timeline.step[rows]))
        columns[f"n_{name}"] = len(rows)
    return pd.DataFrame(columns).assign(
        cutoffs=json.dumps(split.cutoffs), rows_hash=split.rows_hash
    )


def _rows(indices: np.ndarray, rows: Rows, panel: Panel) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "row_id": np.arange(len(indices)),
            "series": np.array(panel.series_names, object)[panel.series[indices]],
            "time": _times(indices, panel),
            "step": rows.step,
            "actual": rows.y,
        }
    )


def long_naive_forecasts(rows: Rows) -> pd.DataFrame:
    wide = pd.DataFrame(rows.naive).reset_index(names="row_id")
    return wide.melt("row_id", var_name="naive", value_name="prediction")
