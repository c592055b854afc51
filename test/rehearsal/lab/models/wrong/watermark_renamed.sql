-- differs: new-rows
{{ config(materialized='incremental', unique_key='visit_id') }}
select visit_id, entered_at as arrival from {{ source('desk', 'visits') }}
{% if is_incremental() %} where entered_at >= {{ latest('entered_at') }} {% endif %}
