models:
  - name: int_member_shifts
    description: How far each feature's share moved from one window's members to the next, and their scatter.
  - name: int_same_row_shares
    description: One row per explanation, side and feature.
  - name: int_same_row_pairs
    description: One row per pair of explanations and source, refit or period.
  - name: int_share_shifts
    description: One row per set_id, window and feature.
  - name: int_window_parts
    description: One row per set_id whose refits explained the same rows.
  - name: int_share_variances
    description: One row per headline set, window and feature, with the noise of its share.
