"""How data is read and cut into windows. Light to import, since `--help` reads it."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, field_validator


def _as_list(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | int | float) else list(given)


def split_commas(given: Any) -> list[str]:
    return [part for each in _as_list(given) for part in str(each).split(",")]


class DataOptions(BaseModel):
    """Lists of columns keep their commas until the file is open, as a name may hold one."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    target: str | None = Field(None, description="The column to forecast.")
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
    features_as_is: bool = Field(
        False, description="The columns are finished features: add no lags and no calendar."
    )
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
        return _as_list(given)


class DesignOptions(DataOptions):
    horizon: int = Field(1, gt=0, description="Time steps from the forecast origin to the label.")
    lags: tuple[PositiveInt, ...] = Field(
        (), description="Target lags: a count, or a list such as 1,2,24 (default 6 and seasonal)."
    )
    rolling: tuple[PositiveInt, ...] = Field(
        (), description="Add rolling means over these numbers of steps, such as 7,28."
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
        "auto", description="Line series up by calendar or by end; auto tells from their spans."
    )
    windows: int = Field(3, gt=0, description="How many rolling windows.")
    val_size: int | None = Field(None, gt=0, description="Time steps in each validation period.")
    test_size: int | None = Field(None, gt=0, description="Time steps in each test period.")
    explain_rows: int = Field(2000, gt=0, description="Test rows to explain in each window.")
    background: int = Field(100, gt=0, description="Training rows to explain against.")
    group: tuple[str, ...] = Field(
        (), description="A group of features or variables, as in weather=wind,rain."
    )

    _split_counts = field_validator("lags", "rolling", mode="before")(split_commas)

    @field_validator("group", mode="before")
    @classmethod
    def _named_lists(cls, given: Any) -> list[str]:
        if isinstance(given, dict):
            given = [f"{name}={','.join(_as_list(members))}" for name, members in given.items()]
        for each in _as_list(given):
            name, _, members = str(each).partition("=")
            if not (name.strip() and members.strip()):
                raise ValueError(f'write "{each}" as a name and its members: weather=wind,rain')
        return _as_list(given)
