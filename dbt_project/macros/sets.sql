{# Of copies within the scope, one speaks for all: if possible, one with a sound explanation. #}
{% macro speaks_for_its_copies(scope) -%}
    row_number() over (
        partition by {{ scope }}, fingerprint
        order by is_sound desc, total_importance is null, seed, score_rank
    ) = 1
{%- endmacro %}


{# A feature carries weight if it reaches a part of the largest share among the same rows of `scope`. #}
{% macro carries_weight(share, scope) -%}
    {{ share }} > 0 and {{ share }} >= {{ var('min_weight') }} * max({{ share }}) over (partition by {{ scope }})
{%- endmacro %}
