models:
  - name: top_claims
    description: >-
      Do these features lead? The only claim of each depth that could hold. One row per study,
      engine, method, eps, depth.
    config: {contract: {enforced: true}}
    data_tests: &claim_tests
      - one_row_per: {arguments: {key: "study, engine, method, eps, depth"}}
      - finite
      - holds: {arguments: {rule: "len(features) = depth and support_in_order <= support and holds_in_order <= holds"}}
    columns: &claim_columns
      - &study {name: study, data_type: varchar, description: The study's name.}
      - &engine {name: engine, data_type: varchar, description: The model search.}
      - &method {name: method, data_type: varchar, description: How the explanations were computed.}
      - &eps {name: eps, data_type: double, description: The tolerance ε of the Rashomon set.}
      - {name: depth, data_type: integer, description: How many are said to lead.}
      - {name: features, data_type: "varchar[]", description: "Their names, by median rank."}
      - {name: support, data_type: double,
          description: "The share of distinct members that put just these on top, in the worst window."}
      - {name: support_in_order, data_type: double, description: The same for these in this very order.}
      - {name: gap_to_noise, data_type: double,
          description: "The narrowest lead over one behind the cut, over the lead that noise could give. NULL without rows."}
      - {name: holds, data_type: boolean, description: Whether these lead in some order.}
      - {name: holds_in_order, data_type: boolean, description: Whether they lead in this very order.}
      - {name: objection, data_type: varchar,
          description: "Why it does not hold: no_skill, insufficient_evidence, disagreement, noise, drift or unconfirmed."}
      - &set_id {name: set_id, data_type: varchar,
          description: "One key for study, engine, method and eps, the same in every build."}

  - name: group_claims
    description: top_claims for feature groups. One row per study, engine, method, eps, depth.
    config: {contract: {enforced: true}}
    data_tests: *claim_tests
    columns: *claim_columns

  - name: verdicts
    description: Can the chart be trusted? One row per study, engine, method, eps.
    config: {contract: {enforced: true}}
    data_tests: &verdict_tests
      - one_row_per: {arguments: {key: "study, engine, method, eps"}}
      - finite
      - holds: {arguments: {rule: "coalesce(reason, '') != '' and (advice is null) = (verdict = 'stable')"}}
    columns:
      - *study
      - *engine
      - *method
      - *eps
      - &verdict {name: verdict, data_type: varchar,
          description: "no_skill, insufficient_evidence, stable, partly_stable or unstable."}
      - &reason {name: reason, data_type: varchar, description: The verdict in plain words.}
      - &advice {name: advice, data_type: varchar, description: What to try. NULL when stable.}
      - &not_checked {name: not_checked, data_type: varchar, description: What an import could not show.}
      - {name: main_source, data_type: varchar,
          description: "The source whose pairs agree least, as in disagreement_sources. NULL if all agree."}
      - &skill {name: skill, data_type: double,
          description: "By what part the best models' test error is below the best naive forecast's, over
            all windows. Under the metric ic, by how much their IC is higher. NULL for imports."}
      - &skill_low {name: skill_low, data_type: double, description: The skill less its noise over blocks of time.}
      - &worst_window_skill {name: worst_window_skill, data_type: double, description: The least skill of a window.}
      - &n_windows {name: n_windows, data_type: bigint, description: The study's windows.}
      - &n_members {name: n_members, data_type: bigint,
          description: "Distinct members, seeds pooled, summed over windows."}
      - &n_sound {name: n_sound, data_type: bigint, description: Those of them with a sound explanation.}
      - &families {name: families, data_type: "varchar[]", description: The families of the sound ones.}
      - {name: advice_steps, data_type: "map(varchar, varchar)", description: The advice's sentences by their codes.}
      - {name: enough_eps, data_type: double,
          description: "The narrowest of the study's tolerances, from this one on, that has enough evidence."}
      - *set_id

  - name: group_verdicts
    description: >-
      verdicts for feature groups, where there are row-level values. One row per study, engine,
      method, eps.
    config: {contract: {enforced: true}}
    data_tests: *verdict_tests
    columns: [*study, *engine, *method, *eps, *verdict, *reason, *advice, *not_checked, *skill, *skill_low,
      *worst_window_skill, *n_windows, *n_members, *n_sound, *families, *set_id]
