with templates as (
    {{ sentences() }}
),

studies as (
    select set_id, study from {{ ref('int_sets') }}
),

features as (
    select
        *,
        shift_to_noise > 1 as has_moved,
        map {
            'subject': feature_described,
            'before': printf('%.0f%%', 100 * share_before),
            'after': printf('%.0f%%', 100 * share)
        } as fields,
        {{ say("if(takes_the_lead, 'shift_to_the_lead', 'shift_of')") }} as part
    from {{ ref('int_share_shifts') }}
    inner join studies using (set_id)
    inner join {{ described('feature', 'feature') }} using (study, feature)
    cross join templates
),

windows as (
    select
        set_id,
        window_id,
        is_same_rows,
        max(shift_to_noise) as shift_to_noise,
        coalesce(list(feature order by shift desc, feature) filter (has_moved), []) as features,
        coalesce(list(shift order by shift desc, feature) filter (has_moved), []) as shifts,
        coalesce(list(part order by shift desc, feature) filter (has_moved), []) as parts
    from features
    group by all
),

phrased as (
    select
        *,
        shift_to_noise > 1 as moved,
        map {
            'window': coalesce(label, concat(window_id, strftime(test_end, ' (to %Y-%m-%d)'))),
            'subject': {{ in_words('parts[:5]') }}
        } as fields,
        [
            if(moved, 'story_moved', 'story_steady'),
            case when moved and not is_same_rows then 'story_on_other_rows' end
        ] as codes
    from windows
    inner join {{ ref('int_sets') }} using (set_id)
    left join {{ ref('stg_windows') }} using (study, window_id)
    cross join templates
)

select
    study, engine, method, window_id, moved, features, shifts, shift_to_noise, is_same_rows,
    {{ say_all('codes') }} as message
from phrased
