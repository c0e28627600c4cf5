{% set directions = ['raises', 'lowers', 'bends'] %}

with windows as (
    select
        set_id, window_id, subject_id, split_id, segment_id,
        {% for direction in directions %}
            count(*) filter (direction = '{{ direction }}') as n_{{ direction }},
        {% endfor %}
        favg(effect) as effect,
        min(effect) as effect_min,
        max(effect) as effect_max
    from {{ ref('int_members') }}
    inner join {{ ref('int_member_effects') }} using (explanation_id)
    where is_distinct
    group by all
),

-- The direction with the most votes is the only one that could hold.
chosen as (
    select
        *,
        case greatest(sum(n_raises) over whole, sum(n_lowers) over whole, sum(n_bends) over whole)
            {% for direction in directions %}
                when sum(n_{{ direction }}) over whole then '{{ direction }}'
            {% endfor %}
        end as kind
    from windows
    window whole as (partition by set_id, subject_id, segment_id)
)

select
    *,
    case kind when 'raises' then n_raises when 'lowers' then n_lowers else n_bends end / n_members as support
from chosen
inner join {{ ref('int_set_windows') }} using (set_id, window_id)
inner join {{ ref('int_effect_ranges') }} using (subject_id, split_id, segment_id)
