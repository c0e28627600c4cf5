{# One row, whose column `sentences` maps each code to its template. #}
{% macro sentences() -%}
    select map(list(code), list(sentence)) as sentences from {{ ref('sentences') }}
{%- endmacro %}


{# The template of a code, with each {name} taken from the map `fields`. Users' text is not searched. #}
{% macro say(code, fields='fields') -%}
    array_to_string(
        list_transform(
            regexp_extract_all(sentences[{{ code }}], '[{][a-z_]+[}]|[^{]+'),
            lambda piece: if(piece[1] = '{', {{ fields }}[piece[2:-2]], piece)
        ),
        ''
    )
{%- endmacro %}


{# The sentences of a list of codes, of which any may be NULL. NULL if all are. #}
{% macro say_all(codes, fields='fields') -%}
    list_aggregate(list_transform({{ codes }}, lambda code: {{ say('code', fields) }}), 'string_agg', ' ')
{%- endmacro %}


{# A list as "a, b and c". #}
{% macro in_words(names) -%}
    concat_ws(
        ' ' || sentences['and'] || ' ', nullif(array_to_string({{ names }}[:-2], ', '), ''), {{ names }}[-1]
    )
{%- endmacro %}


{# Rounded down, so that 79.6% does not read as enough. #}
{% macro percent(share) -%}
    printf('%.0f%%', floor(100 * {{ share }} + 1e-9))
{%- endmacro %}


{# Three digits, or a whole number with thousands marks. #}
{% macro figure(value) -%}
    if(abs({{ value }}) >= 100, format('{:,.0f}', {{ value }}), printf('%.3g', {{ value }}))
{%- endmacro %}


{# A change in percent, with its sign. Adding 0 turns -0.0 into 0.0. #}
{% macro change(share) -%}
    printf('%+.1f%%', round(100 * {{ share }}, 1) + 0)
{%- endmacro %}


{# A relation of `study`, `column` and `column`_described, to join on the first two. #}
{% macro described(level, column) -%}
    (
        select study, name as {{ column }}, described as {{ column }}_described
        from {{ ref('int_names') }}
        where level = '{{ level }}'
    )
{%- endmacro %}
