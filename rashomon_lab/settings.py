"""A study's settings: the same names on the command line, in a study file and in Python."""

import tomllib
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from rashomon_lab.dbt_project.definitions import metrics
from rashomon_lab.ingest.design.options import DesignOptions
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.options import split_commas
from rashomon_lab.training.engines import ENGINES
from rashomon_lab.training.options import TrainingOptions

M = TypeVar("M", bound=BaseModel)

SEARCHES = [name for name in ENGINES if name != "own"]


class Membership(BaseModel):
    """What makes a model a member. A study remembers these, and they change without training."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    metric: str | None = Field(
        None,
        description=f"The validation score that decides membership: {', '.join(metrics())}.",
    )
    eps: tuple[Annotated[float, Field(ge=0, allow_inf_nan=False)], ...] = Field(
        (), description="Tolerances, such as 0.01,0.05 (default 0.02,0.05,0.1,0.2,0.3)."
    )

    _split_numbers = field_validator("eps", mode="before")(split_commas)

    @field_validator("metric")
    @classmethod
    def _known_metric(cls, name: str | None) -> str | None:
        if name not in (None, *metrics()):
            raise ValueError(f'no metric is called "{name}"; choose from {", ".join(metrics())}')
        return name


class Settings(Membership, TrainingOptions, DesignOptions):
    study: str | None = Field(
        None, min_length=1, description="The study's name (default: the data's name)."
    )
    engine: tuple[str, ...] = Field(
        (), description=f"A model search: {', '.join(SEARCHES)} (default quick)."
    )
    seeds: int = Field(3, gt=0, le=1000, description="How many seeds to search with.")
    jobs: int = Field(1, gt=0, description="Fits to run at once, in local processes.")
    scheduler: str | None = Field(None, description="Send the fits to Dask at tcp://HOST:PORT.")
    replace: bool = Field(False, description="Replace a study of this name once this one is whole.")
    append: bool = Field(False, description="Add the windows that later rows complete.")
    data_dir: str | None = Field(None, description="The folder of a benchmark's or study's data.")

    @field_validator("engine")
    @classmethod
    def _known_engines(cls, engines: tuple[str, ...]) -> tuple[str, ...]:
        if unknown := [name for name in engines if name not in SEARCHES]:
            raise ValueError(
                f'no engine is called "{unknown[0]}"; choose from {", ".join(SEARCHES)}'
            )
        return tuple(dict.fromkeys(engines))

    @model_validator(mode="after")
    def _pairs_are_interventional(self) -> "Settings":
        if self.interactions and "interventional" not in self.method:
            raise ValueError("--interactions needs --method interventional among the methods")
        return self

    @model_validator(mode="after")
    def _append_or_replace(self) -> "Settings":
        if self.append and self.replace:
            raise ValueError("Give --append or --replace, not both")
        return self

    @field_validator("method")
    @classmethod
    def _each_method_once(cls, methods: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted(set(methods)))


def parse(kind: type[M], given: Mapping[str, Any]) -> M:
    """Validate settings, with one line for the first mistake. One value does for a list of one."""
    fields, values = kind.model_fields, {}
    for name, value in given.items():
        if name not in fields:
            hint = "".join(
                f' Did you mean "{near}"?' for near in get_close_matches(name, fields, 1)
            )
            raise InputError(f'There is no setting "{name}".{hint}')
        if value is None:
            continue
        is_single = isinstance(value, str | int | float)
        wants_list = get_origin(fields[name].annotation) is tuple
        value = str(value) if isinstance(value, Path) else value
        values[name] = (value,) if is_single and wants_list else value
    try:
        return kind(**values)
    except ValidationError as errors:
        error = errors.errors()[0]
        problem = error["msg"].removeprefix("Value error, ")
        where = "".join(f"{option(str(name))}: " for name in error["loc"][:1])
        raise InputError(f"{where}{problem.rstrip('.')}.") from None


def option(name: str) -> str:
    return "--" + name.replace("_", "-")


def opposite_option(name: str) -> str:
    """The option that turns a setting off."""
    return "--monthfirst" if name == "dayfirst" else option(f"no_{name}")


def as_arguments(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, bool):
        yield option(name) if value else opposite_option(name)
    elif value is not None:
        for each in value if isinstance(value, list) else [value]:
            yield from (option(name), str(each))


def read_study_file(path: Path) -> dict[str, Any]:
    """The file's settings and its `data`, with `-` in names read as `_`."""
    try:
        saved = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}.") from None
    settings = {name.replace("-", "_"): value for name, value in saved.items()}
    if not isinstance(settings.get("data"), str):
        raise InputError(f'{path} does not name its data: add a line such as data = "sales.csv".')
    if "monthfirst" in settings:
        settings["dayfirst"] = not settings.pop("monthfirst")
    return settings
