{% snapshot snap_creation_repaired %}
{{ config(unique_key='member_id', strategy='timestamp', updated_at='updated_at') }}
select member_id, town, created_at, updated_at from {{ source('desk', 'members') }}
{% endsnapshot %}
