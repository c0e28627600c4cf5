models:
  - name: int_claim_support
    description: One row per set_id, level, window and position, with the share of members that agree on a cut there.
  - name: int_claim_noise
    description: One row per set_id, level, window and feature, with the noise of explained and training rows.
  - name: int_claim_drift
    description: >-
      One row per study, engine, method, level, window and feature, with the share of importance that
      the best models' test errors would add to it.
  - name: int_claim_gaps
    description: One row per set_id, level and position, with the narrowest lead across a cut there.
  - name: int_claims
    description: One row per set_id, level and position, with its feature, its tier and whether the cut holds.

unit_tests:
  - name: a_member_without_an_explanation_lends_no_support
    model: int_claim_support
    given:
      - input: ref('int_members')
        format: csv
        rows: |
          set_id,window_id,explanation_id,is_distinct,is_sound
          1,0,1,true,true
          1,0,2,true,true
          1,0,3,true,true
          1,0,,true,false
      - input: ref('int_importances')
        format: csv
        rows: |
          explanation_id,level,feature_id,feature,rank
          1,feature,0,a,2
          1,feature,1,b,1
          2,feature,0,a,2
          2,feature,1,b,1
          3,feature,0,a,1
          3,feature,1,b,2
    expect:
      rows:
        - {position: 1, feature: b, support: 0.5}
        - {position: 2, feature: a, support: 0}

  - name: a_tier_ends_where_every_window_agrees_beyond_the_noise
    model: int_claims
    given:
      - input: ref('int_evidence')
        rows: [{set_id: '1', n_windows: 2}]
      - input: ref('int_claim_support')
        format: csv
        rows: |
          set_id,level,window_id,position,support
          1,feature,0,1,1
          1,feature,1,1,0.75
          1,feature,0,2,0.8
          1,feature,1,2,1
          1,feature,0,3,1
          1,feature,1,3,1
          1,feature,0,4,0
          1,feature,1,4,0
      - input: ref('int_claim_gaps')
        rows:
          - {set_id: '1', level: feature, position: 1, gap_to_noise: 3}
          - {set_id: '1', level: feature, position: 2, gap_to_noise: 3}
          - {set_id: '1', level: feature, position: 3, gap_to_noise: 0.9}
    expect:
      rows:
        - {position: 1, tier: 1, objection: disagreement}
        - {position: 2, tier: 1, objection: null}
        - {position: 3, tier: null, objection: noise}
        - {position: 4, tier: null, objection: untested}
