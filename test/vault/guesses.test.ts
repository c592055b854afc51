// Names may make a finding a note. They never silence one, and never make it a warning.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findingsIn } from '../support/lint';
import { workspaceOf } from '../support/workspace';
import { byHand } from './vaults';

const SATELLITE = 'models/sat_customer.sql';
const STAGE = 'models/stg_customer.sql';

const severities = (files, rule, edit?) =>
  findingsIn(workspaceOf(files, { edit }), rule).map(({ severity }) => severity);

function storing(column) {
  const files = byHand({ columns: `*, passport as ${column}`, payload: ['city', column] });
  return { ...files, [STAGE]: files[STAGE].replace('  city,', `  city, ${column},`) };
}

test('an unhashed column that is named like metadata is a note, until something shows that it is', () => {
  const RULE = 'payload-not-in-hashdiff';
  const files = storing('source');
  const edited = (path, from, to) => ({ ...files, [path]: files[path].replace(from, to) });
  expect(severities(storing('zip'), RULE)).toEqual(['warning']);
  expect(severities(files, RULE)).toEqual(['info']);
  expect(severities({ ...files, 'refresh-lens.yml': 'conventions: {record-source: [source]}' }, RULE)).toEqual([]);
  expect(severities(edited('models/hub_customer.sql', 'load_ts', 'load_ts, source'), RULE)).toEqual([]);
  expect(severities(edited(SATELLITE, 'load_ts desc', 'source desc'), RULE)).toEqual([]);
});

test('a hashed column that is only named like a load date is a note', () => {
  const hashing = (name) => byHand({ columns: `*, born as ${name}`, hashed: ['city', name] });
  expect(severities(hashing('load_date'), 'hashdiff-extra-column')).toEqual(['info']);
  expect(severities(hashing('max_load'), 'hashdiff-extra-column')).toEqual([]);
});

test('a model that only its name makes a satellite gets notes', () => {
  const [config, ...lines] = byHand()[SATELLITE].split('\n');
  const unguarded = lines.slice(0, 2).join('\n');
  expect(severities({ ...byHand(), [SATELLITE]: unguarded }, 'satellite-loses-history')).toEqual(['info']);
  expect(severities({ ...byHand(), [SATELLITE]: lines.join('\n') }, 'satellite-loses-history')).toEqual(['error']);
  const edit = { [STAGE]: byHand({ delimiter: ';' })[STAGE] };
  expect(severities({ ...byHand(), [SATELLITE]: config + unguarded }, 'hashdiff-changed', edit)).toEqual(['info']);
});

const NEUTRAL_NAMES = {
  customer_hk: 'aa',
  customer_hashdiff: 'bb',
  load_ts: 'cc',
  shop_hk: 'dd',
  visit_hk: 'ee',
  sat_customer: 'ff',
  hub_customer: 'gg',
  link_visit: 'hh',
};

const onModels = (change) => (text, path) => (path.endsWith('.sql') ? change(text) : text);

const REWRITES = [
  ...Object.entries(NEUTRAL_NAMES).map(
    ([name, other]) =>
      (text) =>
        text.replaceAll(name, other),
  ),
  onModels((text) => text.replace(/\b(select|from|where|md5|as)\b/g, (word) => word.toUpperCase())),
  onModels((text) => text.replaceAll('\n', ' /* hashdiff is_incremental load_date */\n\n')),
  onModels((text) =>
    text.replace(/select[^]*/i, (query) => `select * from (with wrapped as (${query}\n) select * from wrapped) q`),
  ),
];

const rewritten = (files, rewrites) =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [
      rewrites.filter((each) => each.length === 1).reduce((name, rewrite) => rewrite(name), path),
      rewrites.reduce((each, rewrite) => rewrite(each, path), text),
    ]),
  );

const EDITS = [{ hashed: ['name', 'born'] }, { key: ['id', 'shop'] }, { link: ['shop', 'id'] }, { delimiter: ';' }];

test('comments, case, wrapping and other names leave the errors and warnings about hashes as they were', () => {
  const serious = (files, edit) =>
    findingsIn(workspaceOf(files, { edit }))
      .filter(({ rule, severity }) => severity !== 'info' && /hash|keys?-changed|satellite/.test(rule))
      .map(({ rule, severity }) => `${rule} ${severity}`)
      .sort();
  fc.assert(
    fc.property(fc.constantFrom(...EDITS), fc.subarray(REWRITES), (edit, rewrites) => {
      const expected = serious(byHand(), byHand(edit));
      expect(expected.join()).toContain('-changed');
      expect(serious(rewritten(byHand(), rewrites), rewritten(byHand(edit), rewrites))).toEqual(expected);
    }),
    { numRuns: 30 },
  );
});
