"""The reasons for single rows, over all good models."""

from rashomon_lab.reports.exhibit import FIT, NEEDS_VALUES, VIEW, WINDOW, Exhibit, Picker
from rashomon_lab.reports.style import Drawing, Frame, ranges, tips

ROWS_OFFERED, NAMED_OFFERED, REASONS_SHOWN = 12, 50, 6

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


EXHIBITS = [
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
]
