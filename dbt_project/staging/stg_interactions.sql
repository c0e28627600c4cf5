{{ config(materialized="replaced_view") }}

select
    explanation_id, feature_id, other_feature_id, segment_column, segment_value, row_id, n_rows,
    absolute_sum, square_sum, error_sum
from {{ source('raw', 'interactions') }}
