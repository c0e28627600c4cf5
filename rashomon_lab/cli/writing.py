"""The commands that change an output folder."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rashomon_lab import api, terminal
from rashomon_lab.cli.app import Data, Out, Study, app, with_options
from rashomon_lab.ingest.options import DataOptions
from rashomon_lab.output import DEFAULT_OUT, Output
from rashomon_lab.settings import Membership, Settings

Table = Annotated[Path, typer.Option(metavar="FILE", help="CSV or Parquet.")]


@app.command()
@with_options(Settings)
def run(
    data: Data,
    out: Out = DEFAULT_OUT,
    **settings: Any,
) -> None:
    """Train and explain models, and give a report and a verdict."""
    api.run(data, out=out, **settings).show()


@app.command()
@with_options(Settings, but=DataOptions)
def demo(out: Out = DEFAULT_OUT, **settings: Any) -> None:
    """Run a study on a small real data set that is built in."""
    from rashomon_lab.ingest.datasets.demo import demo_settings

    data, defaults = demo_settings()
    given = {name: value for name, value in settings.items() if value is not None}
    api.run(data, out=out, **{"study": "demo"} | defaults | given).show()


@app.command("import")
def import_shap(
    shap: Table,
    scores: Table,
    study: Annotated[str | None, typer.Option(help="A name, if the files have none.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace stored studies.")] = False,
    append: Annotated[bool, typer.Option("--append", help="Add later windows to them.")] = False,
    out: Out = DEFAULT_OUT,
) -> None:
    """Report on SHAP values and scores that were made elsewhere."""
    api.import_shap(shap, scores, out=out, study=study, replace=replace, append=append).show()


@app.command()
@with_options(Membership)
def refresh(study: Study = None, out: Out = DEFAULT_OUT, **choice: Any) -> None:
    """Run dbt and draw the report again, with no training."""
    lab = api.Lab(Output.at(out), study)  # Opening an old warehouse would build it once more.
    lab.out.require_warehouse()
    lab.refresh(**choice)
    lab.show()


@app.command()
def drop(study: str, out: Out = DEFAULT_OUT) -> None:
    """Remove a study from the warehouse, with its saved fits."""
    from rashomon_lab.study.store import drop_study

    drop_study(Output.at(out), study)
    terminal.say(f'Dropped "{study}".')


@app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    options_metavar="[OPTIONS] DBT_ARGS...",
)
def dbt(context: typer.Context, out: Out = DEFAULT_OUT) -> None:
    """Run any dbt command on this warehouse."""
    from rashomon_lab.warehouse.dbt import passthrough

    output = api.open(out).out
    with output.exclusive():
        status = passthrough(output.warehouse, output.dbt, context.args)
    # dbt's 1 is a failed node; ours is kept for claims.
    raise typer.Exit(3 if status == 1 else status)


@app.command()
def dbt_project(folder: Path) -> None:
    """Copy the dbt project out, to add models of your own."""
    from rashomon_lab.warehouse.dbt import copy_project

    copy_project(folder)
    terminal.say(f"Copied to {folder}. Set RASHOMON_WAREHOUSE, and run `dbt build` there.")
