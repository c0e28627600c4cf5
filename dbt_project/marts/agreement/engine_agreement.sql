select
    study,
    method,
    eps,
    engine as engine_a,
    engine_b,
    {{ agreement_summary() }},
    count(distinct id_a) as n_models_a,
    count(distinct id_b) as n_models_b
from {{ ref('int_member_pairs') }}
where differs_in = 'engine' and level = 'feature' and both_distinct
group by all
