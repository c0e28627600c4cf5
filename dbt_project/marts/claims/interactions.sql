select
    study,
    engine,
    method,
    eps,
    feature_a,
    feature_b,
    strength,
    share,
    min_rank,
    max_rank,
    objection is null as holds,
    support,
    objection,
    set_id
from {{ ref('int_interaction_claims') }}
inner join {{ ref('int_sets') }} using (set_id)
where segment_id = 0
