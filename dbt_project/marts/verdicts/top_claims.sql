{{ claims_at('feature') }}
