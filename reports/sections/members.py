"""Which models count as about equally good, and whether they are any good."""

import altair as alt

from rashomon_lab.reports.exhibit import Exhibit, Section
from rashomon_lab.reports.style import (
    BLUE,
    GREY,
    INK,
    RED,
    Drawing,
    Frame,
    by_family,
    family_colours,
    names,
    percent,
    tips,
)

MODELS = """
select study, engine, tolerances.eps, model, family, seed, window_id as "window", gap, skill,
    test_mae,
    if(min_eps <= tolerances.eps, 'member', 'not a member') as status
from marts.model_scores
inner join (select study, unnest(eps) as eps from marts.studies) as tolerances using (study)
where gap is not null
"""
TOOLTIP = tips(model="", seed="d", window="d", gap=".1%", skill=".1%", test_mae=".4~g")


def _dots(x: alt.X, y: alt.Y) -> alt.Chart:
    scale = alt.Scale(domain=["member", "not a member"], range=[BLUE, GREY])
    return (
        alt.Chart()
        .transform_filter("isValid(datum.status)")
        .mark_circle(size=45, opacity=0.65)
        .encode(x=x, y=y, color=alt.Color("status:N", scale=scale, title=None), tooltip=TOOLTIP)
    )


def _skill(frame: Frame) -> Drawing:
    zero = alt.Chart().transform_aggregate(n="count()").encode(x=alt.datum(0))
    dots = _dots(percent("shown", "less test error than naive"), names("window"))
    return alt.layer(
        dots.transform_calculate(shown="max(datum.skill, -1)"),
        zero.mark_rule(color=RED, strokeWidth=1.5),
        zero.mark_text(color=RED, y=-8, text="naive"),
    ).properties(height=alt.Step(30))


def _gaps(frame: Frame) -> Drawing:
    x = alt.X(
        "shown:Q",
        title="validation gap to the best",
        scale=alt.Scale(type="sqrt"),
        axis=alt.Axis(format="~%", values=[0, 0.02, 0.1, 0.3, 0.5, 1], grid=False),
    )
    lines = alt.Chart().transform_filter("isValid(datum.line)").encode(x="line:Q")
    chosen = lines.transform_filter("datum.is_chosen")
    return alt.layer(
        lines.mark_rule(color=GREY, strokeDash=[3, 3]),
        chosen.mark_rule(color=INK),
        chosen.transform_calculate(label="'ε = ' + datum.line")
        .mark_text(y=-8, color=INK)
        .encode(text="label:N"),
        _dots(x, names("gap")).transform_calculate(shown="min(datum.gap, 1)"),
    ).properties(height=alt.Step(28))


def _sizes(frame: Frame) -> Drawing:
    return (
        alt.Chart()
        .mark_bar(stroke="white", size=18)
        .encode(
            x=alt.X(
                "members:Q",
                title="members, summed over fits",
                axis=alt.Axis(tickMinStep=1, tickCount=5),
            ),
            y=alt.Y("tolerance:O", title="ε"),
            color=family_colours("family"),
            tooltip=tips(family="", members=","),
        )
        .properties(height=alt.Step(26))
    )


SECTION = Section(
    "The set of good models",
    [
        Exhibit(
            "skill",
            "Do the models beat a naive forecast?",
            "Each dot is a model, on test rows that it never saw. Left of the line it does worse "
            "than the best naive forecast, and its chart explains nothing. The axis stops at "
            "-100%.",
            f"""select *, 'window ' || "window" as name from ({MODELS} and skill is not null)""",
            _skill,
            "This study has no naive forecast to compare with, so skill was not checked.",
        ),
        Exhibit(
            "gaps",
            "How close is each model to the best?",
            "A model is a member if its validation score lies within ε of the best of its fit. The "
            "dashed lines are the other tolerances. The axis stops at 100%.",
            f"""select *, family as name from ({MODELS})
            union all by name
            select study, engine, chosen as eps, line, line = chosen as is_chosen
            from (select distinct study, engine from marts.fits)
            inner join marts.studies using (study),
                unnest(studies.eps) as a (chosen), unnest(studies.eps) as b (line)""",
            _gaps,
        ),
        Exhibit(
            "set_size",
            "Size and families of the set",
            "A wider tolerance lets in more models. Agreement means more when they come from "
            "several families.",
            by_family(
                """select study, engine, eps as tolerance, family, count(*) as members
                from marts.rashomon_members group by all""",
                "family",
            ),
            _sizes,
            "No model has a score.",
        ),
    ],
)
