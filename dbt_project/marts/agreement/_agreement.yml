models:
  - name: model_pairs
    description: >-
      Agreement of every two distinct sound members of a fit. One row per study, engine, seed,
      window_id, method, model_a, model_b.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, seed, window_id, method, model_a, model_b"}}
      - finite
      - holds: {arguments: {rule: "abs(spearman) <= 1 and abs(kendall) <= 1 and jaccard between 0 and 1"}}
    columns:
      - &study {name: study, data_type: varchar, description: The study's name.}
      - &engine {name: engine, data_type: varchar, description: The model search.}
      - {name: seed, data_type: integer, description: "The search's seed, from 0."}
      - {name: window_id, data_type: integer, description: "The rolling window, from 0."}
      - &method {name: method, data_type: varchar, description: How the explanation was computed.}
      - {name: model_a, data_type: varchar, description: The model whose name sorts first.}
      - {name: model_b, data_type: varchar, description: The other model.}
      - {name: family_a, data_type: varchar, description: The family of model_a.}
      - {name: family_b, data_type: varchar, description: The family of model_b.}
      - {name: min_eps, data_type: double, description: The least ε of the study at which both are members.}
      - {name: spearman, data_type: double, description: Spearman's ρ of the two rankings.}
      - {name: kendall, data_type: double, description: Kendall's τ-b.}
      - {name: jaccard, data_type: double, description: The overlap of the two sets of top features.}

  - name: within_fit_stability
    description: >-
      Do equally good models agree? The mean over pairs of a fit, then over fits. One row per study,
      engine, method, eps.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, method, eps"}}
      - finite
      - holds: {arguments: {rule: "mean_spearman between -1 and 1 and (n_pairs = 0) = (mean_spearman is null)"}}
    columns:
      - *study
      - *engine
      - *method
      - &eps {name: eps, data_type: double, description: The tolerance ε of the Rashomon set.}
      - &mean_spearman {name: mean_spearman, data_type: double, description: Mean Spearman's ρ.}
      - {name: std_spearman, data_type: double, description: Sample standard deviation of the fits' mean ρ.}
      - &min_spearman {name: min_spearman, data_type: double, description: The least ρ of a pair.}
      - &mean_kendall {name: mean_kendall, data_type: double, description: Mean Kendall's τ-b.}
      - &mean_jaccard {name: mean_jaccard, data_type: double, description: Mean overlap of the top features.}
      - &n_pairs {name: n_pairs, data_type: bigint, description: Pairs for which ρ is defined.}
      - &group_spearman {name: group_spearman, data_type: double,
          description: mean_spearman for feature groups.}
      - &group_kendall {name: group_kendall, data_type: double, description: mean_kendall for feature groups.}
      - &group_jaccard {name: group_jaccard, data_type: double, description: mean_jaccard for feature groups.}
      - {name: n_fits, data_type: bigint, description: Fits with a member.}
      - &n_members {name: n_members, data_type: bigint, description: "Members, summed over fits."}
      - &n_sound {name: n_sound, data_type: bigint,
          description: "Distinct members with a sound explanation, summed over fits."}
      - {name: n_unexplained, data_type: bigint,
          description: "Members with no explanation, summed over fits."}
      - &mean_set_size {name: mean_set_size, data_type: double, description: Mean members a fit.}
      - {name: min_set_size, data_type: bigint, description: Fewest members of a fit.}
      - {name: max_set_size, data_type: bigint, description: Most members of a fit.}
      - &set_id {name: set_id, data_type: varchar,
          description: "One key for study, engine, method and eps, the same in every build."}

  - name: temporal_stability
    description: >-
      Does the consensus of a fit survive to the next window? One row per study, engine, method,
      eps.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, method, eps"}}
      - finite
      - holds: {arguments: {rule: "mean_spearman between -1 and 1 and (n_pairs = 0) = (mean_spearman is null)"}}
    columns:
      - *study
      - *engine
      - *method
      - *eps
      - *mean_spearman
      - &std_spearman {name: std_spearman, data_type: double, description: Sample standard deviation of ρ.}
      - *min_spearman
      - *mean_kendall
      - *mean_jaccard
      - *n_pairs
      - *group_spearman
      - *group_kendall
      - *group_jaccard
      - *n_members
      - *n_sound
      - *mean_set_size
      - *set_id

  - name: stability_sensitivity
    description: >-
      Temporal stability under other ways of pooling the members. One row per study, engine, method,
      eps, aggregation, scope.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, method, eps, aggregation, scope"}}
      - finite
      - holds: {arguments: {rule: "mean_spearman between -1 and 1 and (n_pairs = 0) = (mean_spearman is null)"}}
    columns:
      - *study
      - *engine
      - *method
      - *eps
      - {name: aggregation, data_type: varchar,
          description: "What is averaged over members: rank, share or magnitude."}
      - {name: scope, data_type: varchar, description: "sound, or all to count unsound explanations too."}
      - *mean_spearman
      - *std_spearman
      - *min_spearman
      - *mean_kendall
      - *mean_jaccard
      - *n_pairs
      - *n_members
      - *n_sound
      - *mean_set_size
      - *set_id

  - name: refit_stability
    description: >-
      Does a single model's ranking survive to the next window? One row per study, engine, method,
      eps, pairing.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, method, eps, pairing"}}
      - finite
      - holds: {arguments: {rule: "mean_spearman between -1 and 1 and (n_pairs = 0) = (mean_spearman is null)"}}
    columns:
      - *study
      - *engine
      - *method
      - *eps
      - {name: pairing, data_type: varchar,
          description: "best for each fit's best sound member, any for all pairs of members."}
      - *mean_spearman
      - *std_spearman
      - *min_spearman
      - *mean_kendall
      - *mean_jaccard
      - *n_pairs
      - *n_members
      - *n_sound
      - *set_id

  - name: engine_agreement
    description: >-
      Agreement of members of two engines in the same window. One row per study, method, eps,
      engine_a, engine_b.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, method, eps, engine_a, engine_b"}}
      - finite
      - holds: {arguments: {rule: "mean_spearman between -1 and 1 and (n_pairs = 0) = (mean_spearman is null)"}}
    columns:
      - *study
      - *method
      - *eps
      - {name: engine_a, data_type: varchar, description: The engine whose name sorts first.}
      - {name: engine_b, data_type: varchar, description: The other engine.}
      - *mean_spearman
      - *std_spearman
      - *min_spearman
      - *mean_kendall
      - *mean_jaccard
      - *n_pairs
      - {name: n_models_a, data_type: bigint, description: Members of engine_a compared.}
      - {name: n_models_b, data_type: bigint, description: Members of engine_b compared.}

  - name: method_agreement
    description: >-
      Agreement of two sound explanations of the same model. One row per study, engine, family,
      method_a, method_b.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, family, method_a, method_b"}}
      - finite
      - holds: {arguments: {rule: "mean_spearman between -1 and 1 and (n_pairs = 0) = (mean_spearman is null)"}}
    columns:
      - *study
      - *engine
      - {name: family, data_type: varchar, description: The kind of model.}
      - {name: method_a, data_type: varchar, description: The method whose name sorts first.}
      - {name: method_b, data_type: varchar, description: The other method.}
      - *mean_spearman
      - *std_spearman
      - *min_spearman
      - *mean_kendall
      - *mean_jaccard
      - *n_pairs

  - name: disagreement_sources
    description: >-
      Agreement of pairs of members that differ in one respect. One row per study, engine, method,
      eps, source.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, method, eps, source"}}
      - finite
      - holds: {arguments: {rule: "mean_spearman between -1 and 1 and (n_pairs = 0) = (mean_spearman is null)"}}
    columns:
      - *study
      - *engine
      - *method
      - *eps
      - {name: source, data_type: varchar, 
          description: "What differs: seed, family, method or window. Refit and period are the two parts of window."}
      - *mean_spearman
      - *std_spearman
      - *min_spearman
      - *mean_kendall
      - *mean_jaccard
      - *n_pairs
      - *n_members
      - *n_sound
      - *set_id

  - name: own_models
    description: >-
      Is the story of a model that you brought typical? Seeds are pooled. One row per study, engine,
      method, eps, model, window_id.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, method, eps, model, window_id"}}
      - finite
    columns:
      - *study
      - *engine
      - *method
      - *eps
      - {name: model, data_type: varchar, description: The name that you gave it.}
      - {name: window_id, data_type: integer, description: "The rolling window, from 0."}
      - {name: gap, data_type: double, description: How far its validation score lies from the best.}
      - {name: skill, data_type: double, description: Its skill as in model_scores.}
      - {name: is_member, data_type: boolean, description: Whether it is a member under every seed.}
      - {name: mean_spearman, data_type: double, description: Its mean ρ with the other members of its fits.}
      - {name: members_spearman, data_type: double, description: The mean ρ of those with each other.}
      - *n_pairs
      - {name: leaders, data_type: "varchar[]", description: "Its first features that carry weight, by mean rank."}
      - {name: members_leaders, data_type: "varchar[]", description: Those of the other members.}
      - {name: reason, data_type: varchar, description: "Why it has no sound explanation, if so."}
      - *set_id
