models:
  - name: int_residual_blocks
    description: Sums of the best models' SHAP values and test errors, in each block of time.
  - name: int_error_memory
    description: How far the best models' validation errors persist. One row per study and engine.
  - name: int_scopes
    description: One row per scope_id, which is a set, a level, the features that are ranked and a segment.
  - name: int_rank_support
    description: One row per scope, window and position, with the share of members that agree on a cut there.
  - name: int_rank_noise
    description: One row per set_id, window, level, segment and feature, with the noise of its share.
  - name: int_rank_drift
    description: >-
      One row per study, engine, method, window, level, segment and feature, with the share of importance
      that the best models' test errors would add to it.
  - name: int_rank_gaps
    description: One row per scope and position, with the narrowest lead across a cut there.
  - name: int_rank_claims
    description: One row per scope and position, with its feature, its tier and whether the cut holds.
  - name: int_chart_claims
    description: Those of the importance chart, which ranks all features on all rows.

unit_tests:
  - name: a_member_without_an_explanation_lends_no_support
    model: int_rank_support
    given:
      - input: ref('int_scopes')
        rows: [{scope_id: 1, set_id: s, level: feature, segment_id: 0, feature_ids: "[0, 1]"}]
      - input: ref('int_set_windows')
        rows: [{set_id: s, window_id: 0, n_members: 4}]
      - input: ref('int_members')
        format: csv
        rows: |
          set_id,window_id,explanation_id,is_distinct,is_sound
          s,0,1,true,true
          s,0,2,true,true
          s,0,3,true,true
          s,0,,true,false
      - input: ref('int_segment_importances')
        format: csv
        rows: |
          explanation_id,level,segment_id,feature_id,feature,rank
          1,feature,0,0,a,2
          1,feature,0,1,b,1
          2,feature,0,0,a,2
          2,feature,0,1,b,1
          3,feature,0,0,a,1
          3,feature,0,1,b,2
    expect:
      rows:
        - {position: 1, feature: b, support: 0.5}
        - {position: 2, feature: a, support: 0.75}

  - name: a_tier_ends_where_every_window_agrees_beyond_the_noise
    model: int_rank_claims
    given:
      - input: ref('int_scopes')
        rows: [{scope_id: 1, set_id: s}]
      - input: ref('int_evidence')
        rows: [{set_id: s, n_windows: 2}]
      - input: ref('int_rank_support')
        format: csv
        rows: |
          scope_id,window_id,position,support
          1,0,1,1
          1,1,1,0.75
          1,0,2,0.8
          1,1,2,1
          1,0,3,1
          1,1,3,1
          1,0,4,1
          1,1,4,1
      - input: ref('int_rank_gaps')
        rows:
          - {scope_id: 1, position: 1, margin_to_noise: 3}
          - {scope_id: 1, position: 2, margin_to_noise: 3}
          - {scope_id: 1, position: 3, margin_to_noise: 0.9}
    expect:
      rows:
        - {position: 1, tier: 1, objection: disagreement}
        - {position: 2, tier: 1, objection: null}
        - {position: 3, tier: null, objection: noise}
        - {position: 4, tier: null, objection: untested}

  - name: errors_that_persist_count_as_fewer_rows
    model: int_error_memory
    given:
      - input: ref('int_models')
        rows: [{study: s, engine: e, window_id: 0, model_id: 1, score_rank: 1}]
      - input: ref('stg_studies')
        rows: [{study: s, splitting: rolling_origin, label_span: 1}]
      - input: ref('stg_predictions')
        format: sql
        rows: select 1 as model_id, 'val' as period, unnest(range(9)) as row_id, 0 as prediction
      # Of the eight pairs of neighbours six have the same sign, so their correlation is 0.5.
      - input: ref('stg_rows')
        format: sql
        rows: >-
          select 's' as study, 0 as window_id, 'val' as period, unnest(range(9)) as row_id,
          unnest(range(9)) as step,
          'a' as series, unnest([1, 1, 1, -1, -1, -1, -1, 1, 1]) as actual
    expect:
      rows:
        - {error_memory: 0.5, rows_as_one: 3}
