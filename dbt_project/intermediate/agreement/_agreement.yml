models:
  - name: int_explanation_pairs
    description: One row per level and pair of sound explanations that some mart compares.
  - name: int_member_pairs
    description: Those pairs, once for each ε at which both are members.
  - name: int_consensus
    description: One row per set_id, seed, window, aggregation, scope, level and feature_id.
  - name: int_temporal_agreement
    description: Agreement of those rankings between consecutive windows, averaged.
  - name: int_disagreement_sources
    description: One row per set_id and respect in which two members differ.
  - name: int_own_models
    description: One row per set_id, seed, window and model of the user's own.
  - name: int_own_rivals
    description: One row per own model and other sound member of its fit.
  - name: int_own_agreement
    description: One row per set_id, own model and window, with its agreement with the members and theirs.
