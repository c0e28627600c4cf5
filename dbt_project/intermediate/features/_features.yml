models:
  - name: int_share_errors
    description: The variance, from the noise of the rows, of the sum of a window's members' shares.
  - name: int_window_importances
    description: One row per set_id, window_id, level and feature_id.
  - name: int_feature_stability
    description: The same over all windows.
  - name: int_feature_correlations
    description: One row per study and pair of strongly correlated features.
  - name: int_level_correlations
    description: The same for features and groups, with each pair both ways round.
  - name: int_slight_features
    description: One row per set_id, level and feature_id, with whether it carries no weight.
