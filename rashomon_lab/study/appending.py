"""Going on with a stored study, from a table that has later rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rashomon_lab import terminal
from rashomon_lab.ingest import names
from rashomon_lab.ingest.clean.panel import Panel
from rashomon_lab.ingest.design.design import Design
from rashomon_lab.ingest.design.splits import row_hashes
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.output import Output
from rashomon_lab.settings import SEARCHES, Settings, parse
from rashomon_lab.study import checkpoints, identity
from rashomon_lab.study.checkpoints import Plan
from rashomon_lab.study.inventory import loaded_fits
from rashomon_lab.warehouse.query import connect

# A row that is changed counts once, though its old form has gone and its new one has come.
RESTATED = """
with stored as (select step, "time", row_hash from raw.row_hashes where study = ?),
earlier as (
    select given.* from given, (select max("time") as last, max(step) as last_step from stored)
    where coalesce("time" <= last, step <= last_step)
),
differing as (
    select *, true as is_new from earlier anti join stored using (row_hash)
    union all by name
    select *, false as is_new from stored anti join earlier using (row_hash)
)
select sum(n_rows), coalesce(min("time")::varchar, 'step ' || min(step)) from (
    select "time", min(step) as step, greatest(count_if(is_new), count_if(not is_new)) as n_rows
    from differing group by "time", if("time" is null, step, 0)
)
"""


@dataclass(frozen=True)
class Base:
    """The study that is appended to."""

    plans: list[Plan]
    features: dict[str, str]
    """Each one's variable. Empty if the study is saved, but not loaded."""
    out: Output

    @property
    def plan(self) -> Plan:
        return max(self.plans, key=lambda plan: len(plan.windows))

    def settings(self, given: Settings) -> Settings:
        """What the command leaves out is the study's."""
        stored: dict[str, Any] = {"seeds": self.plan.seeds}
        for plan in self.plans:
            stored |= {k: v for k, v in plan.settings.items() if k in Settings.model_fields}
        chosen = given.model_dump(include=given.model_fields_set)
        engines = [plan.engine for plan in self.plans if plan.engine in SEARCHES]
        chosen["engine"] = [*engines, *given.engine]
        if chosen.get("form") == "auto":
            del chosen["form"]
        return parse(Settings, stored | chosen)

    def narrowed(self, panel: Panel) -> Panel:
        """Without the columns that are new, or that were constant when the study began."""
        unused = set(panel.covariates) - set(self.features.values() or panel.covariates)
        if unused:
            terminal.note(
                f"Left out, as no features of the study: {names.listing(sorted(unused))}."
            )
        covariates = {name: each for name, each in panel.covariates.items() if name not in unused}
        known = [name for name in panel.known if name not in unused]
        return replace(panel, covariates=covariates, known=known)

    def continued(self, wanted: Plan) -> Plan:
        """Stored windows keep their keys, and so their fits, whatever has become of their rows."""
        kept = self.plan.windows
        return replace(wanted, windows=(*kept, *wanted.windows[len(kept) :]))

    def describe(self, design: Design) -> None:
        study, count = self.plan.study, len(self.plan.windows)
        if self.features and list(self.features) != list(design.features["feature"]):
            raise identity.name_taken(study, "with other features than this table gives")
        if self.features:
            with connect(self.out.warehouse, need_marts=False) as warehouse:
                warehouse.register("given", hashed_rows(design.panel))
                [(n_rows, since)] = warehouse.execute(RESTATED, [study]).fetchall()
            if n_rows:
                since = since.removesuffix(" 00:00:00")
                terminal.note(
                    f"Earlier rows were restated: {n_rows:,}, since {since}. "
                    "The stored windows stay as they are, and new ones use this table."
                )
        if design.n_windows > count:
            terminal.note(f"New windows that the later rows fill: {design.n_windows - count}.")
            return
        test = design.timeline.step[design.splits[-1].test]
        labelled = design.timeline.step[~np.isnan(design.labels.y)]
        later = np.unique(labelled[labelled > test[-1]])
        terminal.note(
            f"The new rows do not fill a window yet: it takes {len(np.unique(test)):,} time steps "
            f"after the last test period, and the table has {len(later):,}."
        )


def find_base(study: str | None, out: Output) -> Base | None:
    """None where the folder holds no study yet, so that a scheduled job can make its first."""
    loaded = loaded_fits(out)
    if any(each.plan is None for each in loaded if each.study == study):
        raise identity.name_taken(str(study), "as an import")
    plans = [each.plan for each in loaded if each.study == study and each.plan]
    features = {}
    if plans:
        with connect(out.warehouse, need_marts=False) as warehouse:
            found = "select feature, variable from raw.features where study = ? order by feature_id"
            features = dict(warehouse.execute(found, [study]).fetchall())
    plans = plans or [p for p in checkpoints.read_plans(out.results, study) if p.begun(out.results)]
    if not plans and (others := sorted({each.study for each in loaded})):
        raise InputError(
            f'There is no study "{study}" to append to. Name one with --study: {", ".join(others)}.'
        )
    if not all(plan.cutoffs for plan in plans):
        raise identity.name_taken(str(study), "by an earlier version, without its cut-offs")
    return Base(plans, features, out) if plans else None


def hashed_rows(panel: Panel) -> pd.DataFrame:
    time = np.datetime64("NaT", "us") if panel.time is None else panel.time
    return pd.DataFrame({"step": panel.step, "time": time, "row_hash": row_hashes(panel)})
