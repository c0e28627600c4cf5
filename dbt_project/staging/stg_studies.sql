{{ config(materialized="view") }}

select
    study, source, task, positive_class, form, splitting, metric, eps, data_name, data_hash, target,
    units, label_span, settings, notes
from {{ source('raw', 'studies') }}
