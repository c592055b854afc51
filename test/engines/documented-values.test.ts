// For engines that cannot be run here: examples in their documentation, and the values that it gives for them.
import { describe, expect, test } from 'vitest';
import { plainValue, translatorOf } from './translator';

/** In place of a value, where a rehearsal has no exact translation and must say so. */
const STAND_IN = 'a stand-in';

const LAST_TICK = "'2005-12-31 23:59:59.9999999', '2006-01-01 00:00:00.0000000'";

const PAGES: [dialect: string, page: string, examples: Record<string, string | number>][] = [
  [
    'snowflake',
    'https://docs.snowflake.com/sql-reference/functions/add_months',
    {
      "ADD_MONTHS('2016-05-15'::timestamp_ntz, 2)": '2016-07-15',
      "ADD_MONTHS('2016-02-29'::date, 1)": '2016-03-31',
      "ADD_MONTHS('2016-05-31'::date, -1)": '2016-04-30',
    },
  ],
  [
    'snowflake',
    'https://docs.snowflake.com/sql-reference/functions/convert_timezone',
    {
      "CONVERT_TIMEZONE('America/Los_Angeles', 'America/New_York', '2024-01-01 14:00:00'::TIMESTAMP_NTZ)":
        '2024-01-01 17:00:00',
      "CONVERT_TIMEZONE('Europe/Warsaw', 'UTC', '2024-01-01 00:00:00'::TIMESTAMP_NTZ)": '2023-12-31 23:00:00',
    },
  ],
  [
    'bigquery',
    'https://github.com/google/zetasql/blob/master/docs/date_functions.md',
    {
      "DATE_ADD(DATE '2008-12-25', INTERVAL 5 DAY)": '2008-12-30',
      "DATE_SUB(DATE '2008-12-25', INTERVAL 5 DAY)": '2008-12-20',
      "DATE_DIFF(DATE '2010-07-07', DATE '2008-12-25', DAY)": 559,
      "DATE_DIFF(DATE '2017-10-15', DATE '2017-10-14', WEEK)": 1,
      "DATE_DIFF('2017-12-30', '2014-12-30', YEAR)": 3,
      "DATE_DIFF('2017-12-30', '2014-12-30', ISOYEAR)": STAND_IN,
      "DATE_DIFF('2017-12-18', '2017-12-17', WEEK)": 0,
      "DATE_DIFF('2017-12-18', '2017-12-17', WEEK(MONDAY))": 1,
      "DATE_DIFF('2017-12-18', '2017-12-17', ISOWEEK)": 1,
      "DATE_TRUNC(DATE '2008-12-25', MONTH)": '2008-12-01',
      "DATE_TRUNC(DATE('2017-11-05'), WEEK(MONDAY))": '2017-10-30',
      "DATE_TRUNC('2015-06-15', ISOYEAR)": STAND_IN,
      "EXTRACT(DAY FROM DATE '2013-12-25')": 25,
      "EXTRACT(ISOYEAR FROM DATE '2016-01-01')": 2015,
      "EXTRACT(ISOWEEK FROM DATE '2016-01-01')": 53,
      "EXTRACT(WEEK FROM DATE '2016-01-01')": STAND_IN,
    },
  ],
  [
    'trino',
    'https://github.com/trinodb/trino/blob/master/docs/src/main/sphinx/functions/datetime.md',
    {
      "date '2012-08-08' + interval '2' day": '2012-08-10',
      "timestamp '2012-08-08 01:00' + interval '29' hour": '2012-08-09 06:00:00',
      "timestamp '2012-10-31 01:00' + interval '1' month": '2012-11-30 01:00:00',
      "timestamp '2012-10-31 01:00' - interval '1' month": '2012-09-30 01:00:00',
      "timestamp '2012-10-31 01:00 UTC' AT TIME ZONE 'America/Los_Angeles'": STAND_IN,
      "date_trunc('week', timestamp '2001-08-22 03:04:05.321')": '2001-08-20',
      "date_trunc('quarter', timestamp '2001-08-22 03:04:05.321')": '2001-07-01',
      "date_add('second', 86, TIMESTAMP '2020-03-01 00:00:00')": '2020-03-01 00:01:26',
      "date_add('day', -1, TIMESTAMP '2020-03-01 00:00:00 UTC')": '2020-02-29',
      "date_diff('hour', TIMESTAMP '2020-03-01 00:00:00 UTC', TIMESTAMP '2020-03-02 00:00:00 UTC')": 24,
      "date_diff('day', DATE '2020-03-01', DATE '2020-03-02')": 1,
      "date_diff('millisecond', TIMESTAMP '2020-06-01 12:30:45.000000000', TIMESTAMP '2020-06-02 12:30:45.123456789')": 86400123,
    },
  ],
  [
    'databricks',
    'https://docs.databricks.com/sql/language-manual/functions/datediff3.html',
    {
      "datediff(MONTH, TIMESTAMP'2021-02-28 12:00:00', TIMESTAMP'2021-03-28 11:59:59')": 0,
      "datediff(MONTH, TIMESTAMP'2021-02-28 12:00:00', TIMESTAMP'2021-03-28 12:00:00')": 1,
      "datediff(YEAR, DATE'2021-01-01', DATE'1900-03-28')": -120,
    },
  ],
  [
    'databricks',
    'https://docs.azure.cn/en-us/databricks/sql/language-manual/functions/plussign',
    {
      "DATE'2021-03-20' + INTERVAL '2' MONTH": '2021-05-20',
      "DATE'2021-03-31' + INTERVAL '1' MONTH": '2021-04-30',
      "TIMESTAMP'2021-03-20 12:15:29' + INTERVAL '3' SECOND": '2021-03-20 12:15:32',
    },
  ],
  [
    'redshift',
    'https://docs.amazonaws.cn/en_us/redshift/latest/dg/r_DATEDIFF_function.md',
    {
      "datediff(week, '2009-01-01', '2009-12-31')": 52,
      "datediff(hour, '2023-01-01', '2023-01-03 05:04:03')": 53,
      "datediff(year, '2008-12-31', '2009-01-01')": 1,
      "datediff(hour, '2009-01-01 08:30:00', '2009-01-01 10:00:00')": 2,
    },
  ],
  [
    'sqlserver',
    'https://github.com/MicrosoftDocs/sql-docs/blob/live/docs/t-sql/functions/datediff-transact-sql.md',
    {
      "DATEDIFF(day, '2036-03-01', '2036-02-28')": -2,
      ...Object.fromEntries(
        ['year', 'quarter', 'month', 'day', 'week', 'hour', 'minute', 'second'].map((unit) => [
          `DATEDIFF(${unit}, ${LAST_TICK})`,
          1,
        ]),
      ),
    },
  ],
  [
    'sqlserver',
    'https://github.com/MicrosoftDocs/sql-docs/blob/live/docs/t-sql/functions/concat-transact-sql.md',
    {
      "CONCAT('Happy ', 'Birthday ', 11, '/', '25')": 'Happy Birthday 11/25',
      "CONCAT('Name', NULL, 'Lastname')": 'NameLastname',
    },
  ],
  [
    'sqlserver',
    'https://github.com/MicrosoftDocs/sql-docs/blob/live/docs/t-sql/functions/cast-and-convert-transact-sql.md',
    {
      'CAST(10.6496 AS INT)': 10,
      'CAST(-10.6496 AS INT)': -10,
      'CAST(10.6496 AS NUMERIC)': 11,
      'CAST(-10.6496 AS NUMERIC)': -11,
    },
  ],
  [
    'mysql',
    'https://dev.mysql.com/doc/refman/8.0/en/date-and-time-functions.html',
    {
      "DATE_SUB('1998-01-02', INTERVAL 31 DAY)": '1997-12-02',
      "DATEDIFF('2007-12-31 23:59:59', '2007-12-30')": 1,
      "DATEDIFF('2010-11-30 23:59:59', '2010-12-31')": -31,
      "EXTRACT(YEAR FROM '2019-07-02')": 2019,
      "EXTRACT(YEAR_MONTH FROM '2019-07-02 01:02:03')": STAND_IN,
      "EXTRACT(MICROSECOND FROM '2003-01-02 10:30:00.000123')": STAND_IN,
      "TIMESTAMP('2003-12-31 12:00:00', '12:00:00')": STAND_IN,
      "TIMESTAMPADD(WEEK, 1, '2003-01-02')": '2003-01-09',
      "TIMESTAMPDIFF(MONTH, '2003-02-01', '2003-05-01')": 3,
      "TIMESTAMPDIFF(YEAR, '2002-05-01', '2001-01-01')": -1,
      "TIMESTAMPDIFF(MINUTE, '2003-02-01', '2003-05-01 12:05:55')": 128885,
    },
  ],
  [
    'oracle',
    'https://docs.oracle.com/cd/B10500_01/server.920/a96540/functions155a.htm',
    {
      "TRUNC(TO_DATE('27-OCT-92', 'DD-MON-YY'), 'YEAR')": '1992-01-01',
      // Its table of format models makes this the first day of the session's week.
      "TRUNC(TO_DATE('27-OCT-92', 'DD-MON-YY'), 'DAY')": STAND_IN,
    },
  ],
  [
    'oracle',
    'https://docs.oracle.com/en/database/oracle/oracle-database/26/sqlrf/dateadd.html',
    {
      // The page shows the result at +01:00, and a rehearsal holds it in UTC.
      "DATEADD(MONTH, -1, TIMESTAMP '2023-04-30 11:24:54 +01:00')": '2023-03-30 10:24:54',
    },
  ],
];

describe.each(PAGES)('%s: %s', (dialect, _, examples) => {
  test('each example has the documented value', async () => {
    const translate = await translatorOf(dialect);
    const values = {};
    for (const expression of Object.keys(examples)) {
      const { standIns, rows } = await translate(`select ${expression}`);
      values[expression] = standIns.length > 0 ? STAND_IN : plainValue(rows[0][0]);
    }
    expect(values).toEqual(Object.fromEntries(Object.entries(examples).map(([sql, value]) => [sql, String(value)])));
  });
});
