"""How features and windows are made. Light to import, since `--help` reads it."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field, PositiveInt, field_validator

from rashomon_lab.ingest.options import DataOptions, as_list, split_commas


class DesignOptions(DataOptions):
    horizon: int = Field(1, gt=0, description="Time steps from the forecast origin to the label.")
    lags: tuple[PositiveInt, ...] = Field(
        (), description="Target lags: a count, or a list such as 1,2,24 (default: see --features)."
    )
    rolling: tuple[PositiveInt, ...] = Field(
        (), description="Rolling means over these numbers of steps, such as 7,28."
    )
    features: Literal["full", "basic"] | None = Field(
        None,
        description="The target's features where --lags is not given: basic is 6 lags and the "
        "seasonal ones, and full (the default) adds means and more of each season.",
    )
    form: Literal["auto", "level", "relative"] | None = Field(
        None,
        description="Learn the label (level) or its distance from the latest reading (relative); "
        "auto, the default, chooses.",
    )
    holidays: str | None = Field(
        None, min_length=2, description="Add the public holidays of a country, such as US or DE-BY."
    )
    calendar: bool = Field(True, description="Add calendar features that suit the time step.")
    gap: int = Field(
        0, ge=0, description="Further steps until a label is known: 21 for 21-day forward returns."
    )
    difference: bool = Field(False, description="Forecast the change since the forecast origin.")
    scale: bool | None = Field(
        None, description="Standardise each series (default: in panels, unless --features-as-is)."
    )
    align: Literal["auto", "calendar", "end"] = Field(
        "auto", description="Line series up by calendar or by end (auto: by calendar, if dated)."
    )
    windows: int = Field(3, gt=0, description="How many rolling windows.")
    val_size: int | None = Field(None, gt=0, description="Time steps in each validation period.")
    test_size: int | None = Field(None, gt=0, description="Time steps in each test period.")
    explain_rows: int = Field(2000, gt=0, description="Test rows to explain in each window.")
    explain: tuple[str, ...] = Field(
        (), description="Rows that must be explained: keys, or for forecasts SERIES@TIME."
    )
    background: int = Field(100, gt=0, description="Training rows to explain against.")
    by: tuple[str, ...] = Field(
        (), description="Columns whose values are segments, beside --id columns of up to 50 levels."
    )
    group: tuple[str, ...] = Field(
        (), description="A group of features or variables, as in weather=wind,rain."
    )

    _split_counts = field_validator("lags", "rolling", mode="before")(split_commas)

    _one_column_is_a_list = field_validator("by", "explain", mode="before")(as_list)

    @property
    def span(self) -> int:
        """Steps from the forecast origin to the label."""
        return self.horizon + self.gap

    @field_validator("holidays")
    @classmethod
    def _in_capitals(cls, country: str | None) -> str | None:
        return country and country.strip().upper()

    @field_validator("group", mode="before")
    @classmethod
    def _named_lists(cls, given: Any) -> list[str]:
        if isinstance(given, dict):
            given = [f"{name}={','.join(as_list(members))}" for name, members in given.items()]
        for each in as_list(given):
            name, _, members = str(each).partition("=")
            if not (name.strip() and members.strip()):
                raise ValueError(f'write "{each}" as a name and its members: weather=wind,rain')
        return as_list(given)


def overridden(saved: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The options that come with a benchmark or study file, under those that the user gives.

    Basic features in the level form are the thesis's design. Another form sets all of it aside.
    """
    is_thesis = (saved.get("form"), saved.get("features")) == ("level", "basic")
    if is_thesis and given.get("form") in ("auto", "relative") and given.get("features") != "basic":
        saved = {name: each for name, each in saved.items() if name not in ("lags", "features")}
    return {**saved, **given}
