{{ verdicts_at('feature') }}
