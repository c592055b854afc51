{{ config(materialized='incremental', unique_key='loan_id', post_hook="delete from {{ this }} where state = 'back'") }}
select loan_id, state, updated_at from {{ source('desk', 'loans') }}
{% if is_incremental() %} where updated_at >= {{ latest('updated_at') }} {% endif %}
