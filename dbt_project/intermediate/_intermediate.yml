models:
  - name: int_models
    description: >-
      One row per model_id: its loss under the study's metric, its place in the fit, and the least ε
      at which it is a member. Models that predict the same have one fingerprint.
  - name: int_imported_rows
    description: One row per imported explanation and row that it explains.
  - name: int_blocks
    description: >-
      One row per study, window_id and row_id: the block of time that the test row lies in. Imported
      rows are taken to be in the order of time.
  - name: int_block_importances
    description: >-
      One row per explanation_id, level, feature_id and block in which it explains a row: mean |SHAP|
      and the count of rows.
  - name: int_importances
    description: One row per explanation_id, level and feature_id, with mean |SHAP|, share and rank.
  - name: int_audit
    description: One row per explanation_id, with the reason why it is not sound, if it is not.
  - name: int_explanations
    description: One row per explanation_id, with its model's keys and its audit.
  - name: int_sound_members
    description: >-
      One row per eps and sound explanation of a member, without copies within a fit. Keep only
      is_distinct to pool seeds.
  - name: int_explanation_pairs
    description: One row per level and pair of sound explanations that some mart compares.
  - name: int_member_pairs
    description: Those pairs, once for each eps at which both are members.
  - name: int_consensus
    description: >-
      One row per fit, method, eps, aggregation, scope, level and feature_id. Groups have only
      aggregation rank at scope sound.
  - name: int_temporal_agreement
    description: Agreement of those rankings between consecutive windows, averaged.
  - name: int_set_totals
    description: One row per study, engine, method and eps, with the sizes of its sets.
  - name: int_own_models
    description: One row per fit, method, eps and model of the user's own, with its sound explanation.
  - name: int_block_terms
    description: One row per explanation, level, feature and block, with what it adds to a share's error.
  - name: int_share_errors
    description: The variance, from the noise of the rows, of the sum of a window's members' shares.
  - name: int_window_importances
    description: One row per study, engine, method, eps, window_id, level and feature_id.
  - name: int_feature_stability
    description: The same over all windows.
  - name: int_twins
    description: One row per fit and method, with the twin rows of its best sound member as a list.
