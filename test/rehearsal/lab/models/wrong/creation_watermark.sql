-- differs: update
{{ config(materialized='incremental', unique_key='loan_id') }}
select loan_id, state, created_at, updated_at from {{ source('desk', 'loans') }}
{% if is_incremental() %} where created_at >= {{ latest('created_at') }} {% endif %}
