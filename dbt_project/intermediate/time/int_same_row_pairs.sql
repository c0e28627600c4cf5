-- What another window changes has two parts: other models on the same rows, and one model on other rows.
with rankings as (
    select 3 * explanation_id + if(side = 'later', 1, 2) as id, 'feature' as level, feature_id, rank
    from {{ ref('int_same_row_shares') }}

    union all

    select 3 * explanation_id as id, level, feature_id, rank
    from {{ ref('int_importances') }}
    where level = 'feature'
),

successive as (
    select id_a as earlier, id_b as later
    from {{ ref('int_explanation_pairs') }}
    where differs_in = 'window' and level = 'feature'
),

pairs as (
    select earlier, later, 'refit' as source, 3 * earlier + 2 as id_a, 3 * later + 1 as id_b
    from successive

    union all

    select distinct later as earlier, later, 'period' as source, 3 * later as id_a, 3 * later + 1 as id_b
    from successive
),

agreement as (
    {{ rank_agreement('rankings', 'pairs') }}
)

select earlier, later, source, spearman, kendall, jaccard
from pairs
inner join agreement using (id_a, id_b)
