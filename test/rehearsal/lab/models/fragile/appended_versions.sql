-- differs: update
{{ config(materialized='incremental') }}
select member_id, town, updated_at from {{ source('desk', 'members') }}
{% if is_incremental() %} where updated_at > {{ latest('updated_at') }} {% endif %}
