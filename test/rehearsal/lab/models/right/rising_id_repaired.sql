{{ config(materialized='incremental', unique_key='member_id') }}
select member_id, town from {{ source('desk', 'members') }}
{% if is_incremental() %} except select member_id, town from {{ this }} {% endif %}
