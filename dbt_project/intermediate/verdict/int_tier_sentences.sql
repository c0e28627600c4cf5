{{ config(materialized="ephemeral") }}

with tiers as (
    select
        pool_id,
        level,
        tier,
        list(feature order by place) as names,
        min(place) as first_place,
        max(place) as last_place,
        bool_or(holds) as is_closed,
        bool_or(carries_weight) as carries_weight,
        arg_max(support, place) as support,
        max(n_features) as n_features
    from {{ ref('int_claims') }}
    group by all
),

sentences as (
    select
        *,
        {{ in_words('names') }} as subject,
        if(
            support = 1,
            'in every good model and every window',
            'in every window, for at least ' || {{ percent('support') }}
            || ' of the good models'
        ) as extent,
        case
            when n_features = 1 then subject || ' is the only ' || level || '.'
            when tier = 1 and len(names) = 1 then subject || ' leads ' || extent || '.'
            when tier = 1 and is_closed and len(names) <= 6
                then subject || ' lead ' || extent || ', in no reliable order.'
            when tier = 1 then null
            when not carries_weight then 'The rest carry little weight.'
            when len(names) = 1 then if(tier = 2, subject || ' comes next.', 'Then comes ' || subject || '.')
            when is_closed and len(names) <= 6
                then
                    if(tier = 2, subject || ' come next', 'Then come ' || subject)
                    || ', in no reliable order.'
            else 'No order near the top is reliable after that.'
        end as sentence
    from tiers
    where first_place <= {{ var('verdict_depth') }}
    qualify carries_weight or lag(carries_weight, 1, true) over (partition by pool_id, level order by tier)
)

select pool_id, level, string_agg(sentence, ' ' order by tier) as tier_sentences
from sentences
group by all
