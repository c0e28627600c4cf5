"""The commands that test claims, and that sign and watch them."""

import csv
import inspect
import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rashomon_lab import api, terminal
from rashomon_lab.cli.app import Engine, Eps, Method, Out, Study, app, with_parameters
from rashomon_lab.output import DEFAULT_OUT

if TYPE_CHECKING:
    from rashomon_lab.reports.answers import Answer

AsJson = Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")]


def _listed(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=False)


def _names(text: str | None) -> list[str]:
    """As in CSV, so that a name may hold a comma."""
    return next(csv.reader([text or ""], skipinitialspace=True), [])


def _keywords(
    *,
    top: Annotated[str | None, _listed("A,B,C", "These features lead.")] = None,
    ordered: Annotated[bool, typer.Option("--ordered", help="In this very order.")] = False,
    groups: Annotated[bool, typer.Option("--groups", help="The names are of groups.")] = False,
    among: Annotated[
        str | None, _listed("A,B,C,D", "They lead among these, or: covariates.")
    ] = None,
    raises: Annotated[list[str] | None, _listed("A", "The forecast rises with this.")] = None,
    lowers: Annotated[list[str] | None, _listed("A", "The forecast falls with this.")] = None,
    needs: Annotated[list[str] | None, _listed("A", "No good model does without this.")] = None,
    interacts: Annotated[
        list[str] | None, _listed("A,B", "Each one's effect depends on the other.")
    ] = None,
    where: Annotated[str | None, _listed("COLUMN=VALUE", "Within this segment.")] = None,
    engine: Engine = None,
    method: Method = None,
    eps: Eps = None,
) -> dict[str, Any]:
    """The options that state claims, as `Lab.check` takes them."""
    single = {"raises": raises, "lowers": lowers, "needs": needs}
    return {
        "top": _names(top),
        "ordered": ordered,
        "groups": groups,
        "among": _names(among),
        **{
            kind: [n for each in given or () for n in _names(each)]
            for kind, given in single.items()
        },
        "interacts": [_names(pair) for pair in interacts or ()],
        "where": where,
        "engine": engine,
        "method": method,
        "eps": eps,
    }


def _with_claims(command: Callable) -> Callable:
    return with_parameters(command, list(inspect.signature(_keywords).parameters.values()))


def _end(answer: "Answer", as_json: bool, *more: str) -> None:
    if as_json:
        typer.echo(json.dumps(answer.as_dict(), indent=2))
    else:
        terminal.say("\n".join([answer.message, *more]))
    raise typer.Exit(0 if answer.holds else 1)


@app.command()
@_with_claims
def check(
    signed: Annotated[bool, typer.Option("--signed", help="All signed claims hold.")] = False,
    steady: Annotated[bool, typer.Option("--steady", help="The last refit moved nothing.")] = False,
    as_json: AsJson = False,
    study: Study = None,
    out: Out = DEFAULT_OUT,
    **claims: Any,
) -> None:
    """Test a slide's claims: exit status 0 if all hold, 1 if not."""
    _end(api.open(out, study).check(signed=signed, steady=steady, **_keywords(**claims)), as_json)


@app.command()
@_with_claims
def sign(
    name: str, as_json: AsJson = False, study: Study = None, out: Out = DEFAULT_OUT, **claims: Any
) -> None:
    """Store claims that hold under a name, to check them on each new window."""
    answer = api.open(out, study).sign(name, **_keywords(**claims))
    _end(answer, as_json, f'Signed as "{name}".' if answer else "Nothing was signed.")


@app.command()
def signed(study: Study = None, out: Out = DEFAULT_OUT) -> None:
    """List the signed claims, with what their latest checks found."""
    from rashomon_lab.warehouse.query import cursor

    listing = """select study, name, claim, signed_at::date as signed,
        max(window_id) as "latest window", if(arg_max(holds, window_id), 'yes', 'no') as holds,
        min(window_id) filter (not claim_history.holds) as "first fell"
    from marts.claim_history where withdrawn_at is null and study = coalesce(?, study)
    group by study, name, claim, signed_at order by all"""
    with cursor(api.open(out).out.warehouse, listing, [study]) as found:
        terminal.show_table([column[0] for column in found.description], found.fetchall())


@app.command()
def withdraw(name: str, study: Study = None, out: Out = DEFAULT_OUT) -> None:
    """Stop watching a signed claim. Its history stays."""
    api.open(out, study).withdraw(name)
    terminal.say(f'Withdrew "{name}".')
