"""The report's charts for one view, as Altair objects and as files."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import altair as alt
import vl_convert
from altair.utils.schemapi import debug_mode

from rashomon_lab.reports.exhibit import KEYS, Exhibit, calls, fetch
from rashomon_lab.reports.sections import ALL
from rashomon_lab.reports.style import CONFIG, LINE_HEIGHT, STEP, WIDE, Frame, line_pattern
from rashomon_lab.reports.views import as_lines, views
from rashomon_lab.warehouse.query import connect, records
from rashomon_lab.warehouse.sets import only, require, stored_sets

EXHIBITS = {exhibit.name: exhibit for exhibit in ALL if exhibit.draw}
WIDTH = 560


class Figure(alt.VConcatChart):
    """An Altair chart that notebooks show as SVG. Altair's own way loads scripts from the web."""

    def _repr_mimebundle_(self, *_: Any, **__: Any) -> Any:
        return {"image/svg+xml": vl_convert.vegalite_to_svg(self.to_dict())}


@dataclass(frozen=True)
class Charts(Mapping[str, Figure]):
    """By name: the charts that this view has data for."""

    figures: dict[str, Figure]

    def __getitem__(self, name: str) -> Figure:
        if name in EXHIBITS and name not in self.figures:
            raise KeyError(f"{name}: {EXHIBITS[name].empty}")
        return self.figures[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.figures)

    def __len__(self) -> int:
        return len(self.figures)

    def __repr__(self) -> str:
        return f"Charts({', '.join(self)})"

    def _repr_html_(self) -> str:
        return "".join(
            f"{figure._repr_mimebundle_()['image/svg+xml']}<p>{escape(EXHIBITS[name].reading)}</p>"
            for name, figure in self.items()
        )

    def export(self, folder: Path | str, formats: Sequence[str] = ("svg", "png")) -> list[Path]:
        Path(folder).mkdir(parents=True, exist_ok=True)
        files = {Path(folder, f"{name}.{form}"): name for name in self for form in formats}
        for file, name in files.items():
            self[name].save(file, scale_factor=2 if file.suffix == ".png" else 1)
        return list(files)


def charts(path: Path, feature: str | None = None, **narrowing: Any) -> Charts:
    """`narrowing` names a study, an engine, a method or an ε, as far as there is a choice.

    Charts that can show any feature show `feature`, if it is given.
    """
    figures = {}
    with connect(path) as warehouse, debug_mode(False):
        sets = stored_sets(warehouse, **narrowing)
        for key in KEYS:
            only(key, (getattr(each, key) for each in sets))
        [view] = [each for each in views(warehouse) if each["set_id"] == sets[0].set_id]
        choice = feature and _described(warehouse, view["study"], feature)
        for name, exhibit in EXHIBITS.items():
            runs = calls(warehouse, exhibit, view)
            if rows := _picked(exhibit, fetch(warehouse, exhibit.sql, runs).records(view), choice):
                notes = fetch(warehouse, exhibit.notes, runs).records(view)
                figures[name] = _figure(exhibit, view, rows, [each["note"] for each in notes])
    return Charts(figures)


@cache
def specification(exhibit: Exhibit) -> dict[str, Any]:
    """Vega-Lite that lacks only the data set `rows`. Checking it is slow, and left to the tests."""
    with debug_mode(False):
        return _chart(exhibit, Frame()).to_dict(validate=False) | {"config": CONFIG}


def _described(warehouse: Any, study: str, feature: str) -> str:
    known = records(warehouse, "from marts.features where study = ?", [study])
    described = {each["feature"]: each["description"] for each in known}
    require("feature", feature, described)
    return str(described[feature])


def _picked(
    exhibit: Exhibit, rows: list[dict[str, Any]], choice: str | None
) -> list[dict[str, Any]]:
    if not exhibit.picker:
        return rows
    if choice and exhibit.picker.label == "Feature":
        # Where each level of a text is a choice, the first will do.
        named = (r["choice"] for r in rows if f"{r['choice']} = ".startswith(f"{choice} = "))
        first = next(named, None)
        return [row for row in rows if row["choice"] == first]
    return [row for row in rows if row["is_usual"]]


def _figure(
    exhibit: Exhibit, view: dict[str, Any], rows: list[dict[str, Any]], notes: list[str]
) -> Figure:
    pattern, caption = line_pattern(WIDE), view["captions"][exhibit.about]
    lines = max(len(re.findall(pattern, row.get("name") or " ")) for row in rows)
    frame = Frame(STEP + LINE_HEIGHT * (lines - 1), view["units"])
    is_one_choice = exhibit.picker and len({row["choice"] for row in rows}) == 1
    title = caption["prefix"] + exhibit.title + (f": {rows[0]['choice']}" if is_one_choice else "")
    subtitle = [*caption["lines"], *as_lines([*exhibit.legend, *notes])]
    return Figure(
        vconcat=[_chart(exhibit, frame)],
        datasets={"rows": rows},
        params=[alt.VariableParameter("line_pattern", value=pattern)],
        title=alt.Title(title, subtitle=subtitle, color=caption["colour"]),
        config=CONFIG,
    )


def _chart(exhibit: Exhibit, frame: Frame) -> Any:
    assert exhibit.draw
    chart = exhibit.draw(frame)
    if not isinstance(chart, alt.FacetChart):
        chart.data, chart.width = alt.NamedData("rows"), WIDTH
    return chart
