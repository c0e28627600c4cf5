with derived as (
    select study, window_id, naive, period, metric, {{ score_of_blocks() }} as score
    from {{ ref('int_naive_losses') }}
    inner join {{ ref('stg_metrics') }} using (metric)
    anti join {{ ref('stg_reported_naive_scores') }} using (study, window_id, naive, period, metric)
    where naive != 'mean'
    group by study, window_id, naive, period, metric
),

scores as (
    select * from derived
    union all by name
    select * from {{ ref('stg_reported_naive_scores') }}
)

select study, window_id, naive, {{ scores_as_columns() }}
from scores
group by all
