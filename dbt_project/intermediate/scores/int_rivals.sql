-- The naive forecasts that models must beat on test rows, under the study's own metric.
with naives as (
    select
        study,
        window_id,
        naive,
        metric,
        exponent,
        is_gain,
        sum(n_units * loss order by block) / sum(n_units) as window_loss
    from {{ ref('int_naive_losses') }}
    inner join {{ ref('stg_studies') }} using (study, metric)
    inner join {{ ref('stg_metrics') }} using (metric)
    where period = 'test' and (rewards_mean or naive != 'mean')
    group by all
)

select
    *,
    row_number() over (partition by study, window_id order by {{ significant('window_loss', 11) }}, naive) = 1
        as is_best
from naives
