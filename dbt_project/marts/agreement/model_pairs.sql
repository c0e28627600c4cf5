select
    a.study,
    a.engine,
    a.seed,
    a.window_id,
    a.method,
    a.model as model_a,
    b.model as model_b,
    a.family as family_a,
    b.family as family_b,
    greatest(a.min_eps, b.min_eps) as min_eps,
    pairs.spearman,
    pairs.kendall,
    pairs.jaccard
from {{ ref('int_explanation_pairs') }} as pairs
inner join {{ ref('int_explanations') }} as a on pairs.id_a = a.explanation_id
inner join {{ ref('int_explanations') }} as b on pairs.id_b = b.explanation_id
where pairs.differs_in = 'model' and pairs.level = 'feature'
