{{ config(event_time='entered_at') }}
select visit_id, member_id, minutes, entered_at from {{ source('desk', 'visits') }}
