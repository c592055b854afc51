// The stored hashes that differ from the baseline's.
import { flatMapQuery } from '../../../base/batches';
import { query } from '../../../base/query';
import { reachable } from '../../../base/reachable';
import type { Node, Script } from '../../../project/handles';
import { scriptAt } from '../../../project/scripts';
import type { Column } from '../../../semantic/column';
import { tableId } from '../../../semantic/table';
import type { Write } from '../../../semantic/write';
import { HashTerms } from '../../hashes/hash-terms';
import { columnAsInput, type HashInput } from '../../hashes/recipe';
import type { Traced } from '../../hashes/traced';
import { vaultTableOf, vaultTablesOfScript, type VaultTable } from '../../hashes/vault-table';
import { addingWritesOf, columnOf, isRebuilt, nextWriteOf } from '../../hashes/writes';
import { flowsOf } from '../../../semantic/scripts/flows';
import { isTable, tableGraphOf } from '../../lineage/table-graph';
import type { Edit } from '../edit';
import { nodesReachedBy } from '../reach';
import { isSameRelation } from '../relation-key';
import { twinOf, twinOfScript } from '../twins';
import { causeOf } from './cause';
import { changeOfHash, digestOf, type HashChange } from './change';
import { changesInputList, NO_DIFFERENCE } from './difference';
import { changesOfSnapshot } from './snapshot-changes';

type Columns = readonly Traced<Column>[];

const notWrittenBy = ({ written }: Write, columns: Columns): HashInput[] =>
  columns.filter(({ value }) => !written.listed(value.key)).map(columnAsInput);

/** A link that stores more or fewer keys of hubs, although its own key is made as before. */
function changeOfReferences(terms: HashTerms, table: VaultTable, former: VaultTable): HashChange | undefined {
  const { write } = table;
  const now = [...table.keys, ...table.references];
  const before = [...former.keys, ...former.references];
  if (now.length === before.length || now.length < 2 || before.length < 2) return undefined;
  const difference = { ...NO_DIFFERENCE, added: notWrittenBy(former.write, now), removed: notWrittenBy(write, before) };
  const location = changesInputList(difference) ? causeOf(terms, write, difference, now, before) : undefined;
  return (
    location && {
      write,
      kind: 'link',
      role: 'key',
      isGuessed: former.evidence === 'guessed',
      name: write.name,
      isCertain: true,
      difference,
      digest: digestOf(now.map(({ value }) => terms.of(value).fingerprint).sort()),
      location,
    }
  );
}

/** The baseline says what each column is for, since that is how the table was loaded. */
function changesOfTable(former: VaultTable, write: Write, present: VaultTable | undefined): HashChange[] {
  const terms = new HashTerms(write.lowered.sql);
  const compare = (role: HashChange['role'], before: Traced<Column>, now: Traced<Column> | undefined): HashChange[] => {
    const use = { write, kind: former.kind, role, isGuessed: former.evidence === 'guessed' };
    const change = now && changeOfHash(terms, use, before, now);
    return change ? [change] : [];
  };
  const namesakeOf = ({ value }: Traced<Column>): Traced<Column> | undefined => columnOf(write, value.name);
  const soleKey = former.keys.length === 1 && present?.keys.length === 1 ? present.keys[0] : undefined;
  const successorOf = (key: Traced<Column>): Traced<Column> | undefined =>
    write.written.listed(key.value.key) ? namesakeOf(key) : (soleKey ?? namesakeOf(key));

  const { keys, references, hashdiff } = former;
  const changes = [
    ...keys.flatMap((key) => compare('key', key, successorOf(key))),
    ...references.flatMap((reference) => compare('reference', reference, namesakeOf(reference))),
    ...(hashdiff ? compare('hashdiff', hashdiff, present?.hashdiff ?? namesakeOf(hashdiff)) : []),
  ];
  const hasNewKeyInputs = changes.some(({ role, difference }) => role === 'key' && changesInputList(difference));
  const ofReferences =
    former.kind === 'link' && present && !hasNewKeyInputs && changeOfReferences(terms, present, former);
  return ofReferences ? [...changes, ofReferences] : changes;
}

const keepsRows = (node: Node): boolean => node.kind === 'snapshot' || (node.kind === 'model' && !isRebuilt(node));

export const changesOfNode = query((node: Node): readonly HashChange[] => {
  const twin = keepsRows(node) ? twinOf(node) : undefined;
  // Under a new name or schema, the next run builds a new table.
  if (!twin || !keepsRows(twin) || !isSameRelation(node, twin)) return [];
  const table = vaultTableOf(twin);
  const former = node.kind === 'snapshot' ? nextWriteOf(twin) : table?.write;
  const write = former && nextWriteOf(node);
  if (!write) return [];
  return table ? changesOfTable(table, write, vaultTableOf(node)) : changesOfSnapshot(write, former);
});

export const changesOfScript = query((script: Script): readonly HashChange[] => {
  const twin = twinOfScript(script);
  const formers = twin ? vaultTablesOfScript(twin) : [];
  if (formers.length === 0) return [];
  const writes = new Map(addingWritesOf(script).map((write) => [tableId(write.target), write]));
  const tables = new Map(vaultTablesOfScript(script).map((table) => [table.write, table]));
  return formers.flatMap((former) => {
    const write = writes.get(tableId(former.write.target));
    return write ? changesOfTable(former, write, tables.get(write)) : [];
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
