{{ config(materialized='incremental', unique_key='notice_id') }}
select notice_id, body, synced_at from {{ source('desk', 'notices') }}
{% if is_incremental() %} where synced_at > {{ latest('synced_at') }} {% endif %}
qualify row_number() over (partition by notice_id order by synced_at desc) = 1
