{% snapshot snap_clock_repaired %}
{{ config(unique_key='member_id', strategy='check', check_cols=['town']) }}
select member_id, town, now() as checked_at from {{ source('desk', 'members') }}
{% endsnapshot %}
