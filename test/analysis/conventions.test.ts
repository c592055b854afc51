import { expect, test } from 'vitest';
import { conventionsAt } from '../../server/src/analysis/conventions';
import { lint } from '../support/lint';
import { ROOT, workspaceOf } from '../support/workspace';

const conventionsIn = (config = '', path = 'a.sql') =>
  conventionsAt(workspaceOf({ 'refresh-lens.yml': config }), `${ROOT}/${path}`);

test.for([
  ['key', ['id', 'order_id', 'OrderID', 'ORDER_ID', 'Order Id', '_id', 'größe_id'], ['paid', 'monkey', 'idea']],
  ['load-time', ['_loaded_at', 'ETLTimestamp', '_fivetran_synced'], ['downloaded_at', 'payload', 'batch_id']],
  ['event', ['event_id', 'card_transaction_id'], ['email_hash', 'block_id', 'prevent_id']],
  ['metadata', ['_row', 'dbt_valid_from', 'source'], ['row', 'traffic_source']],
])('%s is guessed from whole words', ([convention, fitting, others]) => {
  const conventions = conventionsIn();
  for (const name of fitting) expect(conventions.evidenceFor(convention, name), name).toBe('guessed');
  for (const name of others) expect(conventions.evidenceFor(convention, name), name).toBeUndefined();
});

test('refresh-lens.yml declares names and exceptions, and leaves the rest to the guesses', () => {
  const conventions = conventionsIn("conventions:\n  key: ['*_nummer', '!tracking_*']");
  const names = ['KundenNummer', 'tracking_id', 'tracking_nummer', 'order_id'];
  expect(names.map((name) => conventions.evidenceFor('key', name))).toEqual([
    'declared',
    undefined,
    undefined,
    'guessed',
  ]);
  expect(names.filter((name) => conventions.withoutGuesses().suggests('key', name))).toEqual(['KundenNummer']);
});

test('an override applies to its files', () => {
  const config = 'overrides:\n  - {files: chain/, conventions: {event: parcel_code}}';
  expect(conventionsIn(config, 'chain/a.sql').evidenceFor('event', 'parcel_code')).toBe('declared');
  expect(conventionsIn(config).evidenceFor('event', 'parcel_code')).toBeUndefined();
});

test.for(['keys: id', "key: ['a*b']", "key: '*'", 'key: {a: b}'])('%s is reported', (entry) => {
  expect(lint({ 'refresh-lens.yml': `conventions:\n  ${entry}` })).toEqual([
    expect.stringMatching(/^invalid-setting .*:2:/),
  ]);
});
