-- Judging every row under every ε would take longer than all other marts together.
with explained as (
    select distinct study, set_id, window_id, row_id
    from {{ ref('int_members') }}
    inner join {{ ref('int_headlines') }} using (study, eps)
    inner join {{ ref('stg_shap_values') }} using (explanation_id)
    inner join {{ ref('int_blocks') }} using (study, window_id, row_id)
    where is_best and feature_id = 0 and not is_extra
),

sampled as (
    select *, row_number() over (order by set_id, window_id, row_id) as sample_id
    from explained
    qualify
        row_number() over (partition by set_id, window_id order by md5(cast(row_id as varchar)))
        <= {{ var('reason_rows') }}
)

select sampled.*, explanation_id
from sampled
inner join {{ ref('int_members') }} using (study, set_id, window_id)
where is_distinct and is_sound and has_rows
