models:
  - name: int_pair_blocks
    description: One row per explanation, pair of features, segment and block.
  - name: int_member_interactions
    description: One row per explanation, pair of features and segment.
  - name: int_interaction_claims
    description: One row per set_id, pair of features and segment, with its objection.
  - name: int_pair_scatter
    description: One row per set_id, window, segment and pair, with its noise and what test errors say of it.
