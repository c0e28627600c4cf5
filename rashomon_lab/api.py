"""The Python interface. Each function imports what it needs, so that the package loads at once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rashomon_lab.output import DEFAULT_OUT, Output

if TYPE_CHECKING:
    import pandas as pd

    from rashomon_lab.ingest.read.files import Frame
    from rashomon_lab.reports.answers import Answer, Names
    from rashomon_lab.reports.charts import Charts
    from rashomon_lab.reports.reasons import Why

Pathish = str | PathLike[str]


@dataclass(frozen=True)
class Lab:
    """An output folder. It opens the warehouse for each call, and holds no lock between them."""

    out: Output
    study: str | None = None
    """The study that calls mean when they name none: the one that `run` has just run."""
    imported: tuple[str, ...] = ()
    """The studies that `show` prints when none is named: those of the latest import."""

    def show(self, **view: Any) -> None:
        """Print the verdicts, as the command line does. Takes the keywords of `verdict`."""
        from rashomon_lab import terminal
        from rashomon_lab.reports.summary import Line, summary

        among = () if view.get("study") else self.imported
        for part in summary(self.out.warehouse, among, **{"study": self.study} | view):
            if isinstance(part, Line):
                terminal.say(part.text, part.style)
            else:
                terminal.say("")
                terminal.show_table(part.columns, part.rows)
        terminal.say(f"\nReport: {self.out.report}")

    _ipython_display_ = show

    def sql(self, query: str, parameters: Sequence[Any] = ()) -> pd.DataFrame:
        """Run a read-only query, with `?` for each parameter."""
        from rashomon_lab.warehouse import query as warehouse

        return warehouse.query(self.out.warehouse, query, parameters)

    def verdict(self, **view: Any) -> pd.DataFrame:
        """A row for each study and engine. Narrow it by `study`, `engine`, `method` or `eps`."""
        from rashomon_lab.warehouse.sets import verdicts

        return verdicts(self.out.warehouse, **{"study": self.study} | view)

    def check(
        self,
        top: Names = (),
        ordered: bool = False,
        groups: bool = False,
        *,
        signed: bool = False,
        **claims: Any,
    ) -> Answer:
        """Do all these claims hold?

        The claims are `top` (with `ordered`, `groups` and `among`), `raises`, `lowers`, `needs`,
        `interacts`, `steady` and those that are `signed`, and `where` names a segment. It also
        takes the keywords of `verdict`.
        """
        from rashomon_lab.reports.answers import Answer, split_request
        from rashomon_lab.reports.checks import check_claims
        from rashomon_lab.reports.signed import check_signed

        given = {"study": self.study, "top": top, "ordered": ordered, "groups": groups} | claims
        request, view = split_request(given)
        found = check_claims(self.out.warehouse, **given).claims if request or not signed else []
        return Answer(found + (check_signed(self.out.warehouse, view["study"]) if signed else []))

    def sign(self, name: str, **claims: Any) -> Answer:
        """Store claims of `check` under a name, if they hold on the latest windows."""
        from rashomon_lab.study import signing, store

        with self.out.exclusive():
            found = signing.sign(self.out, name, {"study": self.study} | claims)
        if found:
            store.redraw(self.out)
        return found

    def withdraw(self, name: str) -> None:
        """Stop watching a signed claim. Its history stays."""
        from rashomon_lab.study import signing, store

        with self.out.exclusive():
            signing.withdraw(self.out, name, self.study)
        store.redraw(self.out)

    def why(self, key: Any, **view: Any) -> Why:
        """An explained row's prediction and reasons. Takes the keywords of `verdict`."""
        from rashomon_lab.reports.reasons import why

        return why(self.out.warehouse, str(key), **{"study": self.study} | view)

    def charts(self, **view: Any) -> Charts:
        """The report's Altair charts by name. Takes `feature`, and the keywords of `verdict`."""
        from rashomon_lab.reports.charts import charts

        return charts(self.out.warehouse, **{"study": self.study} | view)

    def refresh(self, eps: float | Sequence[float] = (), metric: str | None = None) -> None:
        """Rebuild the marts and the report, with other tolerances or another metric if given."""
        from rashomon_lab.settings import Membership, parse
        from rashomon_lab.study.store import publish
        from rashomon_lab.warehouse.load import choose

        choice = parse(Membership, {"eps": eps, "metric": metric})
        with self.out.exclusive():
            if choice.eps or choice.metric or self.study:
                choose(self.out.warehouse, choice.eps or None, choice.metric, self.study)
            publish(self.out)


def run(
    data: Pathish | Frame,
    *,
    out: Pathish = DEFAULT_OUT,
    models: Mapping[str, Any] | None = None,
    **settings: Any,
) -> Lab:
    """Train, explain, load and report one study.

    `data` is a frame, a file, a study file or a benchmark's name, and `settings` are the options of
    `rashomon run`. `models` are your own models by name: they run alone, or beside `engine`.
    """
    from rashomon_lab.study import appending, sources, stages, store

    chosen, source = sources.resolve(data, settings)
    output = Output.at(out)
    chosen = stages.as_first_stored(chosen, output)
    base = appending.find_base(chosen.study, output) if chosen.append else None
    own = {} if models is None else models
    prepared = stages.prepare(chosen, source, own, base, sources.name_of(data))
    with output.exclusive():
        stages.train(prepared, output)
        store.publish(output)
    return Lab(output, prepared.study)


def import_shap(
    shap: Pathish | Frame,
    scores: Pathish | Frame,
    *,
    out: Pathish = DEFAULT_OUT,
    study: str | None = None,
    replace: bool = False,
    append: bool = False,
) -> Lab:
    """Load SHAP values and scores that were made elsewhere, as files or frames, and report."""
    from rashomon_lab.study.store import import_studies

    values, models = (Path(t) if isinstance(t, str | PathLike) else t for t in (shap, scores))
    names = import_studies(Output.at(out), values, models, study, replace, append)
    return Lab(Output.at(out), names[0] if len(names) == 1 else None, tuple(names))


def compare(
    models: Mapping[Any, Any], X: Any, y: Any, *, out: Pathish = DEFAULT_OUT, **settings: Any
) -> Lab:
    """Score and explain fitted models as they are, on rows that none of them has learnt from.

    `models` is {name: model}, or {window: {name: model}} for successive refits, oldest first. X and
    y may then be given by window too. The settings are `study`, `time`, `by`, `background`,
    `method`, `interactions`, `explain_rows`, `sampled_rows`, `metric`, `eps`, `append`, `replace`.
    """
    from rashomon_lab.settings import parse
    from rashomon_lab.study import comparing

    given = parse(comparing.Comparison, settings)
    comparing.compare(Output.at(out), models, X, y, given)
    return Lab(Output.at(out), given.study)


def open(out: Pathish = DEFAULT_OUT, study: str | None = None) -> Lab:
    """Open an output folder, or a warehouse file. One that an earlier version left is updated."""
    from rashomon_lab.study.store import bring_up_to_date

    output = Output.at(out)
    output.require_warehouse()
    bring_up_to_date(output)
    return Lab(output, study)
