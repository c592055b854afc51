// The stored hashes that differ from the baseline's.
import { flatMapQuery } from '../../base/batches';
import { query } from '../../base/query';
import { reachable } from '../../base/reachable';
import { relationOf } from '../../compile/relation';
import type { Node, Script } from '../../project/handles';
import { scriptAt } from '../../project/scripts';
import type { Column } from '../columns/column';
import type { Edit } from '../edits/edit';
import { nodesReachedBy } from '../edits/reach';
import { twinOf, twinOfScript } from '../edits/twins';
import { flowsOf } from '../scripts/flows';
import { isTable, tableGraphOf } from '../scripts/table-graph';
import { causeOf } from './cause';
import { changeOfHash, fingerprintOf, type HashChange } from './change';
import { Comparison } from './comparison';
import { changesInputList, NO_DIFFERENCE } from './difference';
import { columnOf, isRebuilt, loadOf, loadsOfScript, type Load } from './load';
import { hasQuery } from './reading';
import type { Input } from './recipe';
import { changesOfSnapshot } from './snapshot-changes';
import { vaultTableOf, vaultTablesOfScript, type VaultTable } from './table';
import type { Value } from './values';

/** A link that stores more or fewer keys of hubs, although its own key is made as before. */
function changeOfReferences(comparison: Comparison, table: VaultTable, former: VaultTable): HashChange | undefined {
  const keysOf = ({ keys, references }: VaultTable): Value<Column>[] => [...keys, ...references];
  const [now, before] = [keysOf(table), keysOf(former)];
  if (now.length === before.length || now.length < 2 || before.length < 2) return undefined;
  const lacking = (columns: readonly Value<Column>[], other: Load): Input[] =>
    columns
      .filter(({ of }) => !other.columns.some((each) => each.of.key === of.key))
      .map((value) => ({ name: value.of.name, value, isDelimited: true }));
  const difference = { ...NO_DIFFERENCE, added: lacking(now, former), removed: lacking(before, table) };
  const location = changesInputList(difference) ? causeOf(comparison, table.owner, difference, now, before) : undefined;
  const fingerprint = fingerprintOf(now.map((value) => comparison.formOf(value).key).sort());
  return (
    location && {
      table,
      kind: 'link',
      role: 'key',
      name: table.name,
      isCertain: true,
      difference,
      fingerprint,
      location,
    }
  );
}

/** The baseline says what each column is for, since that is how the table was loaded. */
function changesOfTable(former: VaultTable, table: Load, present: VaultTable | undefined): HashChange[] {
  const comparison = new Comparison(table.reading);
  const compare = (role: HashChange['role'], before: Value<Column>, successor?: Value<Column>): HashChange[] => {
    const named = table.columns.find(({ of }) => of.key === before.of.key);
    const now = (role === 'hashdiff' ? (successor ?? named) : (named ?? successor)) ?? columnOf(table, before.of.name);
    const change = now && changeOfHash(comparison, { table, kind: former.kind, role }, before, now);
    return change ? [change] : [];
  };
  const only = (columns: readonly Value<Column>[] = []) => (columns.length === 1 ? columns[0] : undefined);
  const changes = [
    ...former.keys.flatMap((key) => compare('key', key, only(former.keys) && only(present?.keys))),
    ...former.references.flatMap((reference) => compare('reference', reference)),
    ...(former.hashdiff ? compare('hashdiff', former.hashdiff, present?.hashdiff) : []),
  ];
  const isTold = changes.some(({ role, difference }) => role === 'key' && changesInputList(difference));
  const references = former.kind === 'link' && present && !isTold && changeOfReferences(comparison, present, former);
  return references ? [...changes, references] : changes;
}

export const changesOfNode = query((node: Node): readonly HashChange[] => {
  const keepsRows = (each: Node): boolean => each.kind === 'snapshot' || (each.kind === 'model' && !isRebuilt(each));
  const twin = keepsRows(node) ? twinOf(node) : undefined;
  if (!twin || !keepsRows(twin) || !hasQuery(node) || !hasQuery(twin)) return [];
  // Under a new name or schema, the next run builds a new table.
  if (relationOf(node).text !== relationOf(twin).text) return [];
  if (node.kind === 'snapshot') return changesOfSnapshot(node, twin);
  const former = vaultTableOf(twin);
  return former ? changesOfTable(former, loadOf(node), vaultTableOf(node)) : [];
});

export const changesOfScript = query((script: Script): readonly HashChange[] => {
  const twin = twinOfScript(script);
  return (twin ? vaultTablesOfScript(twin) : []).flatMap((former) => {
    const isSame = ({ name }: Load): boolean => name === former.name;
    const table = loadsOfScript(script).find(isSame);
    return table ? changesOfTable(former, table, vaultTablesOfScript(script).find(isSame)) : [];
  });
});

const readersAfter = (script: Script): Script[] =>
  flowsOf(script).edges.flatMap(({ to }) => {
    const table = to === undefined ? undefined : tableGraphOf(script.workspace).find(script, to);
    return table && isTable(table) ? [...table.readers] : [];
  });

/** The script, and those that read what it writes, directly or not. */
export const scriptsReachedBy = (script: Script): Script[] => [...reachable([script], readersAfter)];

const changesOfNodes = flatMapQuery(nodesReachedBy, changesOfNode);

/** Those of which this edit is the cause. */
export const changesCausedBy = query((edit: Edit): readonly HashChange[] => {
  const script = scriptAt(edit.workspace, edit.path);
  const changes = script ? scriptsReachedBy(script).flatMap(changesOfScript) : changesOfNodes(edit);
  return changes.filter(({ location }) => location.file.path === edit.path);
});
