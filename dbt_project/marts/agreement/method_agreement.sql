with pairs as (
    select
        a.study,
        a.engine,
        a.family,
        a.method as method_a,
        b.method as method_b,
        pairs.*
    from {{ ref('int_explanation_pairs') }} as pairs
    inner join {{ ref('int_explanations') }} as a on pairs.id_a = a.explanation_id
    inner join {{ ref('int_explanations') }} as b on pairs.id_b = b.explanation_id
    where pairs.differs_in = 'method' and pairs.level = 'feature'
    -- A model that comes back under another seed counts once.
    qualify row_number() over (
        partition by a.study, a.engine, a.window_id, a.fingerprint, a.method, b.method
        order by a.seed
    ) = 1
)

select
    study,
    engine,
    family,
    method_a,
    method_b,
    {{ agreement_summary() }}
from pairs
group by all
