{{ config(materialized="replaced_view") }}

select
    study, source, task, positive_class, form, splitting, metric, eps, data_name, data_hash, target,
    units, coalesce(target_units, units) as target_units, label_span, settings, notes
from {{ source('raw', 'studies') }}
