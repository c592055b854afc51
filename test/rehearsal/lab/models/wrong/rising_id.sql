-- differs: update
{{ config(materialized='incremental', unique_key='member_id') }}
select member_id, town from {{ source('desk', 'members') }}
{% if is_incremental() %} where member_id > {{ latest('member_id', 0) }} {% endif %}
