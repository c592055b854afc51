-- differs: time-passes
{{ config(materialized='incremental', unique_key='visit_id') }}
select visit_id, entered_at, current_date - cast(entered_at as date) as days_ago from {{ source('desk', 'visits') }}
{% if is_incremental() %} where entered_at >= {{ latest('entered_at') }} {% endif %}
