models:
  - name: int_reliance_phrases
    description: The sentences and the fields of each claim that a variable is needed.
  - name: int_effect_phrases
    description: The sentences and the fields of each claim about a direction.
  - name: int_rank_phrases
    description: The sentence and the fields of each claim about the order.
  - name: int_tier_codes
    description: One row per set_id, level and leading tier, with the code of its sentence.
  - name: int_verdict_codes
    description: One row per set_id and level, with the codes of its reason and advice.
  - name: int_verdict_texts
    description: The same, with the sentences filled in.
  - name: int_claim_texts
    description: One row per claim of any kind, with its message.
  - name: int_names
    description: What sentences and charts call each feature, group and variable. One row per study, level, name.
  - name: int_named_ranks
    description: int_rank_claims with each feature's name in words.
  - name: int_tier_texts
    description: One row per set_id and level, with the sentences about its tiers.
