// A model's query as the writes that dbt makes of it, so that models and scripts are recognised alike.
import { compiledHooks } from '../../compile/compiled';
import type { Run } from '../../compile/run-pass';
import type { Node } from '../../project/handles';
import type { QueryBody } from '../../sql/tree';
import { formOf } from '../columns/form';
import { Names, namesOf } from '../columns/names';
import { resultOf } from '../columns/results';
import { innermost } from '../columns/scopes';
import { stepsOf } from '../../semantic/scripts/steps';
import { sqlFrom } from '../../semantic/sql';
import { tableNamed } from '../../semantic/table';
import { storedKey } from './cells';
import { Load } from './load';
import { Rows } from './rows';
import { writesOf, writeTo, type Cell, type Write } from './writes';

/** Each of its rows is a stored one, or is joined to one. */
function startsFromStoredRows(names: Names, arm: QueryBody): boolean {
  return (names.scopes.all.get(innermost(arm))?.inputs ?? []).some(
    ({ reads, optional, source }) =>
      reads.kind === 'table' && !optional && source.join !== 'anti' && tableNamed(names.sql, reads.table).isThis,
  );
}

function hookWrites(node: Node, run: Run, when: 'pre' | 'post'): Write[] {
  return compiledHooks(node, run)
    .filter((hook) => hook.when === when)
    .map((hook) => new Names(sqlFrom(node, hook)))
    .flatMap((names) => stepsOf(names.sql).flatMap((step) => writesOf(names, step)));
}

/** In a `keyed` model a row replaces the stored one with its key, so the arms of a union that read those are updates. */
export function loadOfModel(node: Node, run: Run, keyed: boolean): Load | undefined {
  const names = namesOf(node, run);
  const query = names.sql.tree.statements.findLast((statement) => statement.kind === 'query');
  if (!query) return undefined;
  const keys = resultOf(names, query).list.map(({ key }) => key);
  const write = (action: Write['action'], body: QueryBody): Write => {
    const isWritten = ({ key, value }: Cell) =>
      action === 'insert' || storedKey(names, formOf(names, value), node.id) !== key;
    const cells = resultOf(names, body).list.map((value, index) => ({ key: keys[index] ?? value.key, value }));
    return writeTo(names, node.id, query, action, { rows: new Rows(names, [body]), cells: cells.filter(isWritten) });
  };

  const body = innermost(query);
  const arms = keyed && body.kind === 'set-operation' ? body.arms : [];
  const updating = arms.filter((arm) => startsFromStoredRows(names, arm));
  const own =
    updating.length > 0
      ? arms.map((arm) => write(updating.includes(arm) ? 'update' : 'insert', arm))
      : [write('insert', query), ...(keyed ? [write('update', query)] : [])];
  const writes = [...hookWrites(node, run, 'pre'), ...own, ...hookWrites(node, run, 'post')];
  return Load.of(writes).find(({ id }) => id === node.id);
}
