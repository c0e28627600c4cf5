{{ config(materialized="ephemeral") }}

with templates as (
    {{ sentences() }}
),

tiers as (
    select
        *,
        map { 'support': {{ percent('support') }} } as given,
        map {
            'level': level,
            'subject': {{ in_words('names') }},
            'extent': {{ say("if(support = 1, 'all_agree', 'most_agree')", 'given') }}
        } as fields
    from {{ ref('int_tier_codes') }}
    cross join templates
)

select set_id, level, string_agg({{ say('code') }}, ' ' order by stretch) as tier_text
from tiers
group by all
