-- differs: update
{% snapshot snap_creation %}
{{ config(unique_key='member_id', strategy='timestamp', updated_at='created_at') }}
select member_id, town, created_at, updated_at from {{ source('desk', 'members') }}
{% endsnapshot %}
