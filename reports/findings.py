"""The few claims of a set that are most worth saying or denying, levers first."""

from duckdb import DuckDBPyConnection

from rashomon_lab.reports.wording import joined, say

# A lever is a covariate. Within a kind, those that matter more to the forecast come first.
# `chart` names the exhibit that shows a claim, and `choice` what to pick in it.
FINDINGS = """
with names as (
    select set_id, feature as name, 'feature' as level, kind = 'covariate' as is_lever, share
    from marts.feature_stability
    union all
    select set_id, variable, 'variable', bool_and(features.kind = 'covariate'), sum(share)
    from marts.feature_stability inner join marts.features using (study, feature) group by all
),
directions as (
    select set_id, concat(feature, '=' || label) as subject, feature as name, direction, effect,
        description, concat(description, ' = ' || label) as described
    from marts.effects inner join marts.features using (study, feature) where segment = 'all'
),
pairs as (
    select set_id, feature_a || ',' || feature_b as subject, description as first_of_pair
    from marts.interactions as i
    inner join marts.features as f on i.study = f.study and feature_a = feature
),
claims as (
    select set_id, kind, holds, objection, statement, evidence, margin_to_noise, share, effect,
        coalesce(is_lever, kind in ('among', 'interacts')) as is_lever,
        case when kind in ('raises', 'lowers', 'bends') then direction end as direction,
        kind = 'needs' and subject in (
            select variable from marts.reliance as r
            where r.set_id = c.set_id and status = 'replaceable'
        ) as is_replaceable,
        case kind
            when 'top' then 'rank_paths'
            when 'among' then if(level = 'group', 'group_importance', 'lever_importance')
            when 'needs' then 'reliance' when 'interacts' then 'interactions'
            else if(holds, 'dependence', 'effects')
        end as chart,
        case chart when 'dependence' then description when 'interactions' then first_of_pair end
            as choice,
        subject
    from marts.claims as c
    left join directions using (set_id, subject)
    left join pairs using (set_id, subject)
    left join (select * rename (set_id as of_set, level as of_level) from names) as names
        on of_set = set_id and of_level = level
            and names.name = coalesce(directions.name, subject)
    -- Where all features are covariates, the verdict has said which of them lead.
    where segment = 'all'
        and (kind != 'among' or study in (
            select study from marts.features where features.kind != 'covariate'
        ))
        and (level = 'feature' or kind = 'needs' or (kind = 'among' and not exists (
            from marts.claims as f where f.set_id = c.set_id and f.kind = 'among' and f.holds
                and f.level = 'feature' and f.segment = 'all'
        )))
),
sorted as (
    select set_id, statement, evidence, chart, choice,
        case
            when kind = 'top' then if(holds, null, 'order')
            when direction is not null and not is_lever then null
            when holds or (is_replaceable and is_lever) then 'holds'
            when direction = 'disputed' then 'disputed'
            when direction is not null then 'no_lever'
        end as part,
        case when direction is not null then 'direction' else kind end as topic,
        is_lever and kind != 'top' as is_about_lever,
        row_number() over (
            partition by set_id, part, topic, is_about_lever
            order by holds desc, if(kind in ('top', 'among'), length(subject), 0),
                objection = 'few_rows',
                if(kind = 'interacts', margin_to_noise, share) desc nulls last,
                abs(effect) desc, subject
        ) as number
    from claims
    union all by name
    select set_id, message as statement, 'Each side holds in its own segments.' as evidence,
        'holds' as part, 'segments' as topic, true as is_about_lever,
        if(kind = 'direction', 'segments', 'segment_leaders') as chart,
        if(kind = 'direction', described, null) as choice,
        row_number() over (partition by set_id order by kind != 'direction', subject) as number
    from marts.segment_disagreements left join directions using (set_id, subject)
)
select study, engine, method, eps, part, topic, statement, evidence, chart, choice
from sorted inner join marts.verdicts using (set_id)
where part is not null and verdict not in ('no_skill', 'insufficient_evidence')
    and (part != 'order' or verdict != 'stable')
    and number <= case
        when not is_about_lever then 1 when topic = 'direction' and part != 'no_lever' then 4 else 2
    end
order by set_id, list_position(['holds', 'order', 'disputed', 'no_lever'], part),
    not is_about_lever,
    list_position(['direction', 'among', 'segments', 'interacts', 'needs'], topic), number
"""


def findings(warehouse: DuckDBPyConnection, view: tuple) -> dict[str, list[str]]:
    """For a terminal: sentences by their heading, and why no lever holds only if none does."""
    rows = [row[4:8] for row in warehouse.execute(FINDINGS).fetchall() if row[:4] == view]
    has_lever = any(row[:2] == ("holds", "direction") for row in rows)
    found: dict[str, list[str]] = {}
    for part, _, statement, evidence in rows:
        if part != "order" and not (part == "no_lever" and has_lever):
            found.setdefault(say(f"summary_{part}"), []).append(joined(statement, evidence))
    return found
