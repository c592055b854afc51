// What the values that a write writes or compares are made of.
import { definitionOf, type Value } from '../../semantic/follow';
import { isSameTable, type Table } from '../../semantic/table';
import type { Write } from '../../semantic/write';
import { keepsLatestRows } from '../keys/ranks';
import { lineageIn, type ColumnLink } from '../lineage/links';
import type { Comparison } from '../predicates/comparisons';

/** The constants that a value can be. Undefined where it can be anything else. */
export function constantsOf(value: Value): string[] | undefined {
  const constants: string[] = [];
  const choices = new Set([definitionOf(value)]);
  for (const choice of choices) {
    if (choice.kind === 'literal') constants.push(choice.value);
    else if (choice.kind === 'cast') choices.add(definitionOf(choice.operand));
    else if (choice.kind === 'merged') for (const column of choice.columns) choices.add(definitionOf(column));
    else return undefined;
  }
  return constants;
}

/** A constant or the clock. */
export function readsNoColumn(value: Value): boolean {
  const { links, gaps } = lineageIn(value);
  return links.length + gaps.length === 0;
}

/** The columns of tables that a value is surely made of. */
export const linksOf = (value: Value): ColumnLink[] =>
  lineageIn(value, { trustsSubqueries: true }).links.filter(({ certain }) => certain);

export const isOf =
  (table: Table) =>
  (link: ColumnLink): boolean =>
    isSameTable(link.table, table);

/** The keys of the table's columns that are compared with another table's. */
export function keysCompared(comparisons: readonly Comparison[], operator: '=' | '<>', table: Table): Set<string> {
  const withOthers = comparisons.filter(
    (each) => each.operator === operator && !linksOf(each.right).every(isOf(table)),
  );
  return new Set(withOthers.flatMap(({ left }) => linksOf(left).filter(isOf(table))).map(({ key }) => key));
}

/** It gives the last row of each key as it is stored, and so is no step of a transformation that also de-duplicates. */
export const showsLatestRows = (write: Write): boolean =>
  keepsLatestRows(write) &&
  write.written.list
    .map(definitionOf)
    .every((value) => value.kind === 'stored' || (value.kind === 'call' && value.name === 'row_number'));
