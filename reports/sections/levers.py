"""What the covariates do, and whether a good model can do without them."""

import altair as alt

from rashomon_lab.reports.exhibit import NEEDS_ROWS, Exhibit, Section
from rashomon_lab.reports.findings import FINDINGS
from rashomon_lab.reports.style import BLUE, GREY, INK, Drawing, names, tips

SHOWN = 12
VIEW = "partition by study, engine, method, eps"

EFFECTS = f"""
with effects as (
    select found.*, kind = 'covariate' as is_lever
    from marts.effects as found inner join marts.features using (study, feature)
    where segment = 'all'
    qualify is_lever = bool_or(is_lever) over (partition by study)
)
select study, engine, method, eps, concat(feature, ' = ' || label) as name, effect,
    effect_min as least, effect_max as most, low_value, high_value, holds,
    case
        when holds then direction when direction = 'disputed' then direction else 'not upheld'
    end as claim,
    row_number() over (
        {VIEW} order by holds desc, objection = 'few_rows', abs(effect) desc, name
    ) as position
from effects
qualify position <= {SHOWN}
"""
RELIANCE = """
select * exclude (rise) from (
    select study, engine, method, eps, variable as "Variable", status as "Status",
        printf('%+.1f%% (%+.1f%% to %+.1f%%)', 100 * rise, 100 * rise_low, 100 * rise_high)
            as "Change in error",
        credit_goes_to as "Its credit goes to",
        if(is_stand_in, 'quick, standing in', engine) as "Refitted by", rise
    from marts.reliance where objection is distinct from 'untried'
    union all by name
    select study, engine, method, eps, status as "Status",
        array_to_string(list(variable order by variable)[:30], ', ')
            || if(count(*) > 30, ' and ' || (count(*) - 30) || ' more', '') as "Variable"
    from marts.reliance where objection = 'untried' group by all
)
order by rise desc, "Status", "Variable"
"""


def _effects(step: int) -> Drawing:
    rows = alt.Chart().encode(
        y=names("name"),
        tooltip=tips(name="", claim="", low_value=",.4~r", high_value=",.4~r", effect=",.3~r"),
    )
    colour = alt.condition("datum.holds", alt.value(BLUE), alt.value(GREY))
    title = "change of the forecast, in the target's units"
    return alt.layer(
        alt.Chart().mark_rule(color=INK, strokeWidth=0.5).encode(x=alt.datum(0)),
        rows.mark_rule(strokeWidth=3).encode(
            x=alt.X("least:Q", title=title, axis=alt.Axis(tickCount=5)), x2="most:Q", color=colour
        ),
        rows.mark_circle(size=110, opacity=1).encode(x="effect:Q", color=colour),
        rows.mark_text(align="left", dx=10, color=INK, fontSize=11).encode(
            x=alt.value("width"), text="claim:N"
        ),
    ).properties(height=alt.Step(step))


SECTION = Section(
    "Levers",
    [
        Exhibit(
            "findings",
            "What you can say",
            "The most useful sentences that hold, and those that good models dispute. They "
            "describe the forecasts, and none of them shows a cause.",
            f"""select study, engine, method, eps,
                case part when 'no_lever' then 'not upheld' else part end as "Status",
                message as "Sentence"
            from ({FINDINGS})""",
            empty="No claim beyond the ranking can be made in this view.",
        ),
        Exhibit(
            "effects",
            "Direction and size",
            "How the forecast changes from the lowest fifth of a covariate's values to the "
            "highest, or with a level of a text against its others. The dot is the mean, and the "
            "line spans the good models of all windows. Only blue claims hold.",
            EFFECTS,
            _effects,
            NEEDS_ROWS,
            legend=(
                "From a low to a high value. Dot: mean. Line: range over good models and windows.",
                "Only blue claims hold. They describe the forecasts, and show no cause.",
            ),
        ),
        Exhibit(
            "reliance",
            "Needed or replaceable",
            "The best recipe was refitted without each variable. One that is needed raises the "
            "error by more than ε; a good model can do without the others.",
            RELIANCE,
            empty="Imported models cannot be refitted.",
        ),
        Exhibit(
            "segments",
            "Within segments",
            f"Claims that hold within one store, region or product, {SHOWN} at most. "
            "marts.claims has all.",
            f"""select study, engine, method, eps, message as "Sentence"
            from marts.claims where segment != 'all' and holds
            qualify row_number() over (
                {VIEW} order by kind = 'top' or subject in (
                    select feature from marts.features where kind != 'covariate'
                ), margin_to_noise desc, message
            ) <= {SHOWN}
            order by segment, message""",
            empty="No claim holds within a segment. --by names the columns that make segments.",
        ),
        Exhibit(
            "interactions",
            "Interactions",
            "The strongest pairs, with their mean absolute interaction value as a share of all "
            "importance. A pair holds if good models have it in every window and test rows bear "
            "it out.",
            f"""select study, engine, method, eps, feature_a as "Feature", feature_b as "and",
                printf('%.1f%%', 100 * share) as "Share",
                printf('%d to %d', min_rank, max_rank) as "Ranks",
                if(holds, 'yes', 'no: ' || replace(objection, '_', ' ')) as "Holds"
            from marts.interactions
            qualify row_number() over (
                {VIEW} order by holds desc, share desc, feature_a, feature_b
            ) <= 8
            order by holds desc, share desc, feature_a, feature_b""",
            empty="Pairs are computed by run --interactions, for the interventional method.",
        ),
    ],
)
