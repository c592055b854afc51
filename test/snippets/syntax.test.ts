// node-sql-parser reads no MERGE and little DDL, so it vets the snippets without them. test/dbt/ has the others.
import { Parser } from 'node-sql-parser';
import { expect, test } from 'vitest';
import { accept, snippetsFor } from './typing';

const STAGES = 'stage link-stage';
const VAULT = `${STAGES} hub link satellite new-satellite multi-source-hub`;
const DELETING = 'truncate-reload anti-join batch-insert delete-insert microbatch hard-delete change-log';

test.each([
  ['redshift', 'Redshift', `${DELETING} watermark active-flag ${STAGES}`],
  ['snowflake', 'Snowflake', `watermark anti-join versions-view tombstone active-flag ${VAULT}`],
  ['bigquery', 'BigQuery', `watermark anti-join versions-view ${VAULT}`],
  ['trino', 'Trino', `${DELETING} active-flag ${STAGES}`],
  ['athena', 'Athena', `${DELETING} watermark`],
  ['hive', 'Hive', `${DELETING} watermark overwrite partition-overwrite keep-by-overwrite`],
  ['sqlserver', 'TransactSQL', `watermark anti-join hard-delete active-flag ${STAGES}`],
  ['mysql', 'MySQL', `${DELETING} watermark swap upsert soft-delete keep-by-rename partition-drop ${VAULT}`],
])('the snippets for %s parse', (dialect, database, names) => {
  for (const name of names.split(' ')) {
    expect(() => new Parser().astify(accept(snippetsFor(dialect).get(name)!), { database }), name).not.toThrow();
  }
});
