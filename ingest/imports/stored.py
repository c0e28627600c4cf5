"""What a study already has, when SHAP values or fitted models bring it more windows."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

from rashomon_lab.ingest import names

DERIVED = re.compile(r"(.+?)[_ .](?:lag|mean|roll(?:ing)?(?:_mean)?)_?\d+", re.IGNORECASE)
OWN_PAST = re.compile(r"(?:(?:target|y)[_ .])?(?:lag|mean|roll(?:ing)?(?:_mean)?)_?\d+", re.I)
CALENDAR = re.compile(
    r"(?:minute|hour|day|week|month|quarter|year|weekday|dow|(?:is)?weekend"
    r"|(?:hour|day|week|month)of(?:day|week|month|year))(?:sin|cos)?"
)


@dataclass(frozen=True)
class Stored:
    windows: list[str] = field(default_factory=list)
    """Their labels, in order."""
    features: list[str] = field(default_factory=list)

    def new_windows(self, labels: Iterable[str]) -> dict[str, int]:
        """The id of each label that is not stored."""
        new = [label for label in labels if label not in self.windows]
        return {label: len(self.windows) + index for index, label in enumerate(new)}

    def features_with(self, given: Iterable[str]) -> pd.DataFrame:
        """The stored ones keep their positions."""
        return pd.DataFrame(
            [(name, *_group_and_kind(name)) for name in dict.fromkeys([*self.features, *given])],
            columns=["feature", "feature_group", "kind"],
        )


def _group_and_kind(feature: str) -> tuple[str, str]:
    if OWN_PAST.fullmatch(feature):
        return "target", "target_lag"
    variable = found[1] if (found := DERIVED.fullmatch(feature)) else feature
    if CALENDAR.fullmatch(names.plain(variable)):
        return "calendar", "calendar"
    return variable, "covariate"
