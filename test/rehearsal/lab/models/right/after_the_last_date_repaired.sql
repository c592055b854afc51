{{ config(materialized='incremental', unique_key='visit_id') }}
with dated as (select visit_id, cast(entered_at as date) as visit_day from {{ source('desk', 'visits') }})
select * from dated
{% if is_incremental() %} where visit_day >= {{ latest('visit_day') }} {% endif %}
