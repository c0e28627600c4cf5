models:
  - name: studies
    description: >-
      What was studied, and the metric and tolerances in force. One row per study.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study"}}
      - finite
      - holds: {arguments: {rule: "list_contains(eps, headline_eps)"}}
    columns:
      - &study {name: study, data_type: varchar, description: The study's name.}
      - {name: source, data_type: varchar, description: "trained, imported or compared."}
      - {name: metric, data_type: varchar,
          description: "The validation score that decides membership, such as mae or log_loss."}
      - {name: eps, data_type: "double[]", description: The tolerances ε.}
      - {name: headline_eps, data_type: double, description: The ε that is shown first.}
      - {name: data_name, data_type: varchar, description: The name of the data.}
      - &data_hash {name: data_hash, data_type: varchar, description: A hash of the cleaned data.}
      - {name: target, data_type: varchar, description: The column that is forecast.}
      - {name: task, data_type: varchar, description: regression or classification.}
      - {name: positive_class, data_type: varchar, description: The class whose log-odds are explained.}
      - {name: splitting, data_type: varchar, description: "rolling_origin, or random for rows with no time."}
      - {name: units, data_type: varchar, description: The units of predictions and SHAP values.}
      - {name: label_span, data_type: integer,
          description: Time steps over which the errors of neighbouring rows overlap.}
      - &settings {name: settings, data_type: varchar, description: "The settings, as a JSON object."}
      - {name: notes, data_type: "varchar[]", description: Sentences on how the data was read.}

  - name: features
    description: >-
      The features, with their groups and kinds. One row per study, feature.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, feature"}}
      - holds: {arguments: {rule: "kind in ('target_lag', 'covariate', 'calendar')"}}
    columns:
      - *study
      - {name: feature, data_type: varchar, description: The feature's name.}
      - {name: position, data_type: integer, description: "The feature's column number, from 0."}
      - {name: feature_group, data_type: varchar, description: The group of features.}
      - {name: kind, data_type: varchar, description: "target_lag, covariate or calendar."}
      - {name: variable, data_type: varchar, description: The column that the feature is made of.}
      - {name: description, data_type: varchar, description: The feature in plain words.}
      - {name: group_description, data_type: varchar, description: Its group in plain words.}
      - {name: variable_description, data_type: varchar, description: Its variable in plain words.}

  - name: windows
    description: >-
      The periods of each window and its best naive scores. Imports have only the key. One row per
      study, window_id.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, window_id"}}
      - finite
      - holds: {arguments: {rule: "train_end < val_start and val_end < test_start"}}
    columns:
      - *study
      - &window_id {name: window_id, data_type: integer, description: "The rolling window, from 0."}
      - {name: train_start, data_type: timestamp, description: Time of the first training label.}
      - {name: train_end, data_type: timestamp, description: Time of the last training label.}
      - {name: val_start, data_type: timestamp, description: Time of the first validation label.}
      - {name: val_end, data_type: timestamp, description: Time of the last validation label.}
      - {name: test_start, data_type: timestamp, description: Time of the first test label.}
      - {name: test_end, data_type: timestamp, description: Time of the last test label.}
      - {name: train_steps, data_type: bigint, description: Time steps of training.}
      - {name: val_steps, data_type: bigint, description: Time steps of validation.}
      - {name: test_steps, data_type: bigint, description: Time steps of test.}
      - {name: n_train, data_type: bigint, description: Training rows.}
      - {name: n_val, data_type: bigint, description: Validation rows.}
      - {name: n_test, data_type: bigint, description: Test rows.}
      - {name: best_naive, data_type: varchar, description: The naive forecast with the least test MAE.}
      - {name: naive_val_mae, data_type: double, description: The least validation MAE of a naive forecast.}
      - {name: naive_test_mae, data_type: double, description: The least test MAE of a naive forecast.}
      - {name: label, data_type: varchar, description: What an import or a comparison calls it.}
      - {name: window_key, data_type: varchar, description: A hash of the window's cut-offs and rows.}
      - {name: rows_hash, data_type: varchar, description: A hash of the rows up to the window's end.}

  - name: naive_scores
    description: >-
      Scores of the forecasts that need no model. One row per study, window_id, naive.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, window_id, naive"}}
      - finite
    columns:
      - *study
      - *window_id
      - {name: naive, data_type: varchar, description: "The naive forecast: last, seasonal or median."}
      - {name: val_mae, data_type: double, description: Mean absolute error on validation rows.}
      - {name: test_mae, data_type: double, description: Mean absolute error on test rows.}
      - {name: val_rmse, data_type: double, description: Root mean squared error on validation rows.}
      - {name: test_rmse, data_type: double, description: Root mean squared error on test rows.}
      - {name: val_ic, data_type: double,
          description: "Mean rank correlation across series, per validation date."}
      - {name: test_ic, data_type: double, description: "Mean rank correlation across series, per test date."}
      - {name: val_log_loss, data_type: double, description: Log loss on validation rows.}
      - {name: test_log_loss, data_type: double, description: Log loss on test rows.}
      - {name: val_brier, data_type: double, description: The Brier score on validation rows.}
      - {name: test_brier, data_type: double, description: The Brier score on test rows.}
      - {name: val_auc, data_type: double, description: The area under the ROC curve on validation rows.}
      - {name: test_auc, data_type: double, description: The area under the ROC curve on test rows.}

  - name: fits
    description: >-
      What each fit ran with, and how long it took. One row per study, engine, seed, window_id.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, seed, window_id"}}
      - finite
    columns:
      - *study
      - {name: engine, data_type: varchar, description: The model search.}
      - {name: seed, data_type: integer, description: "The search's seed, from 0."}
      - *window_id
      - {name: n_models, data_type: bigint, description: Models that the search gave.}
      - {name: n_failed, data_type: bigint, description: Models that could not fit or predict.}
      - *data_hash
      - *settings
      - {name: versions, data_type: varchar, description: "Library versions, as a JSON object."}
      - {name: fit_seconds, data_type: double, description: Seconds spent on the search.}
      - {name: explain_seconds, data_type: double, description: Seconds spent on scoring and explaining.}
      - {name: finished_at, data_type: timestamp, description: "When the fit ended, in UTC."}

  - name: thresholds
    description: >-
      The dbt vars with which the marts were built. One row per name.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "name"}}
      - finite
    columns:
      - {name: name, data_type: varchar, description: The name of the dbt var.}
      - {name: value, data_type: double, description: Its value.}
      - {name: description, data_type: varchar, description: What it decides.}
