-- differs: new-rows
{{ config(materialized='incremental', unique_key='visit_number') }}
select
  row_number() over (order by entered_at) as visit_number,
  visit_id,
  entered_at
from {{ source('desk', 'visits') }}
{% if is_incremental() %} where entered_at > {{ latest('entered_at') }} {% endif %}
