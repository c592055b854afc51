// Leaves one row for each key, within a run or across runs.
import type { InputBehaviour } from '../../analysis/inputs/behaviour';
import type { BatchPick, RepeatedKey } from '../../analysis/inputs/repeats';
import { isColumnOf, storedBehind } from '../../analysis/inputs/routes';
import { isWritable } from '../../analysis/keys/single-source';
import { conditionsAmong } from '../../analysis/predicates/conditions';
import { incrementalFactsOf } from '../../dialects/adapters/incremental';
import { idiomsOf } from '../../dialects/idioms/of-dialect';
import { refreshOf } from '../../plan/refresh';
import type { Node } from '../../project/handles';
import { writtenAs, type Stored } from '../../semantic/column';
import { columnNamed } from '../../semantic/declared-columns';
import type { Write } from '../../semantic/write';
import { after, before, fixAfterSelect, fixIn } from '../fix-in';
import type { Fix } from '../rule';
import { addConfig, keyLiteral } from './config';
import { prefixedAlias, storedCopyOf, targetTextOf, templateTextOf } from './sql-text';
import { nameAmongSources } from './watch';

/** The column that tells which of a key's rows is the latest. */
function orderOf(inputs: InputBehaviour, { route, recurrence }: RepeatedKey): Stored | undefined {
  if (recurrence.kind === 'duplicates') return inputs.stampOf(route);
  const [name, another] = recurrence.kind === 'log' ? recurrence.ownKey : [];
  const { columns } = route.scan;
  const column = name && !another ? (columnNamed(columns.list, name) ?? columns.find({ name, key: name })) : undefined;
  return column?.kind === 'stored' ? column : undefined;
}

export function keepLatest(write: Write, inputs: InputBehaviour, repeated: RepeatedKey): Fix[] {
  const { sql } = write.lowered;
  const { route, columns, recurrence } = repeated;
  const order = write.effect === 'upsert' ? orderOf(inputs, repeated) : undefined;
  const select = route.steps.find((step) => step.kind === 'project');
  // A filter that drops the latest row of a key would leave an earlier one in its place.
  const gates = new Set(route.gates.map(({ condition }) => condition));
  const hasOtherFilter = conditionsAmong(route.steps).some(
    (each) => each.relation.kind === 'filter' && !gates.has(each),
  );
  if (!order || !select || select.sources.length > 1 || hasOtherFilter) return [];
  const key = columns.map((column) => writtenAs(column, sql.dialect));
  const position = writtenAs(order, sql.dialect);
  const fix = { title: `Keep the row with the latest ${order.name} for each ${key.join(', ')}`, safe: false };
  const { qualify, antiJoin } = idiomsOf(sql.dialect);
  if (qualify) {
    const clause = `\nqualify row_number() over (partition by ${key.join(', ')} order by ${position} desc) = 1`;
    return fixAfterSelect(sql, fix, select, clause);
  }

  // Without a rank, only a position that no two rows share can pick one.
  const { nameSpan, alias, end } = route.scan;
  const table = templateTextOf(sql, nameSpan);
  if (recurrence.kind !== 'log' || antiJoin !== undefined || table === undefined || !alias) return [];
  const isLater = [...key.map((name) => `later.${name} = entry.${name}`), `later.${position} > entry.${position}`];
  const name = end === nameSpan.end ? ` ${writtenAs(alias, sql.dialect)}` : '';
  return fixIn(sql, fix, [
    before(nameSpan, '(\n  select * from '),
    after(
      nameSpan,
      ` entry\n  where not exists (select 1 from ${table} later where ${isLater.join(' and ')})\n)${name}`,
    ),
  ]);
}

/** Where each column that is stored follows from the key. */
export function selectDistinct(write: Write, { route, columns }: RepeatedKey): Fix[] {
  const { sql } = write.lowered;
  const select = route.steps.findLast((step) => step.kind === 'project');
  const isOfKey = !write.written.gap && storedBehind(write.written.list).every((column) => columns.includes(column));
  if (!select || !isOfKey || !/^select\s/i.test(sql.sql.slice(select.start, select.start + 'select '.length)))
    return [];
  const keyword = { start: select.start, end: select.start + 'select'.length };
  return fixIn(sql, { title: 'Select distinct rows', safe: false }, [after(keyword, ' distinct')]);
}

/** Whether the model's strategy would match rows by a `unique_key`, if it had one. */
function takesKey(model: Node): boolean {
  const { adapter, strategy } = refreshOf(model);
  const facts = adapter && strategy?.isDefault ? incrementalFactsOf(adapter) : undefined;
  const method = facts ? facts.strategies.get(facts.defaultStrategy)?.load : strategy?.intended;
  return method === 'merge' || method === 'delete+insert';
}

/** The latest row of a key replaces the stored one. The first keeps later ones out. */
export function foldAcrossRuns(write: Write, { route, pick, bound }: BatchPick): Fix[] {
  const { model, lowered, load } = write;
  const key = pick.by.flatMap((expr) => storedCopyOf(write, expr) ?? []);
  if (key.length < pick.by.length) return [];
  if (pick.order[0]?.isDescending) {
    const names = key.map(({ name }) => name);
    if (!model || !takesKey(model) || !isWritable(names)) return [];
    return addConfig(model, 'materialized', `unique_key=${keyLiteral(names)}`);
  }
  const { expr, sources } = bound.condition;
  const target = targetTextOf(write);
  const references = pick.by.flatMap((each) => nameAmongSources(write, sources, each) ?? []);
  const isOwn = storedBehind(pick.by).every((column) => isColumnOf(route, column));
  if (target === undefined || references.length < key.length || !isOwn) return [];
  if (idiomsOf(load.dialect).antiJoin !== undefined || expr !== bound.comparison) return [];
  const stored = key.map((column) => `${writtenAs(column, load.dialect)} as ${prefixedAlias('stored', column.name)}`);
  const matches = key.map(({ name }, index) => `${prefixedAlias('stored', name)} = ${references[index]}`);
  const test = `not exists (select 1 from (select ${stored.join(', ')} from ${target}) loaded where ${matches.join(' and ')})`;
  const title = `Load only rows with a new ${key.map(({ name }) => name).join(', ')}`;
  return fixIn(lowered.sql, { title, safe: false }, [after(expr, `\n  and ${test}`)]);
}
