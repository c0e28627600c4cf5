name: rashomon
profile: rashomon

model-paths: [staging, intermediate, marts]
macro-paths: [macros]
seed-paths: [seeds]
test-paths: [tests]

flags:
  send_anonymous_usage_stats: false

on-run-start: "{{ mark_marts_building() }}"
on-run-end: "{{ mark_marts_fresh(results) }}"

# Every var is a threshold, and marts.thresholds lists those in force. Describe each in
# marts/setup/thresholds.sql.
vars:
  headline_eps: 0.05
  headline_eps_of_classes: 0.02
  additivity_tolerance: 0.0001
  importance_ratio_limit: 10
  top_fraction: 0.3
  time_blocks: 10
  strong_correlation: 0.8
  correlation_rows: 1000
  dependence_bins: 20
  dependence_values: 100
  twin_rows: 500
  twins_kept: 5
  min_support: 0.8
  min_members: 3
  window_gap_errors: 1
  gap_errors: 2.5
  drift_errors: 2.5
  change_errors: 3.5
  confirm_errors: 2
  effect_zones: 5
  effect_levels: 12
  max_reversal: 0.1
  borrowed_share: 0.5
  unused_share: 0.01
  min_interaction: 0.25
  min_shift: 0.03
  shift_memory: 12
  assumed_rows: 200
  judged_windows: 3
  verdict_depth: 3
  reason_depth: 4
  reason_rows: 100
  min_weight: 0.05
  max_claim_depth: 50
  min_skill: 0.02
  min_ic_gain: 0.01
  skill_errors: 2

models:
  rashomon:
    +materialized: replaced_table

seeds:
  rashomon:
    +schema: staging
