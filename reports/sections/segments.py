"""What holds within one store, region or product."""

import altair as alt

from rashomon_lab.reports.exhibit import VIEW, Exhibit, Picker, Section
from rashomon_lab.reports.sections.levers import CLAIM, EFFECT_LEGEND, effect_ranges
from rashomon_lab.reports.style import Drawing, Frame, names, tips

NO_SEGMENTS = "This study has no segments. rashomon run --by names the columns that make them."
LISTED = 8
SEGMENT = "segment_column || ' = ' || segment_value"

EFFECTS = f"""
with effects as (
    select found.*, concat(description, ' = ' || label) as choice,
        [(kind = 'covariate')::int, count(*) filter (holds) over same] as interest
    from marts.effects as found inner join marts.features using (study, feature)
    where segment != 'all'
    window same as (partition by set_id, feature, label)
)
select {VIEW}, {SEGMENT} as name, choice, effect, effect_min as least,
    effect_max as most, holds, {CLAIM} as claim,
    row_number() over (partition by set_id, choice order by segment_column, effect) as position,
    dense_rank() over (partition by set_id order by interest desc, choice) = 1 as is_usual
from effects
order by interest desc, choice
"""

LEADERS = f"""
select {VIEW}, if(kind = 'top', leader, leader || ', among the covariates') as name,
    count(*) as segments,
    array_to_string(list({SEGMENT} order by segment)[:{LISTED}], ', ')
        || if(count(*) > {LISTED}, ' and more', '') as "where",
    row_number() over (partition by {VIEW} order by kind != 'top', count(*) desc, leader)
        as position
from marts.claims
inner join (
    select study, 'feature' as level, feature as subject, description as leader from marts.features
    union all
    select study, 'group', feature_group, group_description || ' (a group)'
    from marts.features group by study, feature_group, group_description having count(*) > 1
) using (study, level, subject)
where segment != 'all' and holds and kind in ('top', 'among')
group by {VIEW}, kind, leader
"""


def _leaders(frame: Frame) -> Drawing:
    axis = alt.Axis(tickCount=5, labelExpr="datum.value % 1 ? '' : datum.value", ticks=False)
    return (
        alt.Chart()
        .mark_bar(size=16)
        .encode(
            x=alt.X("segments:Q", stack=None, title="segments in which it leads", axis=axis),
            y=names(),
            tooltip=tips(name="", segments=",", where=""),
        )
        .properties(height=alt.Step(frame.step))
    )


SECTION = Section(
    "Segments",
    [
        Exhibit(
            "segments",
            "Direction and size in each segment",
            "Each row is judged on that segment's rows alone. Only blue claims hold.",
            EFFECTS,
            effect_ranges,
            NO_SEGMENTS,
            about="drivers",
            legend=EFFECT_LEGEND,
            picker=Picker("Feature"),
        ),
        Exhibit(
            "segment_leaders",
            "The main driver of each segment",
            "A segment counts where the lead of one feature, or of one group, holds in it.",
            LEADERS,
            _leaders,
            "No lead holds within a segment.",
            about="drivers",
        ),
    ],
)
