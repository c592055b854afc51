version: 2
sources:
  - name: desk
    tables:
      - name: loans
        config:
          loaded_at_field: synced_at
          meta:
            refresh_lens: { updates: [state, renewed_at], deletes: false, duplicates: false, late: 0 hours }
        columns:
          - { name: loan_id, data_type: integer, data_tests: [unique, not_null] }
          - { name: member_id, data_type: integer }
          - { name: state, data_type: text }
          - { name: fee, data_type: integer }
          - { name: lent_on, data_type: date }
          - { name: created_at, data_type: timestamp }
          - { name: updated_at, data_type: timestamp }
          - { name: renewed_at, data_type: timestamp }
          - { name: synced_at, data_type: timestamp }
      - name: members
        config:
          loaded_at_field: synced_at
          meta:
            refresh_lens: { updates: [town], deletes: false, duplicates: false, late: 0 hours }
        columns:
          - { name: member_id, data_type: integer, data_tests: [unique, not_null] }
          - { name: town, data_type: text }
          - { name: created_at, data_type: timestamp }
          - { name: updated_at, data_type: timestamp }
          - { name: synced_at, data_type: timestamp }
      - name: fines
        config:
          loaded_at_field: synced_at
          meta:
            refresh_lens: { updates: false, deletes: false, duplicates: false, late: 0 hours }
        columns:
          - { name: fine_id, data_type: integer, data_tests: [unique, not_null] }
          - { name: loan_id, data_type: integer }
          - { name: cents, data_type: integer }
          - { name: charged_at, data_type: timestamp }
          - { name: synced_at, data_type: timestamp }
      - name: returns
        config:
          loaded_at_field: synced_at
          meta:
            refresh_lens: { updates: false, deletes: false, duplicates: false, late: 0 hours }
        columns:
          - { name: loan_id, data_type: integer, data_tests: [unique, not_null] }
          - { name: returned_at, data_type: timestamp }
          - { name: synced_at, data_type: timestamp }
      - name: scans
        config:
          loaded_at_field: synced_at
          event_time: scanned_at
          meta:
            refresh_lens: { updates: false, deletes: false, duplicates: false, late: 50 hours }
        columns:
          - { name: scan_id, data_type: integer, data_tests: [unique, not_null] }
          - { name: shelf, data_type: text }
          - { name: scanned_at, data_type: timestamp }
          - { name: synced_at, data_type: timestamp }
      - name: visits
        config:
          event_time: entered_at
          meta:
            refresh_lens: { updates: false, deletes: false, duplicates: false, late: 0 hours }
        columns:
          - { name: visit_id, data_type: integer, data_tests: [unique, not_null] }
          - { name: member_id, data_type: integer }
          - { name: minutes, data_type: integer }
          - { name: entered_at, data_type: timestamp }
      - name: van_visits
        config:
          meta:
            refresh_lens: { updates: false, deletes: false, duplicates: false, late: 0 hours }
        columns:
          - { name: visit_id, data_type: integer, data_tests: [unique, not_null] }
          - { name: member_id, data_type: integer }
          - { name: minutes, data_type: integer }
          - { name: entered_at, data_type: timestamp }
      - name: notices
        config:
          loaded_at_field: synced_at
          meta:
            refresh_lens: { updates: false, deletes: false, duplicates: true, late: 0 hours }
        columns:
          - { name: notice_id, data_type: integer }
          - { name: body, data_type: text }
          - { name: synced_at, data_type: timestamp }
      - name: card_log
        config:
          loaded_at_field: synced_at
          meta:
            refresh_lens: { updates: false, deletes: false, duplicates: false, late: 0 hours }
        columns:
          - { name: card_id, data_type: integer }
          - { name: action, data_type: text }
          - { name: tier, data_type: text }
          - { name: position, data_type: integer, data_tests: [unique, not_null] }
          - { name: logged_at, data_type: timestamp }
          - { name: synced_at, data_type: timestamp }
      - name: books
        config:
          meta:
            refresh_lens: { updates: false, deletes: true, duplicates: false, late: 0 hours }
        columns:
          - { name: book_id, data_type: integer, data_tests: [unique, not_null] }
          - { name: pages, data_type: integer }
          - { name: updated_at, data_type: timestamp }
