"""The report's charts for one view, as Altair objects and as files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

import altair as alt
import vl_convert
from altair.utils.schemapi import debug_mode

from rashomon_lab.reports.exhibit import KEYS, Exhibit, fetch
from rashomon_lab.reports.sections import SECTIONS
from rashomon_lab.reports.style import CONFIG, row_height
from rashomon_lab.warehouse.query import connect
from rashomon_lab.warehouse.sets import only, verdicts

EXHIBITS = {
    exhibit.name: exhibit for section in SECTIONS for exhibit in section.exhibits if exhibit.draw
}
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


def charts(path: Path, **narrowing: Any) -> Charts:
    """`narrowing` names a study, an engine, a method or an ε, as far as there is a choice."""
    views = verdicts(path, **narrowing)
    for key in KEYS:
        only(key, views[key])
    view = views.iloc[0].to_dict()
    # A chart that leaves the page takes its verdict and its legend along.
    subtitle = "{study} · {engine} · {method} · ε = {eps} · verdict: {verdict}".format(**view)
    figures = {}
    with connect(path) as warehouse, debug_mode(False):
        step = row_height(warehouse)
        for name, exhibit in EXHIBITS.items():
            if rows := fetch(warehouse, exhibit, view).records(view):
                figures[name] = Figure(
                    vconcat=[_chart(exhibit, step)],
                    datasets={"rows": rows},
                    title=alt.Title(exhibit.title, subtitle=[subtitle, *exhibit.legend]),
                    config=CONFIG,
                )
    return Charts(figures)


def specification(exhibit: Exhibit, step: int) -> dict[str, Any]:
    """Vega-Lite that lacks only the data set `rows`. Checking it is slow, and left to the tests."""
    with debug_mode(False):
        return _chart(exhibit, step).to_dict(validate=False) | {"config": CONFIG}


def _chart(exhibit: Exhibit, step: int) -> Any:
    assert exhibit.draw
    chart = exhibit.draw(step)
    if not isinstance(chart, alt.FacetChart):
        chart.data, chart.width = alt.NamedData("rows"), WIDTH
    return chart
