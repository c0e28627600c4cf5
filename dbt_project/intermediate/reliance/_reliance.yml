models:
  - name: int_refit_credit
    description: One row per refit and variable.
  - name: int_refit_rises
    description: One row per study, engine, window and variable that was left out.
  - name: int_reliance_claims
    description: One row per set_id and variable, with its status.
