"""The look that all charts share."""

from dataclasses import dataclass
from typing import Any

import altair as alt

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, PINK, SKY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
)
YELLOW, INK, GREY = "#F0E442", "#1F2933", "#9AA5B1"
PALETTE = [BLUE, ORANGE, GREEN, PINK, SKY, RED, INK, YELLOW, GREY]
FONT = "system-ui, -apple-system, 'Segoe UI', Roboto, 'DejaVu Sans', sans-serif"
WIDE, NARROW = 44, 20
"""Characters in a line of a label, on paper and on a phone. Names wrap, and are never cut."""
STEP, LINE_HEIGHT = 24, 13
"""Pixels for a row whose label has one line, and for each further line."""

Drawing = alt.Chart | alt.LayerChart | alt.FacetChart

CONFIG = {
    "font": FONT,
    "view": {"stroke": None},
    "range": {"category": PALETTE},
    "mark": {"color": BLUE},
    "axis": {
        "labelFontSize": 11,
        "labelLimit": 0,
        "labelSeparation": 6,
        "labelColor": INK,
        "titleFontWeight": "normal",
        "titleColor": "#52606D",
        "gridColor": "#EEF0F2",
        "domainColor": GREY,
        "tickColor": GREY,
    },
    "legend": {
        "orient": "bottom",
        "labelLimit": 0,
        "labelFontSize": 11,
        "titleFontWeight": "normal",
    },
    "header": {"labelFontSize": 12, "labelFontWeight": "bold", "labelLimit": 0, "title": None},
    "title": {"anchor": "start", "fontSize": 15, "subtitleColor": "#52606D", "offset": 12},
}


@dataclass(frozen=True)
class Frame:
    """What a drawing takes from its view. The page fills these in as it draws."""

    step: int = STEP
    units: str = "{units}"
    """Of the target, or the log-odds of its class."""


def line_pattern(characters: int) -> str:
    """Matches each line of a label, broken after a space or an underscore if possible."""
    return f".{{1,{characters}}}$|.{{{characters // 2},{characters - 1}}}[ _]|.{{{characters}}}"


def wrapped(characters: int | None = None) -> str:
    """A Vega expression for a label as lines: of that length, or by the chart's parameter."""
    pattern = f"'{line_pattern(characters)}'" if characters else "line_pattern"
    return f"split(trim(replace('' + datum.label, regexp({pattern}, 'gu'), '$&\\n')), '\\n')"


def names(order: str = "position") -> alt.Y:
    """The column `name` down the side, in the order of another."""
    centred = alt.expr(f"{-LINE_HEIGHT / 2} * (length({wrapped()}) - 1)")
    axis = alt.Axis(
        labelExpr=wrapped(),
        labelOffset=centred,
        title=None,
        ticks=False,
        domain=False,
        labelPadding=6,
    )
    return alt.Y("name:N", sort=alt.EncodingSortField(order, op="min"), axis=axis)


def beside(rows: alt.Chart, field: str) -> alt.Chart:
    """A text to the right of each row."""
    text = rows.mark_text(align="left", dx=8, color=INK, fontSize=11)
    return text.encode(x=alt.value("width"), text=f"{field}:N")


def zero_line(axis: str = "x") -> alt.Chart:
    line = alt.Chart().transform_aggregate(n="count()").mark_rule(color=INK, strokeWidth=0.7)
    return line.encode(**{axis: alt.datum(0)})


def ranges(
    x: str, title: str | list[str], step: int, tooltip: list[alt.Tooltip], form: str = ",~r"
) -> Drawing:
    """A dot at `x` on a line from `least` to `most`, blue where it `holds`, and its `claim`."""
    rows = alt.Chart().encode(y=names(), tooltip=tooltip)
    colour = alt.condition("datum.holds", alt.value(BLUE), alt.value(GREY))
    axis = alt.Axis(tickCount=5, format=form, labelOverlap=True)
    return alt.layer(
        zero_line(),
        rows.mark_rule(strokeWidth=3).encode(
            x=alt.X("least:Q", title=title, axis=axis), x2="most:Q", color=colour
        ),
        rows.mark_circle(size=110, opacity=1).encode(x=f"{x}:Q", color=colour),
        beside(rows, "claim"),
    ).properties(height=alt.Step(step))


