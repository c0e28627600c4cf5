models:
  - name: shap_values
    description: >-
      Every SHAP value, sound or not. Zeros that an import left out stay out. One row per study,
      engine, seed, window_id, model, method, row_id, feature.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, seed, window_id, model, method, row_id, feature"}}
      - finite
    columns:
      - &study {name: study, data_type: varchar, description: The study's name.}
      - &engine {name: engine, data_type: varchar, description: The model search.}
      - &seed {name: seed, data_type: integer, description: "The search's seed, from 0."}
      - &window_id {name: window_id, data_type: integer, description: "The rolling window, from 0."}
      - &model {name: model, data_type: varchar, description: The model's name in its fit.}
      - &method {name: method, data_type: varchar, description: How the explanation was computed.}
      - &row_id {name: row_id, data_type: bigint, description: The test row's number in its window.}
      - &feature {name: feature, data_type: varchar, description: The feature's name.}
      - {name: value, data_type: double, description: The signed SHAP value. NULL if it was not finite.}
      - {name: std_error, data_type: double, description: The standard error of a sampled value.}

  - name: predictions
    description: >-
      The test forecasts of explained models, in the units of shap_values. One row per study,
      engine, seed, window_id, model, row_id.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, seed, window_id, model, row_id"}}
      - finite
    columns:
      - *study
      - *engine
      - *seed
      - *window_id
      - *model
      - *row_id
      - {name: series, data_type: varchar, description: The series of a panel.}
      - {name: time, data_type: timestamp, description: The time of the label.}
      - {name: actual, data_type: double, description: The true value.}
      - {name: prediction, data_type: double, description: The model's forecast.}

  - name: feature_values
    description: >-
      The features of the explained rows. One row per study, window_id, row_id, feature.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, window_id, row_id, feature"}}
      - finite
      - holds: {arguments: {rule: "percentile between 0 and 1"}}
    columns:
      - *study
      - *window_id
      - *row_id
      - *feature
      - {name: value, data_type: double, description: The value as the models saw it. NULL if missing.}
      - &label {name: label, data_type: varchar, description: "The text that the value stands for, if any."}
      - {name: percentile, data_type: double,
          description: "The value's place among the window's explained rows, from 0 to 1."}

  - name: dependence_bands
    description: >-
      How a feature's SHAP value follows its value, and how far members differ. One row per study,
      engine, method, eps, window_id, feature, bin.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, method, eps, window_id, feature, bin"}}
      - finite
      - holds: {arguments: {rule: "shap_min <= shap_max"}}
    columns:
      - *study
      - *engine
      - *method
      - {name: eps, data_type: double, description: The tolerance ε of the Rashomon set.}
      - *window_id
      - *feature
      - {name: bin, data_type: bigint, description: "The bin's number, rising with the value."}
      - {name: feature_value, data_type: double, description: The median value in the bin.}
      - *label
      - {name: n_rows, data_type: bigint, description: Explained rows in the bin.}
      - {name: shap_min, data_type: double,
          description: The least of the members' mean SHAP values in the bin.}
      - {name: shap_median, data_type: double, description: Their median.}
      - {name: shap_max, data_type: double, description: The largest.}
      - {name: n_models, data_type: bigint, description: Distinct sound members counted.}
      - {name: value_min, data_type: double, description: The least value in the bin.}
      - {name: value_max, data_type: double, description: The largest.}
      - {name: bin_label, data_type: varchar, description: "The bin's text, value or range of values."}
      - &set_id {name: set_id, data_type: varchar,
          description: "One key for study, engine, method and eps, the same in every build."}

  - name: twin_shares
    description: >-
      How often a fit's best sound member predicts alike for different reasons. One row per study,
      engine, seed, window_id, model, method.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, seed, window_id, model, method"}}
      - finite
      - holds: {arguments: {rule: "twin_share between 0 and 1"}}
    columns:
      - *study
      - *engine
      - *seed
      - *window_id
      - *model
      - *method
      - {name: n_rows, data_type: bigint, description: Rows compared.}
      - {name: n_pairs, data_type: bigint, description: Pairs of those rows.}
      - {name: n_twins, data_type: bigint, description: Pairs of rows that are twins.}
      - &twin_share {name: twin_share, data_type: double,
          description: The part of all pairs of rows that are twins.}

  - name: explanation_twins
    description: >-
      The most striking such pairs of rows. One row per study, engine, seed, window_id, model,
      method, row_a, row_b.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, seed, window_id, model, method, row_a, row_b"}}
      - finite
      - holds: {arguments: {rule: "row_a < row_b"}}
    columns:
      - *study
      - *engine
      - *seed
      - *window_id
      - *model
      - *method
      - {name: row_a, data_type: bigint, description: The earlier row_id.}
      - {name: row_b, data_type: bigint, description: The later row_id.}
      - {name: twin_rank, data_type: bigint, description: 1 for the largest SHAP distance.}
      - {name: prediction_gap, data_type: double,
          description: The absolute difference of the two predictions.}
      - {name: shap_distance, data_type: double,
          description: The Euclidean distance of the two rows' SHAP values.}
      - *twin_share

  # It has no contract, since each --id and --by column adds a column of its own.
  - name: attributions
    description: >-
      Every SHAP value, with all that one might slice it by.
      One row per study, engine, seed, window_id, model, method, row_id, feature.
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, seed, window_id, model, method, row_id, feature"}}
      - finite
    columns:
      - *study
      - *engine
      - *seed
      - *window_id
      - *model
      - {name: family, data_type: "varchar",
          description: "The kind of model."}
      - *method
      - *row_id
      - *feature
      - {name: variable, data_type: "varchar",
          description: "The column that the feature is made of."}
      - {name: value, data_type: "double",
          description: "The signed SHAP value."}
      - {name: value_in_units, data_type: "double",
          description: "The same in the target's own units."}
      - {name: feature_value, data_type: "double",
          description: "The feature's value in this row."}
      - *label
      - {name: series, data_type: "varchar",
          description: "The series of a panel."}
      - {name: time, data_type: "timestamp",
          description: "The time of the label."}
      - {name: key, data_type: "varchar",
          description: "Your own name for the row."}
      - {name: segments, data_type: "map(varchar, varchar)",
          description: "The row's value in each --id and --by column."}
      - {name: is_extra, data_type: "boolean",
          description: "Whether the row was explained beyond the even sample."}
      - {name: min_eps, data_type: "double",
          description: "The least ε of the study at which the model is a member."}
      - {name: is_sound, data_type: "boolean",
          description: "Whether the explanation passed the audit."}

  - name: row_reasons
    description: >-
      The reasons for each explained row, over the members. Filter it by key or by row: all of it takes
      long. One row per study, engine, method, eps, window_id, row_id, feature.
    config: {contract: {enforced: true}}
    data_tests:
      - holds:
          arguments: {rule: "value between value_min and value_max and support between 0 and 1"}
          config: {where: "row_id < 5"}
    columns:
      - *study
      - *engine
      - *method
      - {name: eps, data_type: double,
          description: "The tolerance ε."}
      - *window_id
      - *row_id
      - {name: key, data_type: varchar,
          description: "The row's name, as rashomon why takes it."}
      - *feature
      - {name: feature_value, data_type: double,
          description: "The feature's value in this row."}
      - {name: label, data_type: varchar,
          description: "Its text, if it is one."}
      - {name: rank, data_type: bigint,
          description: "By the size of value, from 1."}
      - {name: value, data_type: double,
          description: "The members' median SHAP value."}
      - {name: value_min, data_type: double,
          description: "The least of any member."}
      - {name: value_max, data_type: double,
          description: "The largest."}
      - {name: min_rank, data_type: bigint,
          description: "The best rank that a member gives the feature in this row."}
      - {name: max_rank, data_type: bigint,
          description: "The worst."}
      - {name: support, data_type: double,
          description: "The share of members whose leading reasons are those down to this rank, with the same signs."}
      - {name: objection, data_type: varchar,
          description: "Why the reasons down to this rank do not hold as the leading ones. NULL if they do."}
      - {name: among_top, data_type: bigint,
          description: "The size of the smallest set of leading reasons that holds and has this feature."}
      - {name: holds, data_type: boolean,
          description: "Whether there is such a set."}
      - {name: prediction, data_type: double,
          description: "The members' median prediction for the row."}
      - {name: prediction_min, data_type: double,
          description: "The least of any member."}
      - {name: prediction_max, data_type: double,
          description: "The largest."}
      - {name: probability, data_type: double,
          description: "For classes, prediction as a probability."}
      - {name: probability_min, data_type: double,
          description: "The least of any member."}
      - {name: probability_max, data_type: double,
          description: "The largest."}
      - {name: units, data_type: varchar,
          description: "The units of value and prediction."}
      - {name: set_id, data_type: varchar,
          description: "The key of the set."}

  - name: reason_stability
    description: >-
      For how many of a sample of the explained rows the reasons hold, at the study's headline ε. One row
      per study, engine, method.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, method"}}
      - holds: {arguments: {rule: "top_reason_holds <= some_reasons_hold"}}
    columns:
      - *study
      - *engine
      - *method
      - {name: eps, data_type: double,
          description: "The tolerance ε."}
      - {name: n_rows, data_type: bigint,
          description: "The rows that were judged."}
      - {name: top_reason_holds, data_type: double,
          description: "The share of them whose top reason holds alone."}
      - {name: some_reasons_hold, data_type: double,
          description: "The share for which some set of leading reasons holds."}
      - {name: set_id, data_type: varchar,
          description: "The key of the set."}
