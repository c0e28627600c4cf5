with by_fit as (
    select
        set_id,
        seed,
        window_id,
        level,
        {{ agreement_summary() }}
    from {{ ref('int_member_pairs') }}
    where differs_in = 'model'
    group by all
),

-- Each fit has the same weight, or the largest set would decide.
overall as (
    select
        set_id,
        level,
        {{ ordered('avg', 'mean_spearman') }} as mean_spearman,
        {{ ordered('stddev_samp', 'mean_spearman') }} as std_spearman,
        min(min_spearman) as min_spearman,
        {{ ordered('avg', 'mean_kendall') }} as mean_kendall,
        {{ ordered('avg', 'mean_jaccard') }} as mean_jaccard,
        cast(sum(n_pairs) as bigint) as n_pairs
    from by_fit
    group by all
),

single as (
    select * from overall
    where level = 'feature'
),

grouped as (
    select * from overall
    where level = 'group'
)

select
    study,
    engine,
    method,
    eps,
    single.mean_spearman,
    single.std_spearman,
    single.min_spearman,
    single.mean_kendall,
    single.mean_jaccard,
    coalesce(single.n_pairs, 0) as n_pairs,
    grouped.mean_spearman as group_spearman,
    grouped.mean_kendall as group_kendall,
    grouped.mean_jaccard as group_jaccard,
    n_fits,
    n_members,
    n_sound,
    n_unexplained,
    mean_set_size,
    min_set_size,
    max_set_size,
    set_id
from {{ ref('int_set_totals') }}
left join single using (set_id)
left join grouped using (set_id)
