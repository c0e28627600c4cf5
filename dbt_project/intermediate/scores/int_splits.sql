-- One integer for a study's window, on which long tables can be joined.
with windows as (
    select study, window_id from {{ ref('stg_windows') }}
    union
    select study, window_id from {{ ref('stg_models') }}
)

select
    study,
    window_id,
    cast(row_number() over (order by study, window_id) as integer) as split_id
from windows
