"""Single rows, behind the averages."""

import altair as alt

from rashomon_lab.reports.exhibit import (
    FIT,
    NEEDS_VALUES,
    SHOWCASE,
    UNITS,
    WINDOW,
    Exhibit,
    Section,
    named,
)
from rashomon_lab.reports.sections import reasons
from rashomon_lab.reports.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PINK,
    Drawing,
    Frame,
    colours,
    names,
    tips,
    zero_line,
)

DOTS, FEATURES_SHOWN = 250, 10


SHAP = alt.X("shap:Q", title="SHAP value", axis=alt.Axis(tickCount=5, labelOverlap=True))
MODEL = f"""
printf('The model is %s, the best of the latest window under seed %d.', $model, $seed) || {UNITS}
"""

# Dots that would cover each other fan out from the middle of their line.
BEESWARM = f"""
with leaders as (
    select feature, name, row_number() over (order by rank, feature) as position
    from marts.importances {named()} where {FIT} qualify position <= {FEATURES_SHOWN}
),
dots as (
    select feature, name, position, row_id, value as shap
    from marts.shap_values inner join leaders using (feature)
    where {FIT}
    qualify dense_rank() over (order by hash(row_id)) <= {DOTS}
),
stacked as (
    select *, row_number() over (partition by feature, bin order by row_id) as height
    from (select *, round(60 * shap / nullif(max(abs(shap)) over (), 0)) as bin from dots)
)
select {SHOWCASE}, name, position, shap,
    round(percentile / greatest(max(percentile) over (partition by feature), 1e-9), 2)
        as percentile,
    label is not null as is_text,
    round(height // 2 * (height % 2 * 2 - 1)
        / greatest(20, max(height) over (partition by feature)), 2) as fan
from stacked
left join (from marts.feature_values where {WINDOW}) using (feature, row_id)
"""
BEESWARM_NOTES = f"""
select {SHOWCASE}, {MODEL}
    || if(n_rows > {DOTS}, ' The dots are {DOTS} of its ', ' The dots are its ')
    || format('{{:,}} explained test rows.', n_rows)
    || ' Green is text, and grey is a missing value.' as note
from marts.explanations where {FIT}
"""


def _beeswarm(frame: Frame) -> Drawing:
    legend = alt.Legend(
        title="feature value",
        gradientLength=120,
        values=[0, 1],
        labelExpr="datum.value ? 'high' : 'low'",
    )
    colour = alt.Color(
        "percentile:Q",
        scale=alt.Scale(domain=[0, 0.5, 1], range=[BLUE, PINK, ORANGE], interpolate="hcl"),
        legend=legend,
    )
    other = alt.value(alt.expr(f"datum.is_text ? '{GREEN}' : '{GREY}'"))
    dots = (
        alt.Chart()
        .mark_circle(size=16, opacity=0.8, invalid=None, aria=False)
        .encode(
            x=SHAP,
            y=names(),
            yOffset=alt.YOffset("fan:Q", scale=alt.Scale(domain=[-0.5, 0.5])),
            color=alt.condition("!datum.is_text && isValid(datum.percentile)", colour, other),
        )
    )
    return alt.layer(zero_line(), dots).properties(height=alt.Step(frame.step + 10))


TWINS = f"""
with pair as (
    select unnest(first([row_a, row_b] order by prediction_gap, twin_rank)) as row_id
    from marts.explanation_twins where {FIT}
),
bars as (
    select *, max(value) over same - min(value) over same as contrast
    from marts.shap_values inner join pair using (row_id)
    where {FIT}
    window same as (partition by feature)
)
select {SHOWCASE}, name, bars.value as shap, coalesce(label, printf('%.4g', given.value)) as value,
    concat_ws(
        ' ',
        series,
        coalesce(replace(strftime("time", '%Y-%m-%d %H:%M'), ' 00:00', ''), 'row ' || row_id),
        printf('predicts %.4g', prediction)
    ) as twin,
    dense_rank() over (order by contrast desc, feature) as position
from bars
inner join (select feature, description as name from marts.features where study = $study)
    using (feature)
left join (from marts.feature_values where {WINDOW}) as given using (feature, row_id)
left join (
    from marts.predictions
    where {WINDOW} and engine = $engine and seed = $seed and model = $model
) using (row_id)
qualify position <= 8
"""


def _twins(frame: Frame) -> Drawing:
    return (
        alt.Chart()
        .mark_bar()
        .encode(
            x=SHAP,
            y=names(),
            yOffset="twin:N",
            color=colours("twin"),
            tooltip=tips(twin="", name="", value="", shap=".3~g"),
        )
        .properties(height={"step": frame.step + 8, "for": "position"})
    )


SECTION = Section(
    "Single rows",
    [
        *reasons.EXHIBITS,
        Exhibit(
            "beeswarm",
            "One model, row by row",
            "Each dot is a row. Right of 0 the feature raised that row's forecast.",
            BEESWARM,
            _beeswarm,
            NEEDS_VALUES,
            about="drivers",
            notes=BEESWARM_NOTES,
            by_row=True,
        ),
        Exhibit(
            "twins",
            "Same forecast, different reasons",
            "Two rows that one model forecasts much alike. A forecast alone does not tell you its "
            "reasons.",
            TWINS,
            _twins,
            "This view has no SHAP values by row, or no such pair.",
            about="drivers",
            notes=f"select {SHOWCASE}, {MODEL} as note",
            by_row=True,
        ),
    ],
)
