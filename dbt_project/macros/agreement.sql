{#
Spearman's rho, Kendall's tau-b and top-k Jaccard of pairs of rankings.

`rankings` has (id, level, feature_id, rank) and `pairs` has (id_a, id_b), each pair once.

Kendall compares every two features. To spare a row for each such pair, a feature carries two bit
masks: the features ranked ahead of it, and those behind it. Bits that two rankings both have ahead
are concordant pairs, and bits ahead in one but behind in the other are discordant.

All sums are of whole, half or quarter numbers, so they are exact in any order.
#}
{% macro rank_agreement(rankings, pairs) -%}
with sized as (
    select
        id,
        level,
        feature_id,
        rank,
        cast(count(*) over ranking as integer) as n_features,
        cast(row_number() over (ranking order by feature_id) as integer) - 1 as position
    from {{ rankings }}
    window ranking as (partition by id, level)
),

flagged as (
    select
        *,
        set_bit(bitstring('0', n_features), position, 1) as own_bit
    from sized
),

masked as (
    select
        id,
        level,
        position,
        rank - (n_features + 1) / 2 as centred,
        rank <= {{ top_k('n_features') }} as is_top,
        rank() over by_rank - 1 as n_ahead,
        bit_or(own_bit) over (by_rank range between unbounded preceding and 0.5 preceding) as ahead,
        bit_or(own_bit) over (by_rank range between 0.5 following and unbounded following) as behind
    from flagged
    window by_rank as (partition by id, level order by rank)
)

select
    pairs.id_a,
    pairs.id_b,
    a.level,
    sum(a.centred * b.centred)
    / nullif(sqrt(sum(a.centred * a.centred) * sum(b.centred * b.centred)), 0) as spearman,
    sum(coalesce(bit_count(a.ahead & b.ahead), 0) - coalesce(bit_count(a.ahead & b.behind), 0))
    / nullif(sqrt(sum(a.n_ahead) * sum(b.n_ahead)), 0) as kendall,
    count_if(a.is_top and b.is_top) / nullif(count_if(a.is_top or b.is_top), 0) as jaccard
from {{ pairs }} as pairs
-- Outer joins keep their order. The planner would otherwise join every ranking to every other first.
left join masked as a on pairs.id_a = a.id
left join masked as b on pairs.id_b = b.id and a.level = b.level and a.position = b.position
group by all
having count(b.id) > 0
{%- endmacro %}


{# The figures that stand together wherever pairs are averaged. #}
{% macro agreement_summary() -%}
    {{ ordered('avg', 'spearman') }} as mean_spearman,
    {{ ordered('stddev_samp', 'spearman') }} as std_spearman,
    min(spearman) as min_spearman,
    {{ ordered('avg', 'kendall') }} as mean_kendall,
    {{ ordered('avg', 'jaccard') }} as mean_jaccard,
    count(spearman) as n_pairs
{%- endmacro %}
