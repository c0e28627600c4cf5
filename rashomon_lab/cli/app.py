"""The Typer application, and the options that its commands share."""

import inspect
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

import typer
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from rashomon_lab.ingest.design.options import DesignOptions
from rashomon_lab.ingest.options import DataOptions
from rashomon_lab.settings import opposite_option, option

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Data = Annotated[
    str, typer.Argument(metavar="DATA", help="A table, a study file or a benchmark's name.")
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder of the warehouse and report.")]
Study = Annotated[str | None, typer.Option(help="The study, where there are several.")]
Engine = Annotated[str | None, typer.Option(help="The engine, where there are several.")]
Method = Annotated[str | None, typer.Option(help="The method (default interventional).")]
Eps = Annotated[
    float | None, typer.Option(help="The tolerance (default 0.05, or 0.02 for classes).")
]


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(metadata.version("rashomon-lab"))
        raise typer.Exit


@app.callback()
def _describe(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Which drivers of a SHAP chart survive other good models and other time windows?"""


def with_options(model: type[BaseModel], but: type[BaseModel] | None = None) -> Callable:
    """Give a command an option for each setting. It gets those that the user gave as keywords."""

    def decorate(command: Callable) -> Callable:
        order = {**DataOptions.model_fields, **DesignOptions.model_fields, **model.model_fields}
        names = [
            n for n in order if n in model.model_fields and not (but and n in but.model_fields)
        ]
        return with_parameters(command, [_parameter(n, model.model_fields[n]) for n in names])

    return decorate


def with_parameters(command: Callable, added: list[inspect.Parameter]) -> Callable:
    """Typer then sees these in place of the command's `**keywords`."""
    signature = inspect.signature(command)
    own = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
    command.__signature__ = signature.replace(parameters=own + added)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in own + added}
    return command


def _parameter(name: str, field: FieldInfo) -> inspect.Parameter:
    """Values arrive as text, and pydantic checks them as it does those of a study file."""
    kinds = {field.annotation, *get_args(field.annotation)}
    flag, text, default = option(name), field.description or "", field.default
    kind: Any = str
    metavar = "N" if kinds & {int, float} else "TEXT"
    if get_origin(field.annotation) is tuple:
        kind, default, metavar = list[str], ",".join(map(str, default)), "TEXT"
    elif bool in kinds:
        opposite = opposite_option(name)
        kind, flag, default = bool, flag if default is False else f"{flag}/{opposite}", None
    text += f" [default: {default}]" if default not in (None, "") else ""
    declared = typer.Option(flag, help=text, metavar=None if kind is bool else metavar)
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None,
        annotation=Annotated[kind | None, declared],
    )
