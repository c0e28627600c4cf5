models:
  - name: int_effect_subjects
    description: One row per subject_id.
  - name: int_row_scales
    description: One row per test row, with its names and the spread of its series.
  - name: int_effect_rows
    description: One row per subject, explained row and segment, with its zone.
  - name: int_effect_ranges
    description: One row per subject, window and segment in which it varies, with its low and high value.
  - name: int_member_effects
    description: One row per member's explanation, subject and segment, with its effect and direction.
  - name: int_effect_legs
    description: One row per engine, method, subject, window, segment and leg of the curve.
  - name: int_effect_votes
    description: One row per set_id, subject, window and segment, with the members' votes.
  - name: int_effect_claims
    description: One row per set_id, subject and segment, with its objection.
  - name: int_effect_points
    description: One row per set_id, subject and segment of a study of classes, with its effect on probability.
  - name: int_effect_neighbours
    description: One row per set_id, level and feature that is tied to another.
