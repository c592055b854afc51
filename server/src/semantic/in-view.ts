// Which names could stand at one place of the SQL.
import { touches } from '../base/source-file';
import type * as Syntax from '../sql/tree';
import type { ColumnName } from './column';
import { sourcesNamed } from './lower/binding';
import { lower } from './lower/lower';
import type { Lowering, NameObserver } from './lower/lowering';
import type { ClauseScope, Scope } from './lower/scope';
import { catalogFor } from './lowered';
import type { Source } from './relation';
import type { Sql } from './sql';

export type InView = ColumnsInView | TablesInView;

export interface ColumnsInView {
  readonly kind: 'columns';
  /** The innermost first. After a qualifier, only the one that it names. */
  readonly sources: readonly Source[];
  /** The aliases of the select list, where the place is in its ORDER BY. */
  readonly aliases: readonly ColumnName[];
  /** The name of a source could stand here, with a column after it. */
  readonly takesQualifier: boolean;
}

export interface TablesInView {
  readonly kind: 'tables';
  readonly ctes: readonly ColumnName[];
  /** The parts of the name before its last one, in lower case. */
  readonly qualifier: readonly string[];
}

/** Ends the lowering early. It is made once, since a stack trace costs more than a short query does. */
const REACHED = new Error('The place was reached.');

/** Undefined unless the offset lies in the name of a column or a table. It lowers the SQL anew, up to that name. */
export function inViewAt(sql: Sql, offset: number): InView | undefined {
  let inView: InView | undefined;
  const observe: NameObserver = (lowering, name, scope) => {
    if (!touches(name, offset)) return;
    const qualifier = name.parts.filter(({ end }) => end < offset);
    inView =
      name.kind === 'table' ? tablesInView(lowering, scope, qualifier) : columnsInView(lowering, scope, qualifier);
    throw REACHED;
  };
  try {
    lower(sql, catalogFor(sql), observe);
  } catch (error) {
    if (error !== REACHED) throw error;
  }
  return inView;
}

function layersOf(innermost: Scope | undefined): Scope[] {
  const layers = [];
  for (let scope = innermost; scope; scope = scope.outer) layers.push(scope);
  return layers;
}

function tablesInView(
  lowering: Lowering,
  scope: Scope | undefined,
  qualifier: readonly Syntax.Identifier[],
): TablesInView {
  const ctes = layersOf(scope).flatMap((layer) => (layer.kind === 'with' ? layer.clause.rowNames(layer.count) : []));
  return {
    kind: 'tables',
    ctes: qualifier.length === 0 ? ctes.map((name) => lowering.nameOf(name)) : [],
    qualifier: qualifier.map(({ name }) => name.toLowerCase()),
  };
}

function columnsInView(
  lowering: Lowering,
  scope: Scope | undefined,
  qualifier: readonly Syntax.Identifier[],
): ColumnsInView {
  if (qualifier.length > 0) {
    const [named] = sourcesNamed(lowering, scope, qualifier);
    return { kind: 'columns', sources: named ? [named.source] : [], aliases: [], takesQualifier: false };
  }
  const clauses = layersOf(scope).filter((layer): layer is ClauseScope => layer.kind === 'clause');
  const [own] = clauses;
  const items = own?.clause === 'order by' ? (own.block.select?.items ?? []) : [];
  return {
    kind: 'columns',
    sources: clauses.flatMap(({ sources }) => sources),
    aliases: items.flatMap(({ alias }) => (alias ? lowering.nameOf(alias) : [])),
    takesQualifier: own?.clause !== 'target',
  };
}
