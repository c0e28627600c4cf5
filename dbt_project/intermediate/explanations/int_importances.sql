select * exclude (segment_id)
from {{ ref('int_segment_importances') }}
where segment_id = 0
