"""Single rows, behind the averages."""

from typing import Any

import altair as alt

from rashomon_lab.reports.exhibit import NEEDS_ROWS, Exhibit, Section
from rashomon_lab.reports.style import (
    BLUE,
    GREY,
    ORANGE,
    Drawing,
    colours,
    names,
    small_multiples,
    tips,
)

WINDOW = "study = $study and window_id = $window_id"
FIT = f"{WINDOW} and engine = $engine and method = $method and seed = $seed and model = $model"
VIEW = "$study as study, $engine as engine, $method as method"


def _leaders(count: int) -> str:
    return f"""
    select feature, row_number() over (order by rank, feature) as position
    from marts.importances where {FIT} qualify position <= {count}
    """


# Dots that would cover each other fan out from the middle of their line.
BEESWARM = f"""
with dots as (
    select feature, position, row_id, value as shap
    from marts.shap_values inner join ({_leaders(10)}) using (feature)
    where {FIT}
    qualify dense_rank() over (order by hash(row_id)) <= 250
),
stacked as (
    select *, row_number() over (partition by feature, bin order by row_id) as height
    from (select *, round(60 * shap / nullif(max(abs(shap)) over (), 0)) as bin from dots)
)
select {VIEW}, feature, position, shap, round(if(label is null, percentile, null), 2) as percentile,
    round(height // 2 * (height % 2 * 2 - 1)
        / greatest(20, max(height) over (partition by feature)), 2) as fan
from stacked
left join (from marts.feature_values where {WINDOW}) using (feature, row_id)
"""


def _beeswarm(step: int) -> Drawing:
    legend = alt.Legend(
        title="feature value",
        gradientLength=120,
        values=[0, 1],
        labelExpr="datum.value ? 'high' : 'low'",
    )
    colour = alt.Color(
        "percentile:Q",
        scale=alt.Scale(domain=[0, 1], range=[BLUE, ORANGE], interpolate="lab"),
        legend=legend,
    )
    return (
        alt.Chart()
        .mark_circle(size=16, opacity=0.8, invalid=None, aria=False)
        .encode(
            x=alt.X("shap:Q", title="SHAP value", axis=alt.Axis(tickCount=5)),
            y=names("feature"),
            yOffset=alt.YOffset("fan:Q", scale=alt.Scale(domain=[-0.5, 0.5])),
            color=alt.condition("!isValid(datum.percentile)", alt.value(GREY), colour),
        )
        .properties(height=alt.Step(max(step, 38)))
    )


def _dependence(step: int) -> Drawing:
    x = alt.X(
        "feature_value:Q",
        title=None,
        scale=alt.Scale(zero=False, padding=16),
        axis=alt.Axis(tickCount=4),
    )
    y = alt.Y("shap_median:Q", title="SHAP value", axis=alt.Axis(tickCount=5))
    bins = alt.Chart().encode(x=x)

    def shown(of_numbers: float, of_text: float) -> Any:
        return alt.condition("isValid(datum.label)", alt.value(of_text), alt.value(of_numbers))

    tooltip = tips(values="", shap_median=".3~g", rows=",", models=",")
    chart = alt.layer(
        bins.mark_area().encode(y="shap_min:Q", y2="shap_max:Q", opacity=shown(0.22, 0)),
        bins.mark_line().encode(y=y, opacity=shown(1, 0)),
        bins.mark_rule(size=4).encode(y="shap_min:Q", y2="shap_max:Q", opacity=shown(0, 0.4)),
        bins.mark_text(angle=270, dy=11, fontSize=10).encode(y=y, text="name:N"),
        bins.mark_circle(size=22, opacity=1).encode(y=y, tooltip=tooltip),
    ).transform_calculate(name="isValid(datum.label) ? datum.label : ''")
    return small_multiples(chart, "feature", "position").resolve_scale(
        x="independent", y="independent"
    )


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
select {VIEW}, feature, bars.value as shap, coalesce(label, printf('%.4g', given.value)) as value,
    concat_ws(
        ' ',
        series,
        coalesce(replace(strftime("time", '%Y-%m-%d %H:%M'), ' 00:00', ''), 'row ' || row_id),
        printf('predicts %.4g', prediction)
    ) as twin,
    dense_rank() over (order by contrast desc, feature) as position
from bars
left join (from marts.feature_values where {WINDOW}) as given using (feature, row_id)
left join (
    from marts.predictions
    where {WINDOW} and engine = $engine and seed = $seed and model = $model
) using (row_id)
qualify position <= 8
"""


def _twins(step: int) -> Drawing:
    return (
        alt.Chart()
        .mark_bar()
        .encode(
            x=alt.X("shap:Q", title="SHAP value", axis=alt.Axis(tickCount=5)),
            y=names("feature"),
            yOffset="twin:N",
            color=colours("twin"),
            tooltip=tips(twin="", feature="", value="", shap=".3~g"),
        )
        .properties(height={"step": step + 8, "for": "position"})
    )


SECTION = Section(
    "Rows",
    [
        Exhibit(
            "beeswarm",
            "One model, row by row",
            "Each dot is a test row of the latest window, under its best model. Right of 0 the "
            "feature raised that forecast. Grey is text or a missing value.",
            BEESWARM,
            _beeswarm,
            "This needs sound SHAP values by row, which this view does not have.",
            by_row=True,
        ),
        Exhibit(
            "dependence",
            "How the leading features act",
            "The line is a feature's typical effect at each of its values in the latest window, "
            "and the band spans the good models. Where it is wide, they disagree on the effect.",
            f"""select study, engine, method, eps, feature, position, label,
                if(label is null, feature_value, bin) as feature_value, shap_min,
                shap_median, shap_max, n_rows as "rows", n_models as models, bin_label as "values"
            from marts.dependence_bands inner join ({_leaders(6)}) using (feature)
            where {WINDOW} and engine = $engine and method = $method
            qualify row_number() over (
                partition by eps, feature order by n_rows desc, bin
            ) <= 30 or label is null""",
            _dependence,
            NEEDS_ROWS,
            by_row=True,
        ),
        Exhibit(
            "reasons",
            "Reasons for single rows",
            "A row's leading reasons hold if most good models name the same ones, with the same "
            "signs, by a margin beyond the noise. rashomon why KEY shows those of one row.",
            """select study, engine, method, eps, n_rows as "Rows judged",
                printf('%.0f%%', 100 * top_reason_holds) as "The top reason holds",
                printf('%.0f%%', 100 * some_reasons_hold) as "Some leading reasons hold"
            from marts.reason_stability""",
            empty="This is counted at the study's headline ε, and needs SHAP values by row.",
        ),
        Exhibit(
            "twins",
            "Same forecast, different reasons",
            "Two rows that the best model of the latest window forecasts much alike. A forecast "
            "alone does not tell you its reasons.",
            TWINS,
            _twins,
            "This view has no SHAP values by row, or no such pair.",
            by_row=True,
        ),
    ],
)
