"""Which fits an output folder holds, in its warehouse and beside it."""

import json
from dataclasses import dataclass

from rashomon_lab.output import Output
from rashomon_lab.study import checkpoints
from rashomon_lab.study.checkpoints import Fit, Plan
from rashomon_lab.warehouse.query import connect

LOADED = """
with windows as (
    -- As JSON, a row of format 1 can be asked for the key that it lacks.
    select study, list(coalesce(to_json(w) ->> 'window_key', '') order by window_id) as keys,
        list(to_json(w) ->> 'cutoffs' order by window_id) as cutoffs
    from raw.windows as w group by study
)
select study, engine, list([seed, window_id]), keys, cutoffs, studies.data_hash,
    if(source = 'trained', any_value(fits.settings), null)
from raw.fits inner join raw.studies using (study) left join windows using (study)
where study = coalesce(?, study)
group by study, engine, source, keys, cutoffs, studies.data_hash order by all
"""


@dataclass(frozen=True)
class Loaded:
    """The fits of one study and engine that are in the warehouse."""

    study: str
    engine: str
    fits: set[Fit]
    plan: Plan | None
    """None for an import."""


@dataclass(frozen=True)
class Status:
    study: str
    engine: str
    loaded: int
    waiting: int
    """Finished and saved, but not in the warehouse."""
    missing: int
    failures: list[str]


def loaded_fits(out: Output, study: str | None = None) -> list[Loaded]:
    if not out.warehouse.exists():
        return []
    with connect(out.warehouse, need_marts=False) as warehouse:
        rows = warehouse.execute(LOADED, [study]).fetchall()
    found = []
    for name, engine, fits, keys, cutoffs, data_hash, text in rows:
        plan = None
        if text is not None:
            settings = json.loads(text)
            if any(keys):  # Only in format 1 is the data's hash one of the settings.
                del settings["data_hash"]
            cut = tuple(map(json.loads, cutoffs)) if all(keys) else ()
            plan = Plan(name, engine, settings, max(fits)[0] + 1, tuple(keys), data_hash, cut)
        found.append(Loaded(name, engine, set(map(tuple, fits)), plan))
    return found


def status(out: Output) -> list[Status]:
    loaded = {(each.study, each.engine): each for each in loaded_fits(out)}
    plans = checkpoints.read_plans(out.results)
    if not plans:
        out.require_warehouse()
    report = []
    for key in sorted({*loaded, *((plan.study, plan.engine) for plan in plans)}):
        stored = loaded.get(key, Loaded(*key, set(), None))
        unloaded, folders = 0, []
        for plan in (plan for plan in plans if (plan.study, plan.engine) == key):
            done = _loaded_of(plan, stored)
            unloaded += plan.seeds * len(plan.windows) - len(done)
            folders += [f for fit, f in sorted(plan.begun(out.results).items()) if fit not in done]
        failures = [f"{f.name}: {why}" for f in folders if (why := checkpoints.read_failure(f))]
        waiting = sum(checkpoints.read_result(folder) is not None for folder in folders)
        missing = unloaded - waiting - len(failures)
        report.append(Status(*key, len(stored.fits), waiting, missing, failures))
    return report


def _loaded_of(plan: Plan, stored: Loaded) -> set[Fit]:
    if stored.plan is None or stored.plan.settings != plan.settings:
        return set()
    same = set(enumerate(plan.windows)) & set(enumerate(stored.plan.windows))
    return {fit for fit in stored.fits if fit[0] < plan.seeds and fit[1] in dict(same)}
