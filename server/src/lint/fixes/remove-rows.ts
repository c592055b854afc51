// Adds the delete that takes away the stored rows which the query no longer gives.
import type { FilteredVersion } from '../../analysis/inputs/leftovers';
import type { Route } from '../../analysis/inputs/routes';
import { provedKeyOf } from '../../analysis/keys/single-source';
import type { Condition } from '../../analysis/predicates/conditions';
import type { RowBound } from '../../analysis/predicates/row-bounds';
import { idiomsOf } from '../../dialects/idioms/of-dialect';
import { writtenAs } from '../../semantic/column';
import { isCall } from '../../semantic/expr';
import { isNeverNull } from '../../semantic/nullability';
import { writtenColumn, type Write } from '../../semantic/write';
import { fixIn } from '../fix-in';
import type { Fix } from '../rule';
import { addPostHook } from './config';
import {
  prefixedAlias,
  operandTextOf,
  standsAlone,
  storedCopyOf,
  targetTextOf,
  templateTextOf,
  textOverTable,
} from './sql-text';

/** In a post-hook, or as the script's next statement. */
function deleting(write: Write, title: string, condition: string): Fix[] {
  const { model, lowered, load, effect, guard, end } = write;
  const { update, dbtChangeableTable } = idiomsOf(load.dialect);
  const target = targetTextOf(write);
  const mayBeUnchangeable = update === 'reinsert' || (dbtChangeableTable !== undefined && effect !== 'upsert');
  if (target === undefined || mayBeUnchangeable) return [];
  const statement = `delete from ${target} where ${condition}`;
  if (model) return standsAlone(statement) ? addPostHook(model, title, statement) : [];
  if (write.origin !== 'script' || guard) return [];
  const text = lowered.sql.sql[end - 1] === ';' ? `\n\n${statement};` : `;\n\n${statement}`;
  return fixIn(lowered.sql, { title, safe: false }, [{ start: end, end, text }]);
}

interface KeyPart {
  /** The column of the target. */
  readonly stored: string;
  /** What the input has for it. */
  readonly value: string;
  readonly mayBeNull: boolean;
}

function keyOver(write: Write, route: Route): KeyPart[] | undefined {
  const names = write.keys.length > 0 ? write.keys.map(({ name }) => name) : (provedKeyOf(write) ?? []);
  const parts = names.flatMap((name) => {
    const column = writtenColumn(write, name);
    const value = column && textOverTable(write, route, column);
    if (!column || value === undefined) return [];
    return { stored: writtenAs(column, write.load.dialect), value, mayBeNull: !isNeverNull(column) };
  });
  return parts.length > 0 && parts.length === names.length ? parts : undefined;
}

/** The input's columns get names of their own, so that the target's need no qualifier. */
const selected = (prefix: string, key: readonly KeyPart[]): string[] =>
  key.map(({ stored, value }) => `${value} as ${prefixedAlias(prefix, stored)}`);

const matched = (prefix: string, key: readonly KeyPart[]): string[] =>
  key.map(({ stored }) => `${prefixedAlias(prefix, stored)} = ${stored}`);

/** Deletes each stored row for whose key the input has no row that meets the conditions. */
export function deleteUnmatched(write: Write, route: Route, conditions: readonly Condition[]): Fix[] {
  const key = keyOver(write, route);
  const table = templateTextOf(write.lowered.sql, route.scan.nameSpan);
  const tests = conditions.flatMap(({ expr }) => {
    const text = textOverTable(write, route, expr);
    return text === undefined ? [] : isCall(expr, 'or') ? `(${text})` : text;
  });
  // In a union, a key that this table lacks may be another arm's.
  const isInUnion = route.steps.some(({ kind }) => kind === 'set operation');
  if (!key || table === undefined || tests.length < conditions.length || isInUnion) return [];
  const where = tests.length > 0 ? ` where ${tests.join(' and ')}` : '';
  const kept = `(select ${selected('kept', key).join(', ')} from ${table}${where}) kept`;
  const hasKey = key.flatMap(({ stored, mayBeNull }) => (mayBeNull ? `${stored} is not null` : []));
  const isGone = `not exists (select 1 from ${kept} where ${matched('kept', key).join(' and ')})`;
  return deleting(write, 'Delete the rows that have left, after each run', [...hasKey, isGone].join(' and '));
}

/** Deletes each stored row that has a later version which fails the condition. */
export function deleteSuperseded(write: Write, { route, condition, pick }: FilteredVersion): Fix[] {
  const [order, another] = pick.order;
  const key = keyOver(write, route);
  const table = templateTextOf(write.lowered.sql, route.scan.nameSpan);
  const test = textOverTable(write, route, condition.expr);
  const position = order && textOverTable(write, route, order.expr);
  const stored = order && storedCopyOf(write, order.expr);
  if (!key || !stored || another || table === undefined || test === undefined || position === undefined) return [];
  const columns = [...selected('later', key), `${position} as later_position`].join(', ');
  const matches = [...matched('later', key), `later_position > ${writtenAs(stored, write.load.dialect)}`].join(' and ');
  return deleting(
    write,
    'Carry the deletes through, after each run',
    `exists (select 1 from (select ${columns} from ${table} where not (${test})) later where ${matches})`,
  );
}

export function deleteExpired(write: Write, { subject, value, inclusive }: RowBound): Fix[] {
  const stored = storedCopyOf(write, subject);
  const limit = operandTextOf(write.lowered.sql, value);
  if (!stored || limit === undefined) return [];
  const condition = `${writtenAs(stored, write.load.dialect)} ${inclusive ? '<' : '<='} ${limit}`;
  return deleting(write, 'Delete the rows that have left the window, after each run', condition);
}
