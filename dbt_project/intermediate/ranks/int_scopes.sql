-- What is ranked, and on which rows. `rashomon check` runs the models that follow this one on any other.
with ranked as (
    select study, level, among, list(feature_id order by feature_id) as feature_ids
    from {{ ref('stg_levels') }}
    cross join (values ('all'), ('covariates')) as choices (among)
    where among = 'all' or is_covariate
    group by all
)

select
    cast(row_number() over (order by set_id, level, among, segment_id) as integer) as scope_id,
    set_id,
    level,
    among,
    segment_id,
    n_segments,
    feature_ids
from {{ ref('int_sets') }}
inner join ranked using (study)
inner join {{ ref('int_segments') }} using (study)
where
    (among = 'all' or len(feature_ids) > 1)
    and (segment_id = 0 or (level = 'feature') = (among = 'all'))
