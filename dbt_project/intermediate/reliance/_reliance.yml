models:
  - name: int_refit_credit
    description: One row per refit and variable.
  - name: int_refit_rises
    description: One row per study, engine, window and variable that was left out.
  - name: int_reliance_claims
    description: One row per set_id and variable, with its status.
  - name: int_reliance_margins
    description: One row per set_id, window and variable that was left out, with the rise beyond ε.
  - name: int_refit_heirs
    description: One row per study, engine and variable, with its importance and who takes its credit.
