{{ config(materialized="replaced_view") }}

select
    study,
    engine,
    method,
    eps,
    kind,
    subject,
    level,
    segment,
    segment_column,
    segment_value,
    objection is null as holds,
    support,
    margin_to_noise,
    objection,
    concat_ws(' ', statement, evidence) as message,
    statement,
    evidence,
    set_id
from {{ ref('int_claim_texts') }}
