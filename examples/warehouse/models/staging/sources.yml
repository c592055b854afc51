sources:
  - name: shop
    schema: raw
    description: The web shop's database, copied in every hour.
    tables:
      - name: customers
        description: One row for each account.
        columns:
          - name: id
            data_tests: [unique, not_null]
      - name: orders
        description: One row for each order. A row is rewritten when its status changes.
        config:
          meta:
            refresh_lens: { updates: [status] }
      - name: books
        description: The catalogue, with today's prices. A book may be moved to another genre.
        config:
          meta:
            refresh_lens: { updates: [genre_code, price, title] }
