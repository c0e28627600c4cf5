models:
  - name: model_scores
    description: >-
      Every model, failed ones included, with its scores. One row per study, engine, seed,
      window_id, model.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, seed, window_id, model"}}
      - finite
      - holds: {arguments: {rule: "gap >= 0"}}
    columns:
      - &study {name: study, data_type: varchar, description: The study's name.}
      - &engine {name: engine, data_type: varchar, description: The model search.}
      - &seed {name: seed, data_type: integer, description: "The search's seed, from 0."}
      - &window_id {name: window_id, data_type: integer, description: "The rolling window, from 0."}
      - &model {name: model, data_type: varchar, description: The model's name in its fit.}
      - &family {name: family, data_type: varchar, description: The kind of model.}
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
      - {name: metric, data_type: varchar,
          description: "The validation score that decides membership, such as mae or log_loss."}
      - {name: score_rank, data_type: bigint,
          description: "The place in the fit by the metric, from 1. Names break ties."}
      - {name: gap, data_type: double,
          description: "Distance from the fit's best score, as a part of it. NULL if only the best is 0."}
      - &min_eps {name: min_eps, data_type: double,
          description: "The least ε of the study at which the model is a member, if any."}
      - {name: skill, data_type: double,
          description: "By what part its test score, under the study's metric, is better than the best naive
            forecast's; under ic, by how much. Above 0 beats every naive forecast."}
      - &copy_of {name: copy_of, data_type: varchar,
          description: "The model of the same fit that predicts the same, if any."}
      - {name: failure, data_type: varchar, description: Why the model could not fit or predict.}

  - name: scores
    description: >-
      Every score of every model. One row per study, engine, seed, window_id, model, period, metric.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, seed, window_id, model, period, metric"}}
      - finite
    columns:
      - *study
      - *engine
      - *seed
      - *window_id
      - *model
      - {name: period, data_type: varchar, description: val or test.}
      - {name: metric, data_type: varchar, description: The metric's name.}
      - {name: score, data_type: double, description: Its value on the period's rows.}

  - name: rashomon_members
    description: >-
      The models within ε of the best of their fit, explained or not. One row per study, engine,
      seed, window_id, eps, model.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, seed, window_id, eps, model"}}
      - finite
    columns:
      - *study
      - *engine
      - *seed
      - *window_id
      - &eps {name: eps, data_type: double, description: The tolerance ε of the Rashomon set.}
      - *model
      - *family
      - *copy_of

  - name: set_sizes
    description: >-
      The size of each Rashomon set, and how much of it is explained. One row per study, engine,
      seed, window_id, method, eps.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, seed, window_id, method, eps"}}
      - finite
      - holds: {arguments: {rule: "n_sound + n_unsound + n_unexplained <= n_members"}}
    columns:
      - *study
      - *engine
      - *seed
      - *window_id
      - &method {name: method, data_type: varchar, description: How the explanation was computed.}
      - *eps
      - {name: score_limit, data_type: double,
          description: The worst validation score that a member can have.}
      - {name: n_members, data_type: bigint, description: Members.}
      - {name: n_distinct, data_type: bigint, description: "Members, with copies counted once."}
      - {name: n_sound, data_type: bigint, description: Distinct members with a sound explanation.}
      - {name: n_unsound, data_type: bigint, description: Members whose explanation failed the audit.}
      - {name: n_unexplained, data_type: bigint, description: Members with no explanation by this method.}
      - {name: n_families, data_type: bigint, description: Families among the members.}
      - {name: families, data_type: "varchar[]", description: Their names.}
      - &set_id {name: set_id, data_type: varchar,
          description: "One key for study, engine, method and eps, the same in every build."}

  - name: explanations
    description: >-
      The audit of every explanation that was tried. One row per study, engine, seed, window_id,
      model, method.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, seed, window_id, model, method"}}
      - finite
      - holds: {arguments: {rule: "is_sound = (reason is null)"}}
    columns:
      - *study
      - *engine
      - *seed
      - *window_id
      - *model
      - *method
      - *family
      - {name: status, data_type: varchar, description: "done, failed or not_applicable."}
      - {name: base_value, data_type: double, description: The prediction that the SHAP values start from.}
      - {name: n_rows, data_type: bigint, description: Rows explained.}
      - {name: is_exact, data_type: boolean, description: False where the values were sampled.}
      - {name: additivity_error, data_type: double,
          description: "The largest |base value + sum of SHAP - prediction| of a row."}
      - {name: additivity_limit, data_type: double,
          description: The largest such error that the audit allows.}
      - {name: total_importance, data_type: double, description: "Mean |SHAP|, summed over the features."}
      - {name: importance_ratio, data_type: double, description: Total importance over the median of its fit.}
      - &is_sound {name: is_sound, data_type: boolean, description: Whether the explanation passed the audit.}
      - {name: reason, data_type: varchar, description: Why it is not sound.}
      - *min_eps

  - name: importances
    description: >-
      Mean |SHAP| of every explanation, sound or not. One row per study, engine, seed, window_id,
      model, method, feature.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, seed, window_id, model, method, feature"}}
      - finite
      - holds: {arguments: {rule: "value >= 0 and share between 0 and 1 and rank >= 1"}}
    columns:
      - *study
      - *engine
      - *seed
      - *window_id
      - *model
      - *method
      - &feature {name: feature, data_type: varchar, description: The feature's name.}
      - *family
      - &value {name: value, data_type: double,
          description: "Mean |SHAP|. NULL if the explanation is not finite."}
      - &share {name: share, data_type: double,
          description: The part of the total importance. NULL if that is 0.}
      - &rank {name: rank, data_type: double,
          description: 1 is the most important. Ties get their average rank.}
      - *is_sound

  - name: group_importances
    description: >-
      The same for groups, whose values are summed in each row before the sign is dropped. One row
      per study, engine, seed, window_id, model, method, feature_group.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, seed, window_id, model, method, feature_group"}}
      - finite
      - holds: {arguments: {rule: "value >= 0 and share between 0 and 1 and rank >= 1"}}
    columns:
      - *study
      - *engine
      - *seed
      - *window_id
      - *model
      - *method
      - {name: feature_group, data_type: varchar, description: The group of features.}
      - *family
      - *value
      - *share
      - *rank
      - *is_sound

  - name: consensus_ranks
    description: >-
      The ranking of a fit's sound members together. One row per study, engine, seed, window_id,
      method, eps, feature.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, seed, window_id, method, eps, feature"}}
      - finite
      - holds: {arguments: {rule: "rank >= 1 and n_models >= 1"}}
    columns:
      - *study
      - *engine
      - *seed
      - *window_id
      - *method
      - *eps
      - *feature
      - {name: rank, data_type: double, description: "The rank of mean_rank, from 1."}
      - {name: mean_rank, data_type: double, description: The mean of the members' ranks.}
      - {name: n_models, data_type: bigint, description: Distinct sound members counted.}
      - *set_id
