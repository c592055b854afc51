{{ config(materialized='incremental', unique_key='card_id', post_hook="delete from {{ this }} where action = 'remove'") }}
with newest as (
  select * from {{ source('desk', 'card_log') }}
  {% if is_incremental() %} where position > {{ latest('position', 0) }} {% endif %}
  qualify row_number() over (partition by card_id order by position desc) = 1
)
select card_id, action, tier, position from newest
