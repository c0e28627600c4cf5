"""What each feature does to the forecast, and whether a good model can do without it."""

import altair as alt

from rashomon_lab.reports.exhibit import (
    NEEDS_ROWS,
    UNITS,
    VIEW,
    Exhibit,
    Picker,
    Section,
    leading_features,
    named,
)
from rashomon_lab.reports.style import (
    BLUE,
    GREY,
    Drawing,
    Frame,
    beside,
    names,
    percent,
    ranges,
    small_multiples,
    tips,
    zero_line,
)

SHOWN, PANELS, MOST_PANELS, MOST_BINS, PAIRS_A_FEATURE = 12, 6, 200, 30, 6

CLAIM = """
case
    when holds then if(direction = 'bends', 'rises and falls', direction)
    when direction = 'disputed' then direction
    else 'not upheld'
end
"""
EFFECTS = f"""
with effects as (
    select found.*, description, kind = 'covariate' as is_lever
    from marts.effects as found inner join marts.features using (study, feature)
    where segment = 'all'
)
select {VIEW}, concat(description, ' = ' || label) as name, description as choice, effect,
    effect_min as least, effect_max as most, low_value, high_value, holds, {CLAIM} as claim,
    row_number() over (
        partition by {VIEW}
        order by is_lever desc, holds desc, objection = 'few_rows', abs(effect) desc, name
    ) as position,
    position <= {SHOWN} and is_lever = bool_or(is_lever) over (partition by study) as is_usual
from effects order by position
"""


def effect_ranges(frame: Frame) -> Drawing:
    tooltip = tips(name="", claim="", low_value=",.4~r", high_value=",.4~r", effect=",.3~r")
    return ranges("effect", ["change in the forecast of", frame.units], frame.step, tooltip)


EFFECT_LEGEND = (
    "The change from a low to a high value. The dot is the mean, and the line spans the good "
    "models of all windows. Only blue claims hold. They describe forecasts, and show no cause.",
)

# Bins stand at equal distances, in the order of `bin`, and are labelled with what follows it.
DEPENDENCE = f"""
select {VIEW}, name as choice, position, position <= {PANELS} as is_usual,
    printf('%03d %s', bin, coalesce(label, printf('%.4g', feature_value))) as bin_name,
    label is not null as is_text, bin_label as "values", shap_min as least,
    shap_median as typical, shap_max as most, n_rows as "rows", n_models as models
from (
    from marts.dependence_bands
    where study = $study and window_id = $window_id and engine = $engine and method = $method
)
inner join ({leading_features(MOST_PANELS)}) using ({VIEW}, feature)
qualify row_number() over (partition by eps, feature order by n_rows desc, bin) <= {MOST_BINS}
    or label is null
order by position, bin
"""


def _dependence(frame: Frame) -> Drawing:
    axis = alt.Axis(
        labelExpr="replace(datum.label, /^\\d+ /, '')", labelAngle=0, labelOverlap="greedy"
    )
    bins = alt.Chart().encode(x=alt.X("bin_name:O", title="the feature's value", axis=axis))
    y = alt.Y("typical:Q", title="effect on the forecast", axis=alt.Axis(tickCount=5))

    def shown(of_numbers: float, of_text: float) -> alt.Opacity:
        scale = alt.Scale(domain=[False, True], range=[of_numbers, of_text])
        return alt.Opacity("is_text:O", scale=scale, legend=None)

    tooltip = tips(values="", typical=",.3~r", least=",.3~r", most=",.3~r", rows=",", models=",")
    chart = alt.layer(
        zero_line("y"),
        bins.mark_area().encode(y="least:Q", y2="most:Q", opacity=shown(0.22, 0)),
        bins.mark_line().encode(y=y, opacity=shown(1, 0)),
        bins.mark_rule(size=8, color=BLUE).encode(y="least:Q", y2="most:Q", opacity=shown(0, 0.3)),
        bins.mark_circle(size=40, opacity=1).encode(y=y, tooltip=tooltip),
    ).resolve_scale(opacity="independent")
    return small_multiples(chart, "choice", "position").resolve_scale(
        x="independent", y="independent"
    )


