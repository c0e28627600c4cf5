"""The report: one HTML file that needs no network."""

import tempfile
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

import altair as alt
import jinja2
import platformdirs
import vl_convert
from markupsafe import Markup

from rashomon_lab.reports.charts import specification
from rashomon_lab.reports.exhibit import Exhibit, fetch
from rashomon_lab.reports.sections import SECTIONS
from rashomon_lab.reports.style import row_height
from rashomon_lab.warehouse.query import connect

ASSETS = Path(__file__).with_name("assets")

# The first row is the view that the page opens on: the newest study, at its headline ε.
VIEWS = """
select study, engine, method, verdicts.eps, verdicts.eps = headline_eps as is_headline,
    verdicts.verdict, verdicts.reason, verdicts.advice, verdicts.not_checked,
    grouped.verdict as group_verdict, grouped.reason as group_reason
from marts.verdicts
left join marts.group_verdicts as grouped using (study, engine, method, eps)
inner join marts.studies using (study)
inner join (select study, max(finished_at) as newest from marts.fits group by all) using (study)
order by newest desc nulls last, study, engine, method != 'interventional', method,
    not is_headline, verdicts.eps
"""


def write_report(path: Path, report: Path) -> None:
    with connect(path) as warehouse:
        step = row_height(warehouse)
        content = {
            "views": warehouse.sql(VIEWS).to_arrow_table().to_pylist(),
            "exhibits": [_embedded(warehouse, p, step) for each in SECTIONS for p in each.exhibits],
        }
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(ASSETS), autoescape=True)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    html = templates.get_template("page.html").render(
        sections=SECTIONS, content=content, vega=Markup(_vega())
    )
    _write(report, html)


def _vega() -> str:
    """Vega's scripts as one. Bundling takes as long as all the rest of the page, so it is kept."""
    lite = "_".join(alt.SCHEMA_VERSION.split(".")[:2])
    name = f"vega-{lite}-{metadata.version('vl-convert-python')}.js"
    kept = platformdirs.user_cache_path("rashomon-lab") / name
    with suppress(OSError):
        return kept.read_text("utf-8")
    bundle = vl_convert.javascript_bundle(vl_version=lite)  # type: ignore[call-arg]
    with suppress(OSError):
        _write(kept, bundle)
    return bundle


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".draft-") as folder:
        Path(folder, path.name).write_text(text, "utf-8")
        Path(folder, path.name).replace(path)


def _embedded(warehouse: Any, exhibit: Exhibit, step: int) -> dict[str, Any]:
    rows = fetch(warehouse, exhibit)
    return {
        "name": exhibit.name,
        "title": exhibit.title,
        "empty": exhibit.empty,
        "legend": exhibit.legend,
        "spec": exhibit.draw and specification(exhibit, step),
        "keys": rows.keys,
        "columns": rows.columns,
        "groups": list(rows.groups.items()),
    }
