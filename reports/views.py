"""Each view's verdict, and the captions that go with its charts."""

import textwrap
from collections.abc import Iterable
from typing import Any, get_args

from duckdb import DuckDBPyConnection

from rashomon_lab.reports.checks import UNJUDGED
from rashomon_lab.reports.exhibit import KEYS, VIEW, About
from rashomon_lab.reports.style import INK, RED
from rashomon_lab.warehouse.query import records
from rashomon_lab.warehouse.sets import SetKey

HEADINGS = {
    "stable": "Stable: the leading drivers hold, in order",
    "partly_stable": "Partly stable: only part of the ranking holds",
    "unstable": "Unstable: no leading driver holds",
    "insufficient_evidence": "Insufficient evidence: there is too little to judge by",
    "no_skill": "No skill: the models do not clearly beat a naive forecast",
}
CAPTION_LINE = 100

# The first row is the view that the page opens on: the newest study, at its headline ε.
VIEWS = f"""
select v.*, v.eps = headline_eps as is_headline, source, metric, data_hash,
    coalesce(target_units, studies.units, 'the prediction') as units,
    grouped.verdict as group_verdict, grouped.reason as group_reason, period,
    within.mean_spearman as within_fit, across.mean_spearman as across_windows
from marts.verdicts as v
left join marts.group_verdicts as grouped using ({VIEW})
left join marts.within_fit_stability as within using ({VIEW})
left join marts.temporal_stability as across using ({VIEW})
inner join marts.studies using (study)
inner join (select study, max(finished_at) as newest from marts.fits group by all) using (study)
left join (select study, min(units) as target_units from marts.effects group by all) using (study)
left join (
    select study, strftime(min(test_start), '%Y-%m-%d to ') || strftime(max(test_end), '%Y-%m-%d')
        as period
    from marts.windows group by all
) using (study)
order by newest desc nulls last, study, engine, method != 'interventional', method,
    not is_headline, v.eps
"""


def views(warehouse: DuckDBPyConnection) -> list[dict[str, Any]]:
    return [
        each
        | {
            "heading": HEADINGS[each["verdict"]],
            "evidence": _evidence(each),
            "captions": {about: _caption(each, about) for about in get_args(About)},
        }
        for each in records(warehouse, VIEWS, [])
    ]


def as_lines(texts: Iterable[str | None]) -> list[str]:
    return [line for text in texts for line in textwrap.wrap(text or "", CAPTION_LINE)]


def _counted(count: int, one: str, several: str) -> str:
    return f"{count:,} {one if count == 1 else several}"


def _evidence(view: dict[str, Any]) -> str:
    models = _counted(view["n_sound"] or 0, "good model", "good models")
    families = _counted(len(view["families"] or []), "family", "families")
    windows = _counted(view["n_windows"], "window", "windows")
    period = f", tested from {view['period']}" if view["period"] else ""
    text = f"This rests on {models} of {families}, in {windows}{period}."
    if view["skill"] is None or view["verdict"] in UNJUDGED:
        return text
    if view["metric"] in ("ic", "auc"):
        gain = f"an {view['metric'].upper()} that is {view['skill']:.3f} higher"
    else:
        gain = f"{view['skill']:.0%} less error"
    return f"{text} The best have {gain} than a naive forecast."


def _caption(view: dict[str, Any], about: About) -> dict[str, Any]:
    """A chart that leaves the page takes this along."""
    if about == "studies":
        lines = ["Each study in this report has its own verdict, which this chart does not show."]
        return {"prefix": "", "colour": INK, "warning": None, "lines": lines}
    level = "groups" if about == "groups" else "features"
    verdict = (view["group_verdict"] if about == "groups" else None) or view["verdict"]
    barred = {"checks": (), "drivers": UNJUDGED}.get(about, (*UNJUDGED, "unstable"))
    warning = f"Do not present this chart. {HEADINGS[verdict]}." if verdict in barred else None
    where = str(SetKey(*(view[key] for key in (*KEYS, "set_id"))))
    judged = warning or f"{HEADINGS[verdict]}. That is the verdict on the ranking of {level}."
    return {
        "prefix": "Do not present: " if warning else "",
        "colour": RED if warning else INK,
        "warning": warning,
        "lines": as_lines([where, judged, view["not_checked"]]),
    }
