"""Whether equally good models of one window agree."""

import altair as alt

from rashomon_lab.reports.exhibit import Exhibit, Section, leading_features
from rashomon_lab.reports.style import (
    Drawing,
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

PAIRS = f"""
with fit as (
    select study, engine, method, eps, seed, window_id
    from marts.set_sizes
    where n_sound > 1
    qualify row_number() over (
        partition by study, engine, method, eps order by n_sound desc, window_id desc, seed
    ) = 1
),
models as (
    select fit.*, model,
        row_number() over (partition by study, engine, method, eps order by score_rank) as number
    from fit
    inner join marts.explanations using (study, engine, method, seed, window_id)
    inner join marts.model_scores using (study, engine, seed, window_id, model)
    where is_sound and explanations.min_eps <= eps and copy_of is null
    qualify number <= {MODELS_SHOWN}
),
both_ways as (
    from marts.model_pairs
    union all
    select * replace (model_b as model_a, model_a as model_b, family_b as family_a)
    from marts.model_pairs
)
select study, engine, method, eps, a.number as position, a.model,
    a.number || ' ' || family_a as member,
    b.number as against, spearman, kendall, jaccard, seed, window_id as "window"
from models as a
inner join models as b using (study, engine, method, eps, seed, window_id)
inner join both_ways using (study, engine, method, seed, window_id)
where model_a = a.model and model_b = b.model and spearman is not null
"""


def _pairs(step: int) -> Drawing:
    x = alt.X(
        "against:O",
        axis=alt.Axis(
            title=None, labelAngle=0, ticks=False, domain=False, orient="top", labelOverlap=True
        ),
    )
    tooltip = tips(
        model="", against="d", spearman=".3f", kendall=".3f", jaccard=".3f", seed="d", window="d"
    )
    return rho_heatmap(x, names("member"), 28, tooltip)


def _subsets_sql(split: str) -> str:
    return f"""
    with leaders as ({leading_features(FEATURES_SHOWN)})
    select study, engine, method, eps, feature, position, subset, share, rank, n_models as models
    from marts.subset_ranks inner join leaders using (study, engine, method, eps, feature)
    where split_by = '{split}'
    """


def _subsets(colour: alt.Color, step: int) -> Drawing:
    return (
        alt.Chart()
        .mark_bar()
        .encode(
            x=percent("share", "share of mean |SHAP|"),
            y=names("feature"),
            yOffset="subset:N",
            color=colour,
            tooltip=tips(feature="", subset="", share=".1%", rank="~g", models=","),
        )
        .properties(height={"step": step + 26, "for": "position"})
    )


SECTION = Section(
    "Within a fit",
    [
        Exhibit(
            "pairs",
            "Do equally good models rank the features alike?",
            f"Each cell compares two members of the largest set, best first and {MODELS_SHOWN} at "
            "most. At 1 they give the same order, but a high ρ can still hide a swap at the top.",
            PAIRS,
            _pairs,
            "No fit has two distinct members with sound explanations at this ε.",
        ),
        Exhibit(
            "by_family",
            "The leading features, by model family",
            "Bars of unequal length mean that the story depends on the kind of model.",
            by_family(_subsets_sql("family"), "subset"),
            lambda step: _subsets(family_colours("subset"), step),
        ),
        Exhibit(
            "by_seed",
            "The leading features, by seed",
            "Bars of unequal length mean that the story depends on chance in the search.",
            _subsets_sql("seed"),
            lambda step: _subsets(colours("subset", "seed"), step),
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
            """select study, engine, method, eps,
                if(split_by = 'seed', 'seed ' || subset, subset) as "Models",
                array_to_string(list(feature order by rank, feature)[:5], ' › ') as "Top five"
            from marts.subset_ranks where share > 0
            group by study, engine, method, eps, split_by, subset
            order by split_by, length(subset) * (split_by = 'seed')::int, subset""",
        ),
    ],
)
