-- Marts start from these rows, so that a set with nothing to compare shows as NULL.
select
    sets.*,
    count(*) as n_fits,
    cast(sum(n_members) as bigint) as n_members,
    cast(sum(n_sound) as bigint) as n_sound,
    cast(sum(n_unexplained) as bigint) as n_unexplained,
    avg(n_members) as mean_set_size,
    min(n_members) as min_set_size,
    max(n_members) as max_set_size
from {{ ref('int_set_sizes') }}
inner join {{ ref('int_sets') }} as sets using (set_id)
group by all
