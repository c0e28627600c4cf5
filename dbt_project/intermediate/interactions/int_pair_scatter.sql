{{ config(materialized="ephemeral") }}

{% set pair = 'segment_id, feature_id, other_feature_id' %}

with blocks as (
    select
        set_id, window_id, {{ pair }}, block,
        fsum(n_rows) as n_rows,
        fsum(absolute_sum) as absolute_sum,
        fsum(square_sum) as square_sum,
        fsum(error_sum) as error_sum
    from {{ ref('int_members') }}
    inner join {{ ref('int_pair_blocks') }} using (explanation_id)
    where is_distinct
    group by all
),

-- Regressing the test errors on a pair's values shows by what part the models should have scaled them.
terms as (
    select
        *,
        sum(absolute_sum) over whole / sum(n_rows) over whole as mean,
        sum(error_sum) over whole / nullif(sum(square_sum) over whole, 0) as slope,
        (absolute_sum - mean * n_rows) / sum(n_rows) over whole as term,
        (error_sum - slope * square_sum) / nullif(sum(square_sum) over whole, 0) as slope_term
    from blocks
    window whole as (partition by set_id, window_id, {{ pair }})
)

select
    set_id, window_id, {{ pair }},
    any_value(slope) as slope,
    count(*) - 1 as degrees,
    fsum(term * term) * count(*) / nullif(degrees, 0) as row_variance,
    fsum(slope_term * slope_term) * count(*) / nullif(degrees, 0) as slope_variance
from terms
group by set_id, window_id, {{ pair }}
