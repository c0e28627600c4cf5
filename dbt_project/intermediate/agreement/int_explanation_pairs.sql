with sound as (
    select * from {{ ref('int_explanations') }}
    where is_sound and not is_copy
),

members as (
    select * from sound
    where min_eps is not null
),

same_window as (
    select
        a.explanation_id as id_a,
        b.explanation_id as id_b,
        case
            when a.engine < b.engine then 'engine'
            when a.engine > b.engine then null
            when a.seed < b.seed and a.family = b.family then 'seed'
            when a.seed = b.seed and a.model < b.model then 'model'
        end as differs_in
    from members as a
    inner join members as b using (study, window_id, method)
    where differs_in is not null and a.fingerprint != b.fingerprint
),

pairs as (
    select * from same_window

    union all

    select a.explanation_id as id_a, b.explanation_id as id_b, 'window' as differs_in
    from members as a
    inner join members as b
        on
            a.study = b.study and a.engine = b.engine and a.seed = b.seed and a.method = b.method
            and a.window_number + 1 = b.window_number

    union all

    select a.explanation_id as id_a, b.explanation_id as id_b, 'method' as differs_in
    from sound as a
    inner join sound as b using (model_id)
    where a.method < b.method
),

rankings as (
    select explanation_id as id, level, feature_id, rank
    from {{ ref('int_importances') }}
    semi join sound using (explanation_id)
),

agreement as (
    {{ rank_agreement('rankings', 'pairs') }}
)

select id_a, id_b, differs_in, level, spearman, kendall, jaccard
from pairs
inner join agreement using (id_a, id_b)
