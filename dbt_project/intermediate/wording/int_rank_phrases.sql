{{ config(materialized="ephemeral") }}

-- The sentence and the fields of each claim about the order.
with templates as (
    {{ sentences() }}
),

leaders as (
    select *, list(described) over (partition by scope_id order by position) as names
    from {{ ref('int_named_ranks') }}
    where is_claim and position <= {{ var('verdict_depth') }}
)

select
    set_id, level, segment_id, support, margin_to_noise, objection,
    if(among = 'all', 'top', 'among') as kind,
    array_to_string(features, ',') as subject,
    kind || if(position = 1, '_one', '_several') as code,
    map { 'subject': {{ in_words('names') }} } as own_fields
from leaders
cross join templates
