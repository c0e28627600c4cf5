unit_tests:
  - name: a_model_on_the_boundary_is_a_member
    description: 3.6 <= 3.0 * 1.2 is false in doubles.
    model: int_models
    given:
      - input: ref('stg_studies')
        rows: [{study: s, metric: mae}]
      - input: ref('stg_metrics')
        rows: [{metric: mae, is_gain: false}]
      - input: ref('stg_tolerances')
        rows: [{study: s, eps: 0.05}, {study: s, eps: 0.2}]
      - input: ref('int_splits')
        rows: []
      - input: ref('stg_models')
        rows:
          - {model_id: 0, study: s, model: best}
          - {model_id: 1, study: s, model: boundary}
          - {model_id: 2, study: s, model: beyond}
          - {model_id: 3, study: s, model: failed}
      - input: ref('int_scores')
        rows:
          - {model_id: 0, period: val, metric: mae, score: 3.0}
          - {model_id: 1, period: val, metric: mae, score: 3.6}
          - {model_id: 2, period: val, metric: mae, score: 3.600001}
    expect:
      rows:
        - {model: best, min_eps: 0.05}
        - {model: boundary, min_eps: 0.2}
        - {model: beyond, min_eps: null}
        - {model: failed, min_eps: null}

  - name: ties_share_a_rank_and_an_absent_feature_is_zero
    model: int_segment_importances
    given:
      - input: ref('stg_models')
        rows: [{model_id: 0, study: s}]
      - input: ref('stg_explanations')
        rows: [{explanation_id: 0, model_id: 0, status: done}]
      - input: ref('stg_features')
        rows: [{study: s, feature_id: 0}, {study: s, feature_id: 1}, {study: s, feature_id: 2}]
      - input: ref('stg_importances')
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
