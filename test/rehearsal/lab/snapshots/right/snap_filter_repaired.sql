{% snapshot snap_filter_repaired %}
{{ config(unique_key='loan_id', strategy='timestamp', updated_at='updated_at', hard_deletes='invalidate') }}
select loan_id, state, updated_at from {{ source('desk', 'loans') }} where state = 'out'
{% endsnapshot %}
