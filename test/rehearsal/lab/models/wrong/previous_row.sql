-- differs: new-rows
{{ config(materialized='incremental', unique_key='visit_id') }}
with paired as (
  select visit_id, entered_at, lag(entered_at) over (partition by member_id order by entered_at) as previous_entry
  from {{ source('desk', 'visits') }}
  {% if is_incremental() %} where entered_at >= {{ latest('entered_at') }} {% endif %}
)
select * from paired
