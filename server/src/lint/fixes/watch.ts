// Changes what the increment's filter goes by.
import type { InputBehaviour } from '../../analysis/inputs/behaviour';
import { plainBoundOf, type Gate } from '../../analysis/inputs/gates';
import { isColumnOf, isGrouped, routesOf, storedBehind, type Route } from '../../analysis/inputs/routes';
import { rowPicksOf } from '../../analysis/keys/ranks';
import { conditionsAmong } from '../../analysis/predicates/conditions';
import { relationsOf } from '../../analysis/predicates/flow';
import type { RowBound } from '../../analysis/predicates/row-bounds';
import { timelineOf } from '../../analysis/time/timeline';
import { encloses } from '../../base/source-file';
import { counted } from '../../base/word-list';
import { idiomsOf } from '../../dialects/idioms/of-dialect';
import { writtenAs, type Stored } from '../../semantic/column';
import { isCall } from '../../semantic/expr';
import { definitionOf, type Value } from '../../semantic/follow';
import type { Source } from '../../semantic/relation';
import { findIn } from '../../semantic/walk';
import type { Write } from '../../semantic/write';
import { after, before, fixIn, fixMaking } from '../fix-in';
import type { Fix } from '../rule';
import { operandTextOf, storedCopyOf, templateTextOf } from './sql-text';

/** How a condition that sees these entries of FROM would name the value. */
export function nameAmongSources({ load }: Write, sources: readonly Source[], value: Value): string | undefined {
  const definition = definitionOf(value);
  for (const { columns, alias } of sources) {
    const namesake = definition.kind === 'stored' ? columns.find(definition) : undefined;
    const column = [...(namesake ? [namesake] : []), ...columns.list].find((each) => definitionOf(each) === definition);
    if (!column || column.name === '') continue;
    const name = writtenAs(column, load.dialect);
    if (sources.length === 1) return name;
    return alias && `${writtenAs(alias, load.dialect)}.${name}`;
  }
  return undefined;
}

/** A row that is read again replaces its stored self, and is worked out from that row alone. */
const rereadsSafely = (write: Write, route: Route): boolean =>
  write.effect === 'upsert' &&
  write.predicates.length === 0 &&
  !isGrouped(route) &&
  rowPicksOf(write).every(({ relation }) => !route.steps.includes(relation));

/** `key IN (the keys of the joined table's changed rows)`, for a filter that comes before the join. */
function changedKeysTest(write: Write, route: Route, { condition }: Gate, isChanged: string): string | undefined {
  const { sql } = write.lowered;
  const links = conditionsAmong(route.steps.filter(({ kind }) => kind === 'join')).filter(({ expr }) =>
    storedBehind([expr]).some((column) => isColumnOf(route, column)),
  );
  const [link, another] = links;
  const sides = link && !another && isCall(link.expr, '=') ? link.expr.args.map(definitionOf) : [];
  const own = sides.find((side): side is Stored => side.kind === 'stored' && isColumnOf(route, side));
  const other = sides.find((side) => side !== own);
  const key = other && nameAmongSources(write, condition.sources, other);
  const table = templateTextOf(sql, route.scan.nameSpan);
  if (!own || key === undefined || table === undefined) return undefined;
  return `${key} in (select ${writtenAs(own, sql.dialect)} from ${table} where ${isChanged})`;
}

/** Lets a row through when the joined table's stamp is as new as the filter asks. */
export function watchToo(write: Write, inputs: InputBehaviour, route: Route, stamp: Stored, name: string): Fix[] {
  const { sql } = write.lowered;
  const [gate, another] = route.gates;
  const [bound] = gate?.bounds ?? [];
  if (!gate || !bound || another || !rereadsSafely(write, route)) return [];
  const { expr, relation, sources } = gate.condition;
  const isOnTime = bound.from === 'clock' || timelineOf(write, bound.limit, inputs.conventions).grain !== undefined;
  const limit = isOnTime && bound.condition.relation === relation ? operandTextOf(sql, bound.value) : undefined;
  const isGroupedLater = routesOf(write).some((each) => each.steps.includes(relation) && isGrouped(each));
  if (limit === undefined || relation.kind !== 'filter' || isGroupedLater || findIn(bound.value, 'column').length > 0)
    return [];
  const reference = route.steps.includes(relation) ? nameAmongSources(write, sources, stamp) : undefined;
  const test =
    reference === undefined
      ? changedKeysTest(write, route, gate, `${writtenAs(stamp, sql.dialect)} >= ${limit}`)
      : `${reference} >= ${limit}`;
  if (test === undefined) return [];
  const fix = { title: `Watch ${name} too, by its ${stamp.name}`, safe: false };
  return fixIn(sql, fix, [before(expr, '('), after(expr, `\n  or ${test})`)]);
}

/** Puts the stamp on both sides of a watermark. The target must hold it already. */
export function watchInstead(write: Write, route: Route, bound: RowBound, stamp: Stored): Fix[] {
  const { sql } = write.lowered;
  const { condition, comparison, from, limit } = bound;
  const stored = storedCopyOf(write, stamp);
  const reference = nameAmongSources(write, condition.sources, stamp);
  const [read] = relationsOf(write).filter((each) => each.kind === 'scan' && encloses(comparison, each));
  const target = read?.kind === 'scan' && from === 'target' ? templateTextOf(sql, read.nameSpan) : undefined;
  const isPlain =
    route.gates.length === 1 && route.gates.every((gate) => plainBoundOf(gate)?.comparison === comparison);
  const isOverAll = !relationsOf(write).some((each) => each.kind === 'filter' && encloses(bound.value, each));
  if (!stored || reference === undefined || target === undefined || !limit.reading) return [];
  if (!isPlain || !isOverAll || !isCall(comparison, '>', '>=', '<', '<=') || !rereadsSafely(write, route)) return [];
  const start = idiomsOf(sql.dialect)
    .timestamp('1900-01-01 00:00:00')
    .replace(/^[A-Z]+/, (word) => word.toLowerCase());
  const text = `${reference} >= (select coalesce(max(${writtenAs(stored, sql.dialect)}), ${start}) from ${target})`;
  return fixAcross(write, { title: `Load by ${stamp.name}`, safe: false }, comparison, text);
}

/** Replaces a condition whole, with the tags in it. */
function fixAcross(
  { lowered: { sql } }: Write,
  fix: Omit<Fix, 'changes'>,
  span: RowBound['comparison'],
  text: string,
): Fix[] {
  const { site } = sql.map.originOf(span);
  if (operandTextOf(sql, span) === undefined || sql.map.outputOf(site).length > 1) return [];
  const edits = [{ start: site.start, end: site.end, text }];
  return [fixMaking(fix, [{ kind: 'edit', path: site.file.path, edits }])];
}

export function lookBack(write: Write, route: Route, bound: RowBound, days: number): Fix[] {
  const { sql } = write.lowered;
  const { now, daysAgo } = idiomsOf(sql.dialect);
  const [open, close] = daysAgo(String(days)).toLowerCase().split(now.toLowerCase());
  const isWhole = operandTextOf(sql, bound.value) !== undefined;
  if (open === undefined || close === undefined || !isWhole || !rereadsSafely(write, route)) return [];
  const fix = { title: `Look back ${counted(days, 'more day')}`, safe: false };
  return fixIn(sql, fix, [before(bound.value, open), after(bound.value, close)]);
}
