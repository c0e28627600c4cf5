models:
  - name: int_segments
    description: One row per study and segment_id.
  - name: int_segment_rows
    description: One row per test row and segment that it lies in.
  - name: int_training_sizes
    description: One row per window and segment.
