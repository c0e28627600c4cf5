models:
  - name: feature_stability
    description: >-
      Each feature over all sound members, with seeds pooled and windows weighted equally. One row
      per study, engine, method, eps, feature.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, method, eps, feature"}}
      - finite
      - holds: {arguments: {rule: "share_low <= share and share <= share_high and min_rank <= max_rank"}}
    columns:
      - &study {name: study, data_type: varchar, description: The study's name.}
      - &engine {name: engine, data_type: varchar, description: The model search.}
      - &method {name: method, data_type: varchar, description: How the explanation was computed.}
      - &eps {name: eps, data_type: double, description: The tolerance ε of the Rashomon set.}
      - &feature {name: feature, data_type: varchar, description: The feature's name.}
      - &feature_group {name: feature_group, data_type: varchar, description: The group of features.}
      - &kind {name: kind, data_type: varchar, description: "target_lag, covariate or calendar."}
      - &importance {name: importance, data_type: double, description: "Mean |SHAP|, averaged over members."}
      - &share {name: share, data_type: double, description: The mean of the members' shares.}
      - &share_low {name: share_low, data_type: double,
          description: Lower end of the share's 95% interval for the noise of the rows.}
      - &share_high {name: share_high, data_type: double,
          description: Upper end. Both are NULL without two blocks of rows.}
      - &share_min {name: share_min, data_type: double, description: The least share in any member.}
      - &share_q10 {name: share_q10, data_type: double, description: The 10% quantile of members' shares.}
      - &share_q50 {name: share_q50, data_type: double, description: The median of members' shares.}
      - &share_q90 {name: share_q90, data_type: double, description: The 90% quantile of members' shares.}
      - &share_max {name: share_max, data_type: double, description: The largest share in any member.}
      - &rank {name: rank, data_type: double, description: "The rank of mean_rank, from 1."}
      - &mean_rank {name: mean_rank, data_type: double, description: The mean of the members' ranks.}
      - &min_rank {name: min_rank, data_type: double, description: The best rank in any member.}
      - &max_rank {name: max_rank, data_type: double, description: The worst rank in any member.}
      - &top_k_frequency {name: top_k_frequency, data_type: double,
          description: The part of the members that rank it among the top.}
      - &shap_cv {name: shap_cv, data_type: double,
          description: "Standard deviation over mean of members' mean |SHAP| in a window."}
      - &shap_range {name: shap_range, data_type: double,
          description: "Largest less least mean |SHAP| of a window's members."}
      - &n_models {name: n_models, data_type: bigint, description: Distinct sound members counted.}
      - &n_windows {name: n_windows, data_type: bigint, description: Windows with a sound member.}
      - &tier {name: tier, data_type: integer,
          description: "From 1. A tier reliably leads all below it. NULL where no claim that holds covers the feature."}
      - &set_id {name: set_id, data_type: varchar,
          description: "One key for study, engine, method and eps, the same in every build."}

  - name: group_stability
    description: >-
      The same for feature groups. One row per study, engine, method, eps, feature_group.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, method, eps, feature_group"}}
      - finite
      - holds: {arguments: {rule: "share_low <= share and share <= share_high and min_rank <= max_rank"}}
    columns:
      - *study
      - *engine
      - *method
      - *eps
      - *feature_group
      - *importance
      - *share
      - *share_low
      - *share_high
      - *share_min
      - *share_q10
      - *share_q50
      - *share_q90
      - *share_max
      - *rank
      - *mean_rank
      - *min_rank
      - *max_rank
      - *top_k_frequency
      - *shap_cv
      - *shap_range
      - *n_models
      - *n_windows
      - *tier
      - *set_id

  - name: kind_stability
    description: >-
      SHAP-CV by kind of feature. One row per study, engine, method, eps, kind.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, method, eps, kind"}}
      - finite
    columns:
      - *study
      - *engine
      - *method
      - *eps
      - *kind
      - {name: n_features, data_type: bigint, description: Features of this kind.}
      - {name: share, data_type: double, description: The sum of their shares.}
      - {name: mean_shap_cv, data_type: double, description: Mean of their SHAP-CV.}
      - {name: median_shap_cv, data_type: double, description: Median of their SHAP-CV.}
      - *set_id

  - name: rank_paths
    description: >-
      The consensus of each window, with seeds pooled. One row per study, engine, method, eps,
      level, window_id, feature.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, method, eps, level, window_id, feature"}}
      - finite
      - holds: {arguments: {rule: "mean_rank between min_rank and max_rank"}}
    columns:
      - *study
      - *engine
      - *method
      - *eps
      - {name: level, data_type: varchar, description: feature or group.}
      - {name: window_id, data_type: integer, description: "The rolling window, from 0."}
      - {name: feature, data_type: varchar, description: The name of the feature or group.}
      - *importance
      - *share
      - *rank
      - *mean_rank
      - *min_rank
      - *max_rank
      - *n_models
      - *set_id

  - name: subset_ranks
    description: >-
      The consensus of each seed and of each family, over all windows. One row per study, engine,
      method, eps, split_by, subset, feature.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, method, eps, split_by, subset, feature"}}
      - finite
    columns:
      - *study
      - *engine
      - *method
      - *eps
      - {name: split_by, data_type: varchar, description: seed or family.}
      - {name: subset, data_type: varchar, description: "The seed, as text, or the family."}
      - *feature
      - *share
      - *rank
      - *mean_rank
      - *n_models
      - *set_id

  - name: feature_correlations
    description: >-
      Strongly correlated features, which can trade credit. One row per study, feature_a,
      feature_b.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, feature_a, feature_b"}}
      - finite
      - holds: {arguments: {rule: "abs(correlation) <= 1"}}
    columns:
      - *study
      - {name: feature_a, data_type: varchar, description: The feature that comes first.}
      - {name: feature_b, data_type: varchar, description: The other feature.}
      - {name: correlation, data_type: double, description: Pearson's r of their values.}
      - {name: same_group, data_type: boolean, description: Whether they are in one feature group.}
      - {name: n_rows, data_type: bigint, description: Rows on which both have a value.}
