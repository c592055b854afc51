import type { Example } from '../rule';

/** A model `report` beside two parents whose columns are all known. */
export const reportExample = (sql: string): Example => ({
  files: {
    'models/orders.sql': 'select 1 as id, 7 as customer_id, 30 as net_amount',
    'models/customers.sql': "select 7 as id, 'north' as region",
    'models/report.sql': sql,
  },
});
