{{ config(materialized="ephemeral") }}

with credit as (
    select * from {{ ref('int_refit_credit') }}
),

unchanged as (
    select study, engine, variable, favg(importance) as importance
    from credit
    where left_out = ''
    group by all
),

weights as (
    select
        *,
        importance > {{ var('unused_share') }} * sum(importance) over (partition by study, engine)
            as carries_weight
    from unchanged
),

gains as (
    select
        refit.study, refit.engine, refit.left_out as variable, refit.variable as heir,
        {{ significant('favg(refit.importance - reference.importance)', 10) }} as gain
    from credit as refit
    inner join credit as reference using (study, engine, window_id, variable)
    where refit.left_out not in ('', refit.variable) and reference.left_out = ''
    group by all
),

heirs as (
    select *
    from gains
    qualify row_number() over (partition by study, engine, variable order by gain desc, heir) = 1
)

select
    study, engine, variable, importance, carries_weight,
    -- Less than a fifth of the credit is no more than any refit moves.
    case when carries_weight and gain >= importance / 5 then heir end as credit_goes_to
from weights
left join heirs using (study, engine, variable)
