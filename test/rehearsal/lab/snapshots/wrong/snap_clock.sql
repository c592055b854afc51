-- differs: rerun
{% snapshot snap_clock %}
{{ config(unique_key='member_id', strategy='check', check_cols='all') }}
select member_id, town, now() as checked_at from {{ source('desk', 'members') }}
{% endsnapshot %}
