{{ claims_at('group') }}
