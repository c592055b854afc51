-- differs: update
{% snapshot snap_filter %}
{{ config(unique_key='loan_id', strategy='timestamp', updated_at='updated_at') }}
select loan_id, state, updated_at from {{ source('desk', 'loans') }} where state = 'out'
{% endsnapshot %}
