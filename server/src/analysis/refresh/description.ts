// The one description of a refresh, for models, hooks and scripts alike. What takes work to know is in the files
// beside this one, as functions of it: `boundsOf`, `finerGrainOf`, `readsStoredRows` and the rest.
import type { Partitioning } from '../../compile/plan/refresh';
import type { Node } from '../../project/handles';
import type { Workspace } from '../../project/workspace';
import type { Dialect } from '../../dialects/dialect';
import type { Merge } from '../../sql/statement-tree';
import type { Expression, Query } from '../../sql/tree';
import type { Column, Columns } from '../columns/column';
import type { Names } from '../columns/names';
import { columnNamed } from '../columns/shape';
import type { Step } from '../../semantic/scripts/step';
import type { Table } from '../../semantic/table';

/** What becomes of the stored rows when the new ones arrive. */
export type Method =
  | 'append'
  /** A stored row gives way to the new row with its key. */
  | 'upsert'
  /** Rows are appended, and the table's engine folds those with one key when it sees fit. */
  | 'fold'
  /** Only rows with a new key are added. */
  | 'insert-new'
  | 'replace-partitions'
  | 'replace-table'
  /** The table is made from nothing. */
  | 'build'
  /** A view or a bare query, which stores no rows. */
  | 'read'
  | 'other';

export interface Key {
  /** A column of the target, or an expression, as written. */
  readonly name: string;
  /** What the new rows have for it. Undefined where that is not known. */
  readonly value: Column | Expression | undefined;
}

/** A statement that runs with the refresh: another of its script, or a hook of its model. */
export interface Companion {
  readonly step: Step;
  readonly when: 'before' | 'after';
  readonly sharesTransaction: boolean;
}

export interface Surroundings {
  readonly steps: readonly Step[];
  /** Undefined for the refresh's own step, and for one that cannot run with it. */
  readonly companionAt: (step: Step) => Companion | undefined;
}

/** It resolves names as they are asked for, so it must not outlive the query that made it. */
export interface TableRefresh {
  readonly workspace: Workspace;
  readonly dialect: Dialect;
  /** The target's, for messages. */
  readonly name: string;
  /** The model or snapshot whose own query this is. */
  readonly model: Node | undefined;
  /** Or else the statement of a script or a hook. */
  readonly step: Step | undefined;
  readonly method: Method;
  readonly partitioning: Pick<Partitioning, 'expressions' | 'dataType' | 'granularity'> | undefined;
  isTarget(table: Table): boolean;
  /** Of a model, for its incremental run. The SQL is parsed when this or any later member is first asked for. */
  names(): Names;
  /** What gives the new rows. */
  root(): Query | Merge | undefined;
  /** What it writes, under the names of the target's columns. */
  output(): Columns;
  /** Those by which an upsert matches rows. */
  keys(): readonly Key[];
  /** Ask through `companionsOf`. */
  surroundings(): Surroundings;
}

/** Whether each run brings only a part of the table, and the rest stays. */
export const isIncremental = ({ method }: TableRefresh): boolean =>
  ['append', 'upsert', 'fold', 'insert-new', 'replace-partitions'].includes(method);

export function lazy<Value>(compute: () => Value): () => Value {
  let known: { value: Value } | undefined;
  return () => (known ??= { value: compute() }).value;
}

const NAME = /^\s*(?:[\p{L}_][\p{L}\p{N}_$]*|"[^"]+"|`[^`]+`|\[[^\]]+\])\s*$/u;

/** The names in a config's text such as `id` or `a, b`. Empty for an expression. */
export function namesListedIn(text: string): string[] {
  const parts = text.replace(/^\s*\((.*)\)\s*$/s, '$1').split(',');
  return parts.every((part) => NAME.test(part)) ? parts.map((part) => part.trim()) : [];
}

export const unquoted = (name: string): string => name.replace(/^["`[](.*)["`\]]$/s, '$1');

/** By a name as a user writes it, in any case. Behind a star over an unknown table, the name is taken on trust. */
export function writtenColumn(refresh: Pick<TableRefresh, 'names' | 'output'>, written: string): Column | undefined {
  const [names, output, name] = [refresh.names(), refresh.output(), unquoted(written)];
  return (
    columnNamed(output.list, name) ?? names.find(output, { name, key: names.keyOf({ name, quoted: name !== written }) })
  );
}
