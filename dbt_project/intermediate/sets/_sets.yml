models:
  - name: int_copies
    description: One row per model_id, with the fingerprint that it shares with its copies.
  - name: int_sets
    description: One row per set_id.
  - name: int_members
    description: One row per set_id and member, explained or not. Keep only is_distinct to pool seeds.
  - name: int_sound_members
    description: Those with a sound explanation, without copies within a fit.
  - name: int_set_sizes
    description: One row per set_id, seed and window_id, with counts of members.
  - name: int_set_totals
    description: One row per set_id that has a member, with those counts summed.
  - name: int_set_windows
    description: One row per set_id and window, with the count of its distinct members.
  - name: int_headlines
    description: One row per study, with the ε that is shown first.
  - name: int_reason_samples
    description: One row per member and sampled row of a set at its headline ε, whose reasons are counted.
  - name: int_headline_members
    description: The distinct, sound members of each set at its study's headline ε.
