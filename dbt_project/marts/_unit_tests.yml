unit_tests:
  - name: a_model_on_the_boundary_is_a_member
    description: 3.6 <= 3.0 * 1.2 is false in doubles.
    model: int_models
    given:
      - input: source('raw', 'studies')
        rows: [{study: s, metric: mae}]
      - input: ref('stg_tolerances')
        format: sql
        rows: select 's' as study, unnest([0.05, 0.2])::double as eps
      - input: source('raw', 'models')
        rows:
          - {model_id: 0, study: s, model: best, val_mae: 3.0}
          - {model_id: 1, study: s, model: boundary, val_mae: 3.6}
          - {model_id: 2, study: s, model: beyond, val_mae: 3.600001}
          - {model_id: 3, study: s, model: failed}
    expect:
      rows:
        - {model: best, min_eps: 0.05}
        - {model: boundary, min_eps: 0.2}
        - {model: beyond, min_eps: null}
        - {model: failed, min_eps: null}

  - name: ties_share_a_rank_and_an_absent_feature_is_zero
    model: int_importances
    given:
      - input: source('raw', 'models')
        rows: [{model_id: 0, study: s}]
      - input: source('raw', 'explanations')
        rows: [{explanation_id: 0, model_id: 0, status: done}]
      - input: source('raw', 'features')
        rows: [{study: s, feature_id: 0}, {study: s, feature_id: 1}, {study: s, feature_id: 2}]
      - input: source('raw', 'importances')
        rows: [{explanation_id: 0, feature_id: 0, value: 2}, {explanation_id: 0, feature_id: 1, value: 2}]
      - input: ref('stg_levels')
        format: sql
        rows: select 's' as study, 'feature' as level, unnest([0, 1, 2]) as feature_id, 'x' as feature
      - input: ref('int_block_importances')
        rows: []
    expect:
      rows:
        - {feature_id: 0, value: 2, share: 0.5, rank: 1.5}
        - {feature_id: 1, value: 2, share: 0.5, rank: 1.5}
        - {feature_id: 2, value: 0, share: 0, rank: 3}

  - name: fits_weigh_the_same_and_a_set_of_one_has_no_agreement
    model: within_fit_stability
    given:
      - input: ref('int_set_totals')
        format: sql
        rows: >-
          select 's' as study, 'e' as engine, 'm' as method, unnest([0.0, 0.5])::double as eps,
          2 as n_fits, 2 as n_members, 2 as n_sound, 0 as n_unexplained, 1 as mean_set_size,
          1 as min_set_size, 1 as max_set_size
      - input: ref('int_member_pairs')
        format: sql
        rows: >-
          select 's' as study, 'e' as engine, 'm' as method, 0.5 as eps, 0 as window_id,
          'feature' as level, 'model' as differs_in, seed, spearman, 0 as kendall, 0 as jaccard
          from (values (0, 1), (0, 1), (0, 1), (1, 0)) as pairs (seed, spearman)
    expect:
      rows:
        - {eps: 0, mean_spearman: null, n_pairs: 0}
        - {eps: 0.5, mean_spearman: 0.5, n_pairs: 4}
