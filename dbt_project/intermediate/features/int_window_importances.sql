with pooled as (
    select
        set_id,
        window_id,
        level,
        feature_id,
        feature,
        count(*) as n_models,
        count(share) as n_shares,
        bool_and(has_rows) as all_have_rows,
        avg(rank) as mean_rank,
        min(rank) as min_rank,
        max(rank) as max_rank,
        count_if(rank <= {{ top_k('n_features') }}) / count(*) as top_k_frequency,
        list_sort(list(share) filter (share is not null)) as shares,
        list_sort(list(value)) as importances
    from {{ ref('int_sound_members') }}
    inner join {{ ref('int_importances') }} using (explanation_id)
    where is_distinct
    group by all
)

select
    pooled.* exclude (n_shares, all_have_rows, importances),
    n_blocks,
    list_avg(shares) as share,
    list_avg(importances) as importance,
    -- Scaled before they are squared, which huge values would not survive.
    list_stddev_samp([each / nullif(list_avg(importances), 0) for each in importances]) as shap_cv,
    case when n_models > 1 then importances[-1] - importances[1] end as shap_range,
    case when all_have_rows then variance_of_sum / (n_shares * n_shares) end as share_variance,
    {{ average_rank('-mean_rank', 'set_id, window_id, level') }} as rank
from pooled
left join {{ ref('int_share_errors') }} using (set_id, window_id, level, feature_id)
