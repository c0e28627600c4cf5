-- Only claims that hold in their own segments can disagree.
with templates as (
    {{ sentences() }}
),

sides as (
    select
        set_id,
        segment_column,
        if(kind in ('raises', 'lowers'), 'direction', kind) as finding,
        if(finding = 'direction', subject, level) as topic,
        if(finding = 'direction', kind, subject) as side,
        described,
        list(segment_value order by segment_value) as segment_values
    from {{ ref('int_claim_texts') }}
    where
        objection is null and segment_id > 0
        and (kind in ('raises', 'lowers') or code in ('top_one', 'among_one'))
    group by all
),

worded as (
    select
        *,
        map { 'subject': described, 'values': {{ in_words('segment_values') }} } as fields,
        {{ say("'differs_leader_part'") }} as part
    from sides
    cross join templates
),

findings as (
    select
        set_id,
        segment_column,
        finding as kind,
        topic as subject,
        map(list(side order by side), list(segment_values order by side)) as sides,
        if(finding = 'direction', 'differs_direction', 'differs_leader') as code,
        map {
            'subject': min(described),
            'column': segment_column,
            'first': coalesce(
                max(worded.fields['values']) filter (finding = 'direction' and side = 'raises'),
                string_agg(part, '; ' order by side)
            ),
            'second': max(worded.fields['values']) filter (side = 'lowers')
        } as fields
    from worded
    group by set_id, segment_column, finding, topic
    having count(*) > 1
)

select
    study,
    engine,
    method,
    eps,
    segment_column,
    kind,
    subject,
    sides,
    {{ say('code') }} as message,
    set_id
from findings
cross join templates
inner join {{ ref('int_sets') }} using (set_id)
