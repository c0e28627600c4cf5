"""The settings that repeat each trained study, from what the warehouse keeps."""

import json
from typing import Any

from rashomon_lab.ingest.datasets.benchmarks import NAMES
from rashomon_lab.output import DEFAULT_OUT, Output
from rashomon_lab.reports.recipe import Recipe, Recipes
from rashomon_lab.settings import Settings, as_arguments
from rashomon_lab.study import identity
from rashomon_lab.warehouse.load import DEFAULT_EPS
from rashomon_lab.warehouse.query import connect, records

SEARCHES = """
select study, engine, data_name, task, metric, eps, studies.settings as shared,
    arg_max(fits.settings, finished_at) as own, max(seed) + 1 as seeds,
    count(distinct window_id) as windows
from marts.fits inner join marts.studies using (study)
where source = 'trained' group by all
"""
USUAL = Settings().model_dump(mode="json") | {"engine": ["quick"]}
SET_BY_NAME = ("horizon", "windows", "align")
"""A benchmark has its own defaults for these."""


def recipes(out: Output) -> Recipes:
    with connect(out.warehouse) as warehouse:
        found = records(warehouse, SEARCHES, [])
    folder = None if out.folder.name == DEFAULT_OUT.name else out.folder.name
    return {(each["study"], each["engine"]): _recipe(each, folder) for each in found}


def _recipe(search: dict[str, Any], out: str | None) -> Recipe:
    own, shared = (json.loads(search[name] or "{}") for name in ("own", "shared"))
    stored = own | shared | {"seeds": search["seeds"]}
    if "revision" not in own:
        stored |= {k: v for k, v in identity.FIRST_DEFAULTS.items() if stored.get(k) is None}
    stored["engine"] = [] if search["engine"] == "own" else [search["engine"]]
    stored["metric"] = search["metric"]
    if search["metric"] == identity.usual_metric(search["task"]):
        del stored["metric"]
    stored["eps"] = [] if tuple(search["eps"]) == DEFAULT_EPS else search["eps"]
    kept = SET_BY_NAME if search["data_name"] in NAMES else ()
    settings = {
        name: stored[name]
        for name in USUAL
        if stored.get(name) not in (None, []) and (stored[name] != USUAL[name] or name in kept)
    }
    caveats = {
        "The data came as a frame. Save it, and name its file here.": not search["data_name"],
        "Your own models are given from Python, as models=.": own.get("models"),
        "Later windows were appended. Run this on the first data, and then with --append.": (
            search["windows"] > stored.get("windows", search["windows"])
        ),
    }
    return Recipe(
        search["data_name"] or "data.parquet",
        {"study": search["study"]} | settings,
        search["seeds"],
        out,
        as_arguments,
        tuple(text for text, applies in caveats.items() if applies),
    )
