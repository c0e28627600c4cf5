models:
  - name: int_imported_rows
    description: One row per imported explanation and row that it explains.
  - name: int_block_importances
    description: One row per explanation_id, level, feature_id and block, with mean |SHAP| and the count of rows.
  - name: int_importances
    description: One row per explanation_id, level and feature_id, with mean |SHAP|, share and rank.
  - name: int_block_terms
    description: One row per explanation, level, feature and block, with what it adds to a share's error.
  - name: int_audit
    description: One row per explanation_id, with the reason why it is not sound, if it is not.
  - name: int_explanations
    description: One row per explanation_id, with its model's keys and its audit.
  - name: int_twins
    description: One row per fit and method, with the twin rows of its best sound member as a list.
  - name: int_segment_importances
    description: One row per explanation_id, level, feature_id and segment.
  - name: int_test_errors
    description: One row per test row of each fit's best explained model.
  - name: int_twin_rows
    description: One row per best explanation of a fit, with a list of evenly spread rows.
