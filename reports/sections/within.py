"""Whether equally good models of one window agree."""

import altair as alt

from rashomon_lab.reports.exhibit import VIEW, Exhibit, Section, leading_features, named
from rashomon_lab.reports.style import (
    Drawing,
    Frame,
    beside,
    by_family,
    colours,
    family_colours,
    names,
    percent,
    rho_heatmap,
    tips,
)
from rashomon_lab.reports.summary import OWN_MODELS

MODELS_SHOWN = 16
FEATURES_SHOWN = 6
NO_PAIR = "No fit has two distinct members with sound explanations at this ε."

WORST_PAIR = f"""
with members as (
    select {VIEW}, seed, window_id, model, score_rank
    from marts.verdicts
    inner join marts.explanations using (study, engine, method)
    inner join marts.model_scores using (study, engine, seed, window_id, model)
    where is_sound and explanations.min_eps <= eps and copy_of is null
),
worst as (
    select {VIEW}, seed, window_id, model_a, model_b, spearman
    from members as a
    inner join members as b using ({VIEW}, seed, window_id)
    inner join marts.model_pairs using (study, engine, method, seed, window_id)
    where model_a = a.model and model_b = b.model and spearman is not null
    qualify row_number() over (
        partition by {VIEW} order by spearman, window_id desc, seed, model_a, model_b
    ) = 1
)
"""
DIFFERENCES = f"""
{WORST_PAIR},
shares as (
    select *, max(share) over same - min(share) over same as contrast,
        max(rank) over same - min(rank) over same as rank_gap
    from worst
    inner join marts.importances using (study, engine, method, seed, window_id) {named()}
    where model in (model_a, model_b)
    window same as (partition by {VIEW}, feature)
)
select {VIEW}, name, model, share, rank, printf('%.1f%%, rank %g', 100 * share, rank) as label,
    dense_rank() over (partition by {VIEW} order by rank_gap desc, contrast desc, feature)
        as position
from shares qualify position <= {FEATURES_SHOWN}
"""
WORST_NOTE = f"""
{WORST_PAIR}
select {VIEW}, printf(
    'Of all fits, %s and %s agree least: their ρ is %.2f, in window %d under seed %d.',
    model_a, model_b, spearman, window_id, seed
) as note
from worst
"""
PAIRS = f"""
{WORST_PAIR},
models as (
    select {VIEW}, seed, window_id, model,
        row_number() over (partition by {VIEW} order by score_rank) as number
    from members inner join worst using ({VIEW}, seed, window_id)
    qualify row_number() over (
        partition by {VIEW} order by model not in (model_a, model_b), score_rank
    ) <= {MODELS_SHOWN}
),
both_ways as (
    from marts.model_pairs
    union all
    select * replace (model_b as model_a, model_a as model_b, family_b as family_a)
    from marts.model_pairs
)
select study, engine, method, eps, a.number as position, a.model,
    a.number || ' ' || family_a as name,
    b.number as against, spearman, kendall, jaccard, seed, window_id as "window"
from models as a
inner join models as b using (study, engine, method, eps, seed, window_id)
inner join both_ways using (study, engine, method, seed, window_id)
where model_a = a.model and model_b = b.model and spearman is not null
"""


def _differences(frame: Frame) -> Drawing:
    bars = alt.Chart().encode(
        x=percent("share", "share of the importance (mean |SHAP|)"),
        y=names(),
        yOffset="model:N",
        tooltip=tips(name="", model="", share=".1%", rank="~g"),
    )
    return alt.layer(
        bars.mark_bar().encode(color=colours("model")), beside(bars, "label")
    ).properties(height={"step": frame.step + 10, "for": "position"})


def _pairs(frame: Frame) -> Drawing:
    x = alt.X(
        "against:O",
        axis=alt.Axis(
            title=None, labelAngle=0, ticks=False, domain=False, orient="top", labelOverlap=True
        ),
    )
    tooltip = tips(
        model="", against="d", spearman=".3f", kendall=".3f", jaccard=".3f", seed="d", window="d"
    )
    return rho_heatmap(x, names(), frame.step + 4, tooltip)


def _subsets_sql(split: str) -> str:
    return f"""
    with leaders as ({leading_features(FEATURES_SHOWN)})
    select study, engine, method, eps, name, position, subset, share, rank, n_models as models
    from marts.subset_ranks inner join leaders using (study, engine, method, eps, feature)
    where split_by = '{split}'
    """


def _subsets(colour: alt.Color, frame: Frame) -> Drawing:
    return (
        alt.Chart()
        .mark_bar()
        .encode(
            x=percent("share", "share of the importance (mean |SHAP|)"),
            y=names(),
            yOffset="subset:N",
            color=colour,
            tooltip=tips(name="", subset="", share=".1%", rank="~g", models=","),
        )
        .properties(height={"step": frame.step + 26, "for": "position"})
    )


SECTION = Section(
    "Do equally good models agree?",
    [
        Exhibit(
            "worst_pair",
            "The two good models that disagree most",
            "These are the features whose ranks differ most between them.",
            DIFFERENCES,
            _differences,
            NO_PAIR,
            notes=WORST_NOTE,
        ),
        Exhibit(
            "pairs",
            "All pairs of that fit",
            "Each cell compares two members, best first. At 1 they give the same order, but a "
            "high ρ can still hide a swap at the top.",
            PAIRS,
            _pairs,
            NO_PAIR,
            notes=WORST_NOTE,
        ),
        Exhibit(
            "by_family",
            "The leading features, by model family",
            "Bars of unequal length mean that the story depends on the kind of model.",
            by_family(_subsets_sql("family"), "subset"),
            lambda frame: _subsets(family_colours("subset"), frame),
        ),
        Exhibit(
            "by_seed",
            "The leading features, by seed",
            "Bars of unequal length mean that the story depends on chance in the search.",
            _subsets_sql("seed"),
            lambda frame: _subsets(colours("subset", "seed"), frame),
        ),
        Exhibit(
            "own_models",
            "Is your own model's story typical?",
            "It is if it agrees with the members about as well as they do with each other, and has "
            "the same leaders.",
            f"""select study, engine, method, eps, own.* exclude (set_id)
            from ({OWN_MODELS}) as own inner join marts.verdicts using (set_id)
            order by "Your model", "Window" """,
            empty="This study has no model of your own. You can add one from Python.",
        ),
        Exhibit(
            "top_five",
            "The top five of each family and seed",
            "What the slide would list, had only these models been tried.",
            f"""select {VIEW},
                if(split_by = 'seed', 'seed ' || subset, subset) as "Models",
                array_to_string(list(name order by rank, feature)[:5], ' › ') as "Top five"
            from marts.subset_ranks {named()} where share > 0
            group by study, engine, method, eps, split_by, subset
            order by split_by, length(subset) * (split_by = 'seed')::int, subset""",
        ),
    ],
)
