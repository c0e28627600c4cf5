{{ config(materialized="ephemeral") }}

-- Fits of the first revision of the features could learn from what they should not have seen: from other
-- series' later dates, or through the codes of text with many levels from their own labels.
with early as (
    select distinct study from {{ ref('stg_fits') }}
    where coalesce(cast(settings ->> 'revision' as integer), 1) = 1 and settings is not null
),

many_levels as (
    select study
    from {{ ref('stg_feature_values') }}
    semi join early using (study)
    group by study, feature_id
    having count(distinct label) > 10
)

select
    study,
    case
        when (settings ->> 'align') = 'auto' and contains(array_to_string(notes, ' '), 'on their ends')
            then 'outdated_alignment'
        when study in (select study from many_levels) then 'outdated_text'
    end as leak
from {{ ref('stg_studies') }}
semi join early using (study)
