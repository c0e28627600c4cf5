"""The look that all charts share."""

from typing import Any

import altair as alt
from duckdb import DuckDBPyConnection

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
LINE = 20
"""Characters in a line of a label. Longer names wrap, and are never cut."""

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


def wrapped(text: str = "datum.label", line: int = LINE) -> str:
    """A Vega expression for the text as lines, broken after a space or underscore if possible."""
    piece = f".{{1,{line}}}$|.{{{line // 2},{line - 1}}}[ _]|.{{{line}}}"
    return f"split(trim(replace('' + {text}, regexp('{piece}', 'gu'), '$&\\n')), '\\n')"


def row_height(warehouse: DuckDBPyConnection) -> int:
    """Pixels for a row whose label is the longest name of a feature or a group."""
    [(longest,)] = warehouse.sql(
        "select max(greatest(length(feature), length(feature_group))) from marts.features"
    ).fetchall()
    lines = 1 if (longest or 0) <= LINE else -(-longest // (LINE * 3 // 4))
    return 11 + 13 * lines


def names(field: str, order: str = "position") -> alt.Y:
    """Names down the side, in the order of another column."""
    centred = alt.expr(f"-6.5 * (length({wrapped()}) - 1)")
    axis = alt.Axis(
        labelExpr=wrapped(),
        labelOffset=centred,
        title=None,
        ticks=False,
        domain=False,
        labelPadding=6,
    )
    return alt.Y(f"{field}:N", sort=alt.EncodingSortField(order, op="min"), axis=axis)


def colours(field: str, title: str | None = None, order: str | None = None) -> alt.Color:
    legend = alt.Legend(title=title, labelExpr=wrapped(), symbolOpacity=1)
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


def rho_bars(field: str, step: int) -> Drawing:
    """A labelled bar of the column `spearman` for each name."""
    bars = alt.Chart().encode(
        x=alt.X(
            "spearman:Q",
            title="Spearman ρ",
            scale=alt.Scale(domainMax=1, zero=True),
            axis=alt.Axis(tickCount=5),
        ),
        y=names(field),
        tooltip=tips(spearman=".3f", kendall=".3f", jaccard=".3f", pairs=","),
    )
    labels = bars.mark_text(align="left", dx=6, color=INK).encode(
        x=alt.value("width"), text=alt.Text("spearman:Q", format=".3f")
    )
    return alt.layer(bars.mark_bar(size=16), labels).properties(height=alt.Step(step))


def small_multiples(chart: Any, field: str, order: str) -> Drawing:
    header = alt.Header(labelExpr=wrapped(line=30))
    facet = alt.Facet(f"{field}:N", sort=alt.EncodingSortField(order, op="min"), header=header)
    return chart.properties(width=230, height=170).facet(
        facet, data=alt.NamedData("rows"), columns=3
    )