def colours(field: str, title: str | None = None, order: str | None = None) -> alt.Color:
    legend = alt.Legend(title=title, labelExpr=wrapped(30), symbolOpacity=1)
    sort: Any = alt.EncodingSortField(order, op="min") if order else "ascending"
    return alt.Color(f"{field}:N", sort=sort, legend=legend)


def by_family(query: str, column: str) -> str:
    """The query with each family's `colour`, which is then the same in every chart."""
    return f"""
    select shown.*, {PALETTE}[(known.position - 1) % {len(PALETTE)} + 1] as colour
    from ({query}) as shown
    inner join (
        select distinct study, engine, family as {column},
            dense_rank() over (partition by study, engine order by family) as position
        from marts.rashomon_members
    ) as known using (study, engine, {column})
    order by all
    """


def family_colours(field: str) -> alt.Color:
    return colours(field, "family").scale(range={"field": "colour"})


def percent(field: str, title: str) -> alt.X:
    # Vega's stacking groups rows in a plain object, so it fails on a name such as "constructor".
    return alt.X(f"{field}:Q", stack=None, title=title, axis=alt.Axis(format="~%", tickCount=5))


def tips(**formats: str) -> list[alt.Tooltip]:
    """A tooltip of these columns. An empty format is for text."""
    return [
        alt.Tooltip(f"{name}:{'Q' if form else 'N'}", title=name.replace("_", " "), format=form)
        for name, form in formats.items()
    ]


def rho_heatmap(x: alt.X, y: alt.Y, step: int, tooltip: list[alt.Tooltip]) -> Drawing:
    """Cells of the column `spearman`, on one scale everywhere."""
    cells = alt.Chart().encode(x=x, y=y, tooltip=tooltip)
    # Most values lie near 1, so that is where the shades differ most.
    scale = alt.Scale(
        type="pow",
        exponent=3,
        domain=[0, 1],
        range=["#F2F8FC", BLUE],
        clamp=True,
        interpolate="rgb",
    )
    legend = alt.Legend(title="Spearman ρ", gradientLength=180, values=[0, 0.7, 0.9, 1])
    return alt.layer(
        cells.mark_rect(stroke="white").encode(
            color=alt.Color("spearman:Q", scale=scale, legend=legend)
        ),
        cells.mark_text(fontSize=11, opacity=alt.expr("bandwidth('x') > 30 ? 1 : 0")).encode(
            text=alt.Text("spearman:Q", format=".2f"),
            color=alt.condition("datum.spearman > 0.87", alt.value("white"), alt.value(INK)),
        ),
    ).properties(height=alt.Step(step))


def rho_bars(step: int) -> Drawing:
    """A labelled bar of the column `spearman` for each name."""
    bars = alt.Chart().encode(
        x=alt.X(
            "spearman:Q",
            title="Spearman ρ",
            scale=alt.Scale(domainMax=1, zero=True),
            axis=alt.Axis(tickCount=5),
        ),
        y=names(),
        tooltip=tips(spearman=".3f", kendall=".3f", jaccard=".3f", pairs=","),
    )
    return (
        alt.layer(bars.mark_bar(size=16), beside(bars, "figure"))
        .transform_calculate(figure="format(datum.spearman, '.3f')")
        .properties(height=alt.Step(step))
    )


def small_multiples(chart: Any, field: str, order: str) -> Drawing:
    header = alt.Header(labelExpr=wrapped(30), labelBaseline="bottom", labelLineHeight=14)
    facet = alt.Facet(f"{field}:N", sort=alt.EncodingSortField(order, op="min"), header=header)
    return chart.properties(width=230, height=170).facet(
        facet, data=alt.NamedData("rows"), columns=3
    )
