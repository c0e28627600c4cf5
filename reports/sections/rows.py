"""Single rows, behind the averages."""

import altair as alt

from rashomon_lab.reports.exhibit import UNITS, VIEW, Exhibit, Picker, Section, named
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
    ranges,
    tips,
    zero_line,
)

DOTS, FEATURES_SHOWN, ROWS_OFFERED, NAMED_OFFERED, REASONS_SHOWN = 250, 10, 12, 50, 6
NEEDS_VALUES = "This needs sound SHAP values by row, which this view does not have."

WINDOW = "study = $study and window_id = $window_id"
FIT = f"{WINDOW} and engine = $engine and method = $method and seed = $seed and model = $model"
SHOWCASE = "$study as study, $engine as engine, $method as method"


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


# Rows that the user named, and others from the lowest forecast to the highest.
OFFERED = f"""
with explained as (
    select row_id, prediction, "key",
        ntile({ROWS_OFFERED}) over (order by prediction, row_id) as part
    from (select distinct row_id, "key" from marts.attributions where {FIT} and feature = (
        select min(feature) from marts.features where study = $study
    ))
    left join (
        from marts.predictions
        where {WINDOW} and engine = $engine and seed = $seed and model = $model
    ) using (row_id)
),
asked as (
    select row_id from explained, marts.studies
    where study = $study and list_contains(
        flatten([string_split(each, ',') for each in (settings -> 'explain')::varchar[]]), "key"
    )
    order by row_id limit {NAMED_OFFERED}
)
select list(distinct row_id) as offered
from (
    from asked
    union all
    select arg_max(row_id, (prediction, row_id)) from explained group by part
)
"""
ROW_REASONS = f"""
select {VIEW}, concat("key", case
        when probability is not null then printf(': a probability of %.1f%%', 100 * probability)
        when abs(prediction) >= 1000 then format(': a forecast of {{:,.0f}}', prediction)
        when prediction is not null then printf(': a forecast of %.4g', prediction)
    end) as choice,
    -- The past of a scaled target has values that no reader would recognise.
    concat(description, case
        when kind != 'target_lag' or units = (select units from marts.studies where study = $study)
            then ' = ' || coalesce(label, printf('%.4g', feature_value))
    end) as name,
    value as contribution, value_min as least, value_max as most, rank as position, holds,
    min_rank as best_rank, max_rank as worst_rank, if(holds, 'holds', '') as claim,
    dense_rank() over (partition by eps order by prediction desc, row_id) = 1 as is_usual
from (
    from marts.row_reasons
    where {WINDOW} and engine = $engine and method = $method and list_contains($offered, row_id)
)
inner join marts.features using (study, feature)
where rank <= {REASONS_SHOWN}
order by prediction desc, row_id, rank
"""


def _row_reasons(frame: Frame) -> Drawing:
    tooltip = tips(
        name="", contribution="+,.3~r", least="+,.3~r", most="+,.3~r", best_rank="d", worst_rank="d"
    )
    return ranges(
        "contribution", ["contribution to the forecast of", frame.units], frame.step, tooltip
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
        Exhibit(
            "row_reasons",
            "The reasons for one row",
            "The dot is the typical contribution, and the line spans the good models. Blue reasons "
            "hold. The list offers rows of the latest window from the highest forecast to the "
            "lowest, and those named by --explain; rashomon why KEY shows any explained row.",
            ROW_REASONS,
            _row_reasons,
            NEEDS_VALUES,
            about="drivers",
            legend=("The line spans the good models. Only blue reasons hold.",),
            picker=Picker("Row"),
            by_row=True,
            parameters=OFFERED,
        ),
        Exhibit(
            "reasons",
            "How often a row's reasons hold",
            "A row's leading reasons hold if most good models name the same ones, with the same "
            "signs, by a margin beyond the noise.",
            f"""select {VIEW}, n_rows as "Rows judged",
                printf('%.0f%%', 100 * top_reason_holds) as "The top reason holds",
                printf('%.0f%%', 100 * some_reasons_hold) as "Some leading reasons hold"
            from marts.reason_stability""",
            empty="This is counted at the study's headline ε, and needs SHAP values by row.",
        ),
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
