"""The values of features, in float64 and for every row of the panel."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rashomon_lab.ingest.clean.panel import Panel
from rashomon_lab.ingest.design.calendar import calendar_values
from rashomon_lab.ingest.design.features import SEASONS_IN_A_MEAN, Feature
from rashomon_lab.ingest.design.labels import Labels, Scaling
from rashomon_lab.ingest.design.options import DesignOptions
from rashomon_lab.ingest.design.public_holidays import holiday_values
from rashomon_lab.ingest.design.timeline import Timeline


@dataclass(frozen=True)
class FeatureValues:
    """Under one window's scaling."""

    panel: Panel
    timeline: Timeline
    labels: Labels
    scaling: Scaling
    options: DesignOptions

    @cached_property
    def target(self) -> np.ndarray:
        return self.scaling.apply(self.labels.y, self.panel.series)

    @cached_property
    def latest(self) -> np.ndarray:
        """The target's latest known reading."""
        return self.scaling.apply(self.labels.last, self.panel.series)

    def is_text(self, feature: Feature) -> bool:
        source = self.panel.covariates[feature.variable] if feature.kind == "covariate" else None
        return isinstance(source, pd.Categorical)

    def of(self, feature: Feature) -> np.ndarray:
        """Text comes as the number of its level, and -1 where blank."""
        if feature.reading == "holiday":
            return holiday_values(feature.variable, self.panel, str(self.options.holidays))
        if feature.kind == "calendar":
            return calendar_values(feature.variable, self.panel)
        if feature.kind == "covariate":
            source = self.panel.covariates[feature.variable]
            if isinstance(source, pd.Categorical):
                source = source.codes.astype(np.float64)
            return self._read(feature, source)
        if feature.reading == "latest":
            return self.latest
        values = self._read(feature, self.target)
        return values - self.latest if feature.is_relative else values

    def _read(self, feature: Feature, source: np.ndarray) -> np.ndarray:
        timeline, back, length = self.timeline, feature.back, feature.length
        match feature.reading:
            case "latest":
                return np.append(source, np.nan)[timeline.latest(back)]
            case "mean":
                return timeline.rolling_mean(source, back, length)
            case "season_mean":
                lags = [
                    timeline.lagged(source, back + n * length) for n in range(SEASONS_IN_A_MEAN)
                ]
                count = np.sum(~np.isnan(lags), axis=0)
                return np.nansum(lags, axis=0) / np.where(count > 0, count, np.nan)
            case "change":
                return timeline.lagged(source, back) - timeline.lagged(source, back + length)
            case "level":
                # Not centred: on a mean of zero, the readings so far would give away the rest.
                mean = timeline.rolling_mean(self.labels.y, back, int(timeline.step.max()))
                return mean / self.scaling.spread[self.panel.series]
        return timeline.lagged(source, back)
