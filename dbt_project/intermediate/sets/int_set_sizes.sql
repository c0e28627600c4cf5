{{ config(materialized="ephemeral") }}

select
    set_id,
    seed,
    window_id,
    count(*) as n_members,
    count(*) filter (not is_copy) as n_distinct,
    count(*) filter (is_sound and not is_copy) as n_sound,
    count(*) filter (is_explained and not is_sound) as n_unsound,
    count(*) filter (not is_explained) as n_unexplained,
    count(distinct family) as n_families,
    list_sort(list(distinct family)) as families
from {{ ref('int_members') }}
group by all
