"""mlforecast and AutoETS on a study's own test rows. Both learn from validation rows too."""

import lightgbm
import numpy as np
import pandas as pd
from mlforecast import MLForecast
from mlforecast.lag_transforms import RollingMean
from mlforecast.target_transforms import Differences
from statsforecast.ets import forward_ets, pegelsfcast_C
from statsforecast.models import AutoETS

from rashomon_lab.ingest.design.calendar import calendar_features, calendar_values
from rashomon_lab.ingest.design.design import Design
from rashomon_lab.ingest.design.features import same_season
from rashomon_lab.ingest.design.splits import Split

KEYS = ["unique_id", "ds"]
ETS_STEPS = 2000
"""The latest steps from which AutoETS chooses and fits its model."""


def _readings(design: Design, split: Split) -> pd.DataFrame:
    """In the units of the labels. Neither tool takes gaps, so the latest reading fills them."""
    series = design.panel.series
    y = split.scaling.apply(design.panel.target, series)
    table = pd.DataFrame({"unique_id": series, "ds": design.timeline.step, "y": y}).dropna()
    filled = {
        name: rows.set_index("ds")["y"].reindex(range(rows["ds"].min(), rows["ds"].max() + 1))
        for name, rows in table.groupby("unique_id")
    }
    return pd.concat(filled, names=KEYS).ffill().reset_index()


def _keys(design: Design, rows: np.ndarray) -> pd.MultiIndex:
    return pd.MultiIndex.from_arrays([design.panel.series[rows], design.timeline.step[rows]])


def mlforecast(design: Design, split: Split, on_differences: bool) -> np.ndarray:
    """Its lags and rolling means, the calendar and the known columns, under an untuned LightGBM."""
    panel, span, seasons = design.panel, design.label_span, design.panel.interval.seasons
    readings = _readings(design, split)
    tool = MLForecast(
        [],
        freq=1,
        lags=sorted({*range(span, span + 6), *(same_season(each, span) for each in seasons)}),
        lag_transforms={span: [RollingMean(each, min_samples=1) for each in seasons]},
        target_transforms=[Differences([span])] if on_differences else None,
    )
    table = tool.preprocess(readings, dropna=False).set_index(KEYS)
    base = readings.set_index(KEYS)["y"] - table["y"]
    extra = [calendar_values(name, panel) for name in calendar_features(panel)]
    extra += [getattr(each, "codes", each) for each in map(panel.covariates.get, panel.known)]

    def features(rows: np.ndarray) -> np.ndarray:
        own = table.drop(columns="y").reindex(_keys(design, rows))
        return np.column_stack([own, *(each[rows] for each in extra)])

    known = np.concatenate([split.train, split.val])
    labels = table["y"].reindex(_keys(design, known))
    model = lightgbm.train(
        {"objective": "l1", "verbose": -1, "num_threads": 1},
        lightgbm.Dataset(features(known), labels),
    )
    forecast = model.predict(features(split.test), num_threads=1)
    return forecast + base.reindex(_keys(design, split.test)).to_numpy()


def auto_ets(design: Design, split: Split) -> np.ndarray:
    """One model a series, whose states follow the readings up to each forecast origin."""
    span, step = design.label_span, design.timeline.step
    forecasts = np.empty(len(split.test))
    for series, rows in _readings(design, split).groupby("unique_id"):
        wanted = np.flatnonzero(design.panel.series[split.test] == series)
        if not len(wanted):
            continue
        y = rows.set_index("ds")["y"]
        known = y.loc[: step[split.val[-1]]].iloc[-ETS_STEPS:]
        model = AutoETS(design.panel.interval.seasons[0]).fit(known.to_numpy()).model_
        followed = forward_ets(model, y.loc[known.index[0] :].to_numpy())
        # The first state comes before the first reading.
        origins = step[split.test[wanted]] - span - known.index[0] + 1
        forecasts[wanted] = [
            pegelsfcast_C(span, followed | {"states": followed["states"][[origin]]})[-1]
            for origin in origins
        ]
    return forecasts
