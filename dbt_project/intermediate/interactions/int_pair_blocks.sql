-- A pair's interaction value is the sum of its two cells in shap's matrix.
select
    explanation_id,
    feature_id,
    other_feature_id,
    segment_id,
    block,
    sum(pairs.n_rows) as n_rows,
    fsum(absolute_sum) as absolute_sum,
    fsum(square_sum) as square_sum,
    fsum(error_sum) as error_sum
from {{ ref('stg_interactions') }} as pairs
inner join {{ ref('int_explanations') }} as explanations using (explanation_id)
inner join {{ ref('int_blocks') }} using (study, window_id, row_id)
inner join {{ ref('int_segments') }} as segments
    on
        explanations.study = segments.study
        and pairs.segment_column is not distinct from segments.segment_column
        and pairs.segment_value is not distinct from segments.segment_value
where is_sound
group by all
