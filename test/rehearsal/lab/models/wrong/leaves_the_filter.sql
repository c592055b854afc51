-- differs: update
{{ config(materialized='incremental', unique_key='loan_id') }}
select loan_id, state, updated_at from {{ source('desk', 'loans') }}
where state is distinct from 'back'
{% if is_incremental() %} and updated_at >= {{ latest('updated_at') }} {% endif %}
