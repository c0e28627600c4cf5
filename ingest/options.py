"""How data is read. Light to import, since `--help` reads it."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

Layout = Literal["series", "dated_records", "records"]
"""Records stand alone: their times may repeat or be irregular, or they have none."""


def as_list(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | int | float) else list(given)


def split_commas(given: Any) -> list[str]:
    return [part for each in as_list(given) for part in str(each).split(",")]


class DataOptions(BaseModel):
    """Lists of columns keep their commas until the file is open, as a name may hold one."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    target: str | None = Field(None, description="The column to forecast.")
    task: Literal["regression", "classification"] | None = Field(
        None, description="regression, or classification (the default for a target of two values)."
    )
    positive: str | None = Field(
        None, description="The class whose log-odds are explained (default: the rarer of two)."
    )
    time: tuple[str, ...] = Field((), description="The time column, or several, as in date,hour.")
    id: tuple[str, ...] = Field((), description="The column or columns that name a series.")
    wide: bool = Field(False, description="Each numeric column is a series.")
    known: tuple[str, ...] = Field((), description="Columns known in advance, so not lagged.")
    ignore: tuple[str, ...] = Field((), description="Columns to leave out.")
    missing: tuple[str, ...] = Field((), description="Values that mean missing, such as -200.")
    real: tuple[float, ...] = Field(
        (), description="Values that look like codes for missing, but are readings."
    )
    dayfirst: bool | None = Field(None, description="Whether 01/02/2024 is in February or January.")
    timezone: str | None = Field(None, description="The local zone, such as Europe/Paris.")
    duplicates: Literal["error", "mean", "sum", "first", "last"] = Field(
        "error", description="For repeated times that differ: error, mean, sum, first or last."
    )
    absent: Literal["zero", "missing"] | None = Field(
        None, description="What a step with no row means: zero, as when nothing sold, or missing."
    )
    periods_per_year: int | None = Field(
        None, gt=1, le=366, description="How many numbered periods make a year, such as 13."
    )
    ordered_labels: bool = Field(
        False, description="The times are labels, in the order in which the rows first have them."
    )
    features_as_is: bool = Field(
        False, description="The columns are finished features: add no lags and no calendar."
    )
    timeless: bool = Field(
        False,
        description="With --features-as-is: take no column for the time, and split at random.",
    )
    cluster: str | None = Field(
        None, description="With no time: a column, such as a customer, whose rows stay together."
    )
    key: str | None = Field(None, description="With --features-as-is: the column that names rows.")
    table: str | None = Field(
        None, description="The sheet of a workbook, table of a DuckDB file or file in a zip."
    )
    decimal: Literal["point", "comma"] | None = Field(
        None, description="The decimal mark, point or comma, where the file does not settle it."
    )
    encoding: str | None = Field(
        None, description="The text's encoding, if not UTF-8, UTF-16 or Windows-1252."
    )
    largest: int | None = Field(
        None, gt=0, description="Keep only this many series, those with the largest total."
    )

    @field_validator("positive", mode="before")
    @classmethod
    def _any_value_is_a_class(cls, given: Any) -> str | None:
        return None if given is None else str(given)

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            "a".encode(name or "utf-8")
        except LookupError:
            raise ValueError(f'no encoding is called "{name}"') from None
        return name

    @field_validator("time", "id", "known", "ignore", "missing", "real", mode="before")
    @classmethod
    def _one_value_is_a_list(cls, given: Any) -> list[Any]:
        return as_list(given)
