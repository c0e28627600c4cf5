"""The report: one HTML file that needs no network."""

import tempfile
from contextlib import suppress
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any

import altair as alt
import jinja2
import platformdirs
import vl_convert
from markupsafe import Markup

from rashomon_lab.reports import advice
from rashomon_lab.reports.charts import EXHIBITS, specification
from rashomon_lab.reports.exhibit import Exhibit, Rows, calls, fetch
from rashomon_lab.reports.findings import FINDINGS
from rashomon_lab.reports.recipe import Recipes
from rashomon_lab.reports.sections import ALL, PARTS, RANKING
from rashomon_lab.reports.style import LINE_HEIGHT, NARROW, WIDE, line_pattern
from rashomon_lab.reports.views import as_lines, views
from rashomon_lab.warehouse.query import connect

ASSETS = Path(__file__).with_name("assets")


def write_report(path: Path, report: Path, recipes: Recipes) -> None:
    with connect(path) as warehouse:
        content = {
            "views": [_with_actions(view, recipes) for view in views(warehouse)],
            "findings": _packed(fetch(warehouse, FINDINGS, [{}])),
            "exhibits": [_embedded(warehouse, exhibit) for exhibit in ALL],
            "labels": {
                "wide": line_pattern(WIDE),
                "narrow": line_pattern(NARROW),
                "height": LINE_HEIGHT,
            },
        }
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(ASSETS), autoescape=True)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    html = templates.get_template("page.html").render(
        ranking=RANKING, parts=PARTS, content=content, vega=Markup(_vega())
    )
    _write(report, html)


def prepare_charts() -> None:
    """Do the part of the next page that needs no data."""
    for exhibit in EXHIBITS.values():
        specification(exhibit)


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


def _with_actions(view: dict[str, Any], recipes: Recipes) -> dict[str, Any]:
    recipe = recipes.get((view["study"], view["engine"]))
    return view | {"steps": advice.steps(view, recipe), "file": recipe and recipe.study_file()}


def _embedded(warehouse: Any, exhibit: Exhibit) -> dict[str, Any]:
    runs = calls(warehouse, exhibit)
    rows, notes = (fetch(warehouse, sql, runs) for sql in (exhibit.sql, exhibit.notes))
    for group in notes.groups.values():
        group[:] = [[line] for line in as_lines(note for (note,) in group)]
    return {
        "name": exhibit.name,
        "title": exhibit.title,
        "empty": exhibit.empty,
        "about": exhibit.about,
        "legend": as_lines(exhibit.legend),
        "picker": exhibit.picker and asdict(exhibit.picker),
        "spec": specification(exhibit) if exhibit.draw and rows.groups else None,
        "rows": _packed(rows),
        "notes": _packed(notes),
    }


def _packed(rows: Rows) -> dict[str, Any]:
    """Column by column, with each text once: a name recurs in hundreds of rows."""
    texts: dict[str, int] = {}

    def column(cells: tuple) -> Any:
        if not any(type(cell) is str for cell in cells):
            return cells
        return {"texts": [None if c is None else texts.setdefault(c, len(texts)) for c in cells]}

    groups = [
        [key, list(map(column, zip(*each, strict=True)))] for key, each in rows.groups.items()
    ]
    return {"keys": rows.keys, "columns": rows.columns, "groups": groups, "texts": list(texts)}
