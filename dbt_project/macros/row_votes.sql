{#
How the members of a set rank the features of each row. The columns `row` name a row of a set, and the
relation `members` has them for each explanation_id, but for row_id. Every step is partitioned by them, so a
query for one row or one study reads only that.

In a `sample`, `members` has the row_id too, and only the reasons that can hold are given.
#}
{% macro row_votes(members, row, sample=false) -%}
with cells as {{ 'materialized' if sample else 'not materialized' }} (
    select {{ row }}, explanation_id, feature_id, value
    from {{ ref('stg_shap_values') }}
    inner join {{ members }} using (explanation_id{{ ', row_id' if sample }})
),

{# As an aggregate, a median could not spill to disk. #}
{% set middle = 'median(value) over (partition by %s, feature_id) as middle' % row %}
{% set rank = 'dense_rank() over (partition by %s order by abs(middle) desc, feature_id) as rank' % row %}

own_ranks as (
    select
        *,
        row_number() over (partition by {{ row }}, explanation_id order by abs(value) desc, feature_id)
            as own_rank
    from cells
),

-- The join spares a sort, but a filter by a list of rows would reach only one of its sides.
joint_ranks as (
    {% if sample %}
        select *
        from own_ranks
        inner join (
            select *, {{ rank }}
            from (select distinct {{ row }}, feature_id, {{ middle }} from cells)
            qualify rank <= {{ var('reason_depth') }} + 1
        ) using ({{ row }}, feature_id)
    {% else %}
        select *, {{ rank }} from (select *, {{ middle }} from own_ranks)
    {% endif %}
),

votes as (
    select
        *,
        max(own_rank) over leaders = rank and count(*) over leaders = rank
        and bool_and(value * middle > 0) over leaders as agrees
    from joint_ranks
    window leaders as (partition by {{ row }}, explanation_id order by rank)
)

select
    {{ row }}, feature_id, rank, middle,
    min(value) as least_value,
    max(value) as most_value,
    min(own_rank) as min_rank,
    max(own_rank) as max_rank,
    count(*) filter (agrees) as n_agreeing,
    favg(importance) as usual_size
from votes
left join (
    select explanation_id, feature_id, value as importance
    from {{ ref('int_importances') }}
    where level = 'feature'
) using (explanation_id, feature_id)
group by all
{%- endmacro %}
