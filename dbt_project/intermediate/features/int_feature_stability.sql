-- Each window has the same weight, however many members it has.
with pooled as (
    select
        set_id,
        level,
        feature_id,
        feature,
        count(*) as n_windows,
        cast(sum(n_models) as bigint) as n_models,
        min(min_rank) as min_rank,
        max(max_rank) as max_rank,
        {% for figure in ['importance', 'share', 'mean_rank', 'top_k_frequency', 'shap_cv', 'shap_range'] %}
            {{ ordered('avg', figure) }} as {{ figure }},
        {% endfor %}
        flatten(list(shares)) as member_shares,
        min(n_blocks) - 1 as degrees,
        case
            when count(share_variance) = count(share)
                then sqrt({{ ordered('sum', 'share_variance') }}) / count(share)
        end as share_error
    from {{ ref('int_window_importances') }}
    group by all
)

select
    * exclude (member_shares, degrees, share_error),
    share_error * {{ student_t_975('degrees') }} as share_margin,
    -- greatest() and least() would turn a NULL into the bound.
    case when share_margin is not null then greatest(share - share_margin, 0) end as share_low,
    case when share_margin is not null then least(share + share_margin, 1) end as share_high,
    list_min(member_shares) as share_min,
    list_aggregate(member_shares, 'quantile_cont', 0.1) as share_q10,
    list_aggregate(member_shares, 'quantile_cont', 0.5) as share_q50,
    list_aggregate(member_shares, 'quantile_cont', 0.9) as share_q90,
    list_max(member_shares) as share_max,
    {{ average_rank('-mean_rank', 'set_id, level') }} as rank
from pooled
