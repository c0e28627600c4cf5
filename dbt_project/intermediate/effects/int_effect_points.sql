-- An effect on log-odds in points of probability: the mean over the explained rows of what it changes in
-- each, with the rest of the row's forecast as the fit's best model has it.
with best as (
    select explanation_id, split_id, model_id, study, engine, method
    from {{ ref('int_explanations') }}
    inner join {{ ref('int_splits') }} using (study, window_id)
    inner join {{ ref('stg_studies') }} using (study)
    where is_best and is_sound and not is_copy and task = 'classification'
),

shap_values as materialized (
    {{ effect_cells('best') }}
),

cells as (
    select
        study, engine, method, explanation_id, subject_id, segment_id, zone,
        round(20 * (prediction - value)) / 20 as rest,
        count(*) as n_rows,
        fsum(value) as value_sum
    from shap_values
    inner join best using (explanation_id)
    inner join {{ ref('stg_predictions') }} using (model_id, row_id)
    inner join {{ ref('int_effect_subjects') }} using (study, subject_id)
    where period = 'test' and level = 'feature'
    group by all
),

zones as (
    select explanation_id, subject_id, segment_id, zone, fsum(value_sum) / sum(n_rows) as point
    from cells
    group by all
),

midpoints as (
    select
        explanation_id, subject_id, segment_id,
        (arg_min(point, zone) + arg_max(point, zone)) / 2 as midpoint
    from zones
    group by all
),

-- Each row's log-odds halfway between the low and the high value.
halfway as (
    select
        study, engine, method, subject_id, segment_id,
        round(50 * (rest + midpoint)) / 50 as log_odds,
        sum(n_rows) as n_rows
    from cells
    inner join midpoints using (explanation_id, subject_id, segment_id)
    group by all
)

select
    set_id,
    subject_id,
    segment_id,
    {{ points('effect') }} as points,
    {{ points('effect_min') }} as points_min,
    {{ points('effect_max') }} as points_max
from {{ ref('int_effect_claims') }}
inner join {{ ref('int_sets') }} using (set_id)
inner join halfway using (study, engine, method, subject_id, segment_id)
group by set_id, subject_id, segment_id
