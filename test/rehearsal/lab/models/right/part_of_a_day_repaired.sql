{{ config(materialized='incremental', unique_key='visit_day') }}
select cast(entered_at as date) as visit_day, sum(minutes) as minutes, max(entered_at) as last_entry
from {{ source('desk', 'visits') }}
{% if is_incremental() %} where entered_at >= {{ latest('visit_day') }} {% endif %}
group by 1
