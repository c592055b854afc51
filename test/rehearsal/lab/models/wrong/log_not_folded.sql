-- differs: new-rows
{{ config(materialized='incremental', unique_key='card_id') }}
select card_id, tier, position from {{ source('desk', 'card_log') }}
{% if is_incremental() %} where position > {{ latest('position', 0) }} {% endif %}
