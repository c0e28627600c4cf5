{# A model goes to the schema that its folder names, without dbt's prefix (main_marts). #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {%- set folder = node.original_file_path.replace('\\', '/').split('/')[0] -%}
    {{ custom_schema_name or (folder if node.resource_type == 'model' else target.schema) }}
{%- endmacro %}
