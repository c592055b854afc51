import { expect, it } from 'vitest';
import { declaredKeyOfTable, declaredOfTable } from '../../server/src/analysis/table-declarations';
import { readConfigFile } from '../../server/src/project/lens-config';
import { scriptAt } from '../../server/src/project/scripts';
import { pathOf, workspaceOf } from '../support/workspace';

const scriptUnder = (config) =>
  scriptAt(workspaceOf({ 'refresh-lens.yml': config, 'loads/a.sql': '' }), pathOf('loads/a.sql'));

it('reads what is declared of a table', () => {
  const script = scriptUnder(`tables:
  Raw.Orders: {key: [Shop, id], updates: [Status], deletes: false, duplicates: true, late: 2 days}`);
  expect(declaredOfTable(script, 'raw.orders')).toEqual({
    updates: ['status'],
    deletes: false,
    duplicates: true,
    lateHours: 48,
  });
  expect(declaredKeyOfTable(script, 'raw.orders')).toEqual(['shop', 'id']);
});

it.each([
  ['orders: {deletes: true}', 'raw.orders', true],
  ['"[raw].[orders]": {deletes: true}', 'orders', true],
  ['orders: {deletes: true}, raw.orders: {deletes: false}', 'raw.orders', false],
  ['old.orders: {deletes: true}', 'raw.orders', undefined],
  ['old.orders: {deletes: true}, raw.orders: {deletes: true}', 'orders', undefined],
])('finds in {%s} the entry for %s', (entries, name, deletes) => {
  expect(declaredOfTable(scriptUnder(`tables: {${entries}}`), name).deletes).toBe(deletes);
});

it.each([
  ['tables:', []],
  ['tables: {a: , b: {late: 0, updates: status, key: id}}', []],
  ['tables: [a]', ['Write tables as a mapping from the name of a table to how its rows change.']],
  ['tables: {a: true}', ['Describe a table by a mapping, with the keys updates, deletes, duplicates, late, key.']],
  ['tables: {a: {delete: true}}', ['delete is not a declaration. Did you mean deletes?']],
  ['tables: {a: {deletes: often}}', ['Write deletes as true or false.']],
  ['tables: {a: {late: 3}}', ["Write late as false, or a length of time such as '40 hours'."]],
])('validates %s', (text, messages) => {
  expect(readConfigFile({ path: '/refresh-lens.yml', text }).faults.map(({ message }) => message)).toEqual(messages);
});
