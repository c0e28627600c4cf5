models:
  - name: int_voters
    description: >-
      One row per pool (study, engine, method, eps), window and distinct member, with seeds pooled.
      explanation_id is NULL for a member without a sound explanation.
  - name: int_skill_blocks
    description: One row per study, window, block of time and engine or naive forecast, with its test loss.
  - name: int_skill
    description: One row per trained study and engine, with its skill and why that falls short, if it does.
  - name: int_advice
    description: One row per pool and level, with what to try next.
  - name: int_evidence
    description: One row per pool, with the first obstacle to judging any claim, if there is one.
  - name: int_claim_support
    description: One row per pool, level, window and place, with the share of members that agree on a cut there.
  - name: int_claim_noise
    description: One row per pool, level, window and feature, with the noise of explained and training rows.
  - name: int_claim_drift
    description: >-
      One row per study, engine, method, level, window and feature, with the share of importance that
      the best models' test errors would add to it.
  - name: int_claim_gaps
    description: One row per pool, level and place, with the narrowest lead across a cut there.
  - name: int_claims
    description: One row per pool, level and place, with its feature, its tier and whether the cut holds.
  - name: int_verdicts
    description: One row per pool and level, with the verdict.
  - name: int_tier_sentences
    description: One row per pool and level, with the leading tiers in words.
  - name: int_verdict_words
    description: One row per pool and level, with the verdict, its reason and advice.

unit_tests:
  - name: a_member_without_an_explanation_lends_no_support
    model: int_claim_support
    given:
      - input: ref('int_voters')
        format: csv
        rows: |
          pool_id,window_id,explanation_id,is_member
          1,0,1,true
          1,0,2,true
          1,0,3,true
          1,0,,true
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
        - {place: 1, feature: b, support: 0.5}
        - {place: 2, feature: a, support: 0}

  - name: a_tier_ends_where_every_window_agrees_beyond_the_noise
    model: int_claims
    given:
      - input: ref('int_evidence')
        rows: [{pool_id: 1, n_windows: 2}]
      - input: ref('int_claim_support')
        format: csv
        rows: |
          pool_id,level,window_id,place,support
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
          - {pool_id: 1, level: feature, place: 1, gap_to_noise: 3}
          - {pool_id: 1, level: feature, place: 2, gap_to_noise: 3}
          - {pool_id: 1, level: feature, place: 3, gap_to_noise: 0.9}
    expect:
      rows:
        - {place: 1, tier: 1, objection: disagreement}
        - {place: 2, tier: 1, objection: null}
        - {place: 3, tier: 2, objection: noise}
        - {place: 4, tier: 2, objection: untested}
