"""The few claims of a set that are most worth saying, levers first."""

from duckdb import DuckDBPyConnection

from rashomon_lab.reports.wording import say

# A lever is a covariate. Within a kind, those that matter more to the forecast come first.
FINDINGS = """
with names as (
    select set_id, feature as name, 'feature' as level, kind = 'covariate' as is_lever, share
    from marts.feature_stability
    union all
    select set_id, variable, 'variable', bool_and(features.kind = 'covariate'), sum(share)
    from marts.feature_stability inner join marts.features using (study, feature) group by all
),
directions as (
    select set_id, concat(feature, '=' || label) as subject, feature as name, direction, effect
    from marts.effects where segment = 'all'
),
claims as (
    select set_id, kind, holds, objection, message, support, margin_to_noise, share, effect,
        coalesce(is_lever, kind in ('among', 'interacts')) as is_lever,
        case when kind in ('raises', 'lowers', 'bends') then direction end as direction,
        kind = 'needs' and subject in (
            select variable from marts.reliance as r
            where r.set_id = c.set_id and status = 'replaceable'
        ) as is_replaceable,
        subject
    from marts.claims as c
    left join directions using (set_id, subject)
    left join (select * rename (set_id as of_set, level as of_level) from names) as names
        on of_set = set_id and of_level = level
            and names.name = coalesce(directions.name, subject)
    where segment = 'all' and kind != 'top'
        and (level = 'feature' or kind = 'needs' or (kind = 'among' and not exists (
            from marts.claims as f where f.set_id = c.set_id and f.kind = 'among' and f.holds
                and f.level = 'feature' and f.segment = 'all'
        )))
),
sorted as (
    select set_id, message,
        case
            when direction is not null and not is_lever then null
            when holds or (is_replaceable and is_lever) then 'holds'
            when direction = 'disputed' then 'disputed'
            when direction is not null then 'no_lever'
        end as part,
        case when direction is not null then 'direction' else kind end as topic,
        is_lever,
        row_number() over (
            partition by set_id, part, topic, is_lever
            order by holds desc, if(kind = 'among', length(subject), 0),
                objection = 'few_rows',
                if(kind = 'interacts', margin_to_noise, share) desc nulls last,
                abs(effect) desc, subject
        ) as number,
        bool_or(holds and is_lever and direction is not null) over (partition by set_id)
            as has_lever
    from claims
    union all by name
    select set_id, message, 'holds' as part, 'segments' as topic, true as is_lever,
        row_number() over (partition by set_id order by kind != 'direction', subject) as number
    from marts.segment_disagreements
)
select study, engine, method, eps, set_id, part, message
from sorted inner join marts.verdicts using (set_id)
where part is not null and (part != 'no_lever' or not has_lever)
    and verdict not in ('no_skill', 'insufficient_evidence')
    and number <= case when not is_lever then 1 when topic = 'direction' then 4 else 2 end
order by set_id, list_position(['holds', 'disputed', 'no_lever'], part), not is_lever,
    list_position(['direction', 'among', 'segments', 'interacts', 'needs'], topic), number
"""


def findings(warehouse: DuckDBPyConnection, set_id: str) -> dict[str, list[str]]:
    """Sentences, by the heading that they stand under."""
    found: dict[str, list[str]] = {}
    for *_, owner, part, message in warehouse.execute(FINDINGS).fetchall():
        if owner == set_id:
            found.setdefault(say(f"summary_{part}"), []).append(message)
    return found