VARIABLES = """
marts.reliance
inner join (select distinct study, variable, variable_description as name from marts.features)
    using (study, variable)
"""
RELIANCE = f"""
select {VIEW}, name, rise, rise_low as least, rise_high as most, holds, status as claim,
    heir as its_credit_goes_to, eps as tolerance, -rise as position
from {VARIABLES}
left join (
    select distinct study, variable as credit_goes_to, variable_description as heir
    from marts.features
) using (study, credit_goes_to)
where objection is distinct from 'untried'
"""
RELIANCE_NOTES = f"""
select {VIEW}, concat_ws(
    ' ',
    printf('The dashed line is ε, %g%% more error.', 100 * eps),
    if(engine = 'quick', null, 'The quick search''s best recipe stood in for this engine.'),
    'No model was refitted without '
        || array_to_string(list(name order by name) filter (objection = 'untried')[:20], ', ')
        || if(count(*) filter (objection = 'untried') > 20, ' and others.', '.')
) as note
from {VARIABLES} group by {VIEW}
"""


def _reliance(frame: Frame) -> Drawing:
    tooltip = tips(name="", rise="+.1%", least="+.1%", most="+.1%", its_credit_goes_to="")
    limit = alt.Chart().mark_rule(color=GREY, strokeDash=[4, 3]).encode(x="max(tolerance):Q")
    dots = ranges("rise", "change in the error without it", frame.step, tooltip, "+~%")
    return alt.layer(limit, *dots.layer).properties(height=alt.Step(frame.step))


INTERACTIONS = f"""
with pairs as (
    select *, row_number() over (
        partition by {VIEW} order by holds desc, share desc, feature_a, feature_b
    ) as position
    from marts.interactions {named("feature_a", "a")} {named("feature_b", "b")}
)
select {VIEW}, a || ' × ' || b as name, choice, position, share, holds, min_rank as best_rank,
    max_rank as worst_rank, if(holds, 'holds', 'not upheld') as claim,
    position <= {PAIRS_A_FEATURE} and choice = a as is_usual
from pairs, unnest([a, b]) as sides (choice)
qualify row_number() over (partition by {VIEW}, choice order by position) <= {PAIRS_A_FEATURE}
order by position
"""


def _interactions(frame: Frame) -> Drawing:
    rows = alt.Chart().encode(
        y=names(), tooltip=tips(name="", claim="", share=".1%", best_rank="d", worst_rank="d")
    )
    bars = rows.mark_bar(size=16).encode(
        x=percent("share", "interaction, as a share of all importance"),
        color=alt.condition("datum.holds", alt.value(BLUE), alt.value(GREY)),
    )
    return alt.layer(bars, beside(rows, "claim")).properties(height=alt.Step(frame.step))


SECTION = Section(
    "Levers",
    [
        Exhibit(
            "effects",
            "Direction and size",
            "How the forecast changes from the lowest fifth of a feature's values to the highest, "
            "or with a level of a text against its others. The dot is the mean, and the line "
            "spans the good models of all windows. Only blue claims hold.",
            EFFECTS,
            effect_ranges,
            NEEDS_ROWS,
            about="drivers",
            legend=EFFECT_LEGEND,
            picker=Picker("Feature", "The levers"),
        ),
        Exhibit(
            "dependence",
            "How a feature acts",
            "Where the band is wide, the good models disagree on the effect.",
            DEPENDENCE,
            _dependence,
            NEEDS_ROWS,
            about="drivers",
            notes=f"""select $study as study, 'Each dot is the typical effect at that value in the '
                || 'latest window, and the band spans the good models.' || {UNITS} as note""",
            picker=Picker("Feature", "The leading features"),
            by_row=True,
        ),
        Exhibit(
            "reliance",
            "Needed or replaceable",
            "The best recipe was refitted without each variable. One that is needed raises the "
            "error by more than ε, beyond the noise that the line shows.",
            RELIANCE,
            _reliance,
            "No model was refitted without a variable. Imported and fitted models cannot be.",
            about="drivers",
            legend=("Each dot is the best recipe, refitted without that variable.",),
            notes=RELIANCE_NOTES,
        ),
        Exhibit(
            "interactions",
            "Interactions",
            "A pair holds if good models have it in every window and test rows bear it out.",
            INTERACTIONS,
            _interactions,
            "Pairs are computed by rashomon run --interactions, for the interventional method.",
            about="drivers",
            picker=Picker("Feature", "The strongest pairs"),
        ),
    ],
)
