select
    study,
    engine,
    method,
    eps,
    variable,
    status,
    objection is null as holds,
    rise,
    rise_low,
    rise_high,
    credit_goes_to,
    refitted_families,
    engine != 'quick' as is_stand_in,
    objection,
    set_id
from {{ ref('int_reliance_claims') }}
inner join {{ ref('int_sets') }} using (set_id)
