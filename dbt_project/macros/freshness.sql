{#- Hooks that keep raw.meta.marts true, so that nobody reads half-built marts as current. Only the
    models named in raw.meta count: building or breaking a model of your own changes nothing. -#}

{% macro packaged_models() %}
    {% set names = run_query('select unnest(dbt_models) from raw.meta').columns[0].values() %}
    {% set ephemeral = graph.nodes.values()
        | selectattr('config.materialized', 'eq', 'ephemeral') | map(attribute='name') | list %}
    {% set ids = [] %}
    {% for name in names if name not in ephemeral %}
        {% do ids.append('model.' ~ project_name ~ '.' ~ name) %}
    {% endfor %}
    {{ return(ids) }}
{% endmacro %}

{% macro mark_marts_building() %}
    {% if execute and flags.WHICH not in ('test', 'seed', 'snapshot', 'generate', 'compile') %}
        {% if packaged_models() | select('in', selected_resources) | list %}
            update raw.meta set marts = 'building'
        {% endif %}
    {% endif %}
{% endmacro %}

{% macro mark_marts_fresh(results) %}
    {% if execute and flags.WHICH in ('run', 'build') %}
        {% set built = results
            | selectattr('status', 'eq', 'success') | map(attribute='node.unique_id') | list %}
        {% set failed_tags = results
            | selectattr('status', 'in', ['fail', 'error']) | map(attribute='node.tags') | sum(start=[]) %}
        {% set on_all_rows = not (invocation_args_dict.get('empty') or invocation_args_dict.get('sample')) %}
        {% if on_all_rows and 'guard' not in failed_tags and not packaged_models() | reject('in', built) | list %}
            update raw.meta set marts = 'fresh', project_digest = project_digest
        {% endif %}
    {% endif %}
{% endmacro %}
