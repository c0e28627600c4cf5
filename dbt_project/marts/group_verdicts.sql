{{ verdicts_at('group') }}
