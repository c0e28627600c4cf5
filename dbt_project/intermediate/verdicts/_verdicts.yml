models:
  - name: int_skill
    description: One row per trained study and engine, with its skill and why that falls short, if it does.
  - name: int_outdated_studies
    description: One row per study of the first revision, with the leak that may have touched it.
  - name: int_evidence
    description: One row per set_id, with the first obstacle to judging any claim, if there is one.
  - name: int_verdicts
    description: One row per set_id and level, with the verdict.
  - name: int_window_gains
    description: One row per study, engine, window and rival, with the best models' gain on it in each block.
