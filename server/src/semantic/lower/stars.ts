// The columns that a star gives.
import { holdsPlaceholder } from '../../base/unknown';
import type * as Syntax from '../../sql/tree';
import { generated, passed, type Column, type ColumnName } from '../column';
import { Columns, sideBySide, unknownColumns } from '../columns';
import type { Source } from '../relation';
import { impliedName, lowerItem } from './aliases';
import { sourcesNamed } from './binding';
import { lowerExpr } from './expression';
import { nullabilityIn } from './filtered-nulls';
import { UNREAD, type Draft, type Lowering } from './lowering';
import type { Block, ClauseScope } from './scope';

export function columnsOfStar(lowering: Lowering, star: Syntax.Star, scope: ClauseScope): Columns {
  if (star.computed) return unknownColumns('The engine works out which columns this star gives.');
  const all = starred(lowering, star, scope);
  return star.except.length + star.replace.length + star.rename.length === 0
    ? all
    : modified(lowering, all, star, scope);
}

function starred(lowering: Lowering, { qualifier, start, end }: Syntax.Star, scope: ClauseScope): Columns {
  if (qualifier.length === 0) {
    const columns = joinedColumns(lowering, scope.block, scope.sources, scope);
    return scope.block.mayJoinMore
      ? sideBySide([columns, unknownColumns('Part of the FROM clause is unknown, or could not be read.')])
      : columns;
  }
  const [named] = sourcesNamed(lowering, scope, qualifier);
  if (named) {
    const columns = passedFrom(lowering, named.source, scope);
    return lowering.scoping.usingColumnsLeaveTables
      ? withoutShared(columns, named.source, named.foundIn.block)
      : columns;
  }
  const struct = lowerExpr(lowering, { kind: 'column', parts: qualifier, start, end }, scope);
  return new Columns([], {
    reason: 'The fields of a struct are not known.',
    after: 0,
    suppose: (name) => generated(name, 'element', [struct]),
  });
}

/** Without the columns that USING shares in the source's own join, or in a later one. */
function withoutShared(columns: Columns, source: Source, { sources, sharedAt }: Block): Columns {
  const shared = sources.slice(sources.indexOf(source)).flatMap((each) => sharedAt.get(each) ?? []);
  if (shared.length === 0) return columns;
  const keys = new Set(shared.map(({ key }) => key));
  const suppose = (name: ColumnName): Column | undefined => (keys.has(name.key) ? undefined : columns.find(name));
  return new Columns(
    columns.list.filter(({ key }) => !keys.has(key)),
    columns.gap && { ...columns.gap, after: 0, suppose },
  );
}

function passedFrom(lowering: Lowering, source: Source, scope: ClauseScope | undefined): Columns {
  return source.columns.map((column) => {
    const through: Draft<Column> = passed({ name: column.name, key: column.key }, column, source);
    through.nullability = nullabilityIn(lowering, scope, column, source);
    return through;
  });
}

/** What `*` gives. Each column is passed from its source, or merged from both sides of a full join. */
export function joinedColumns(
  lowering: Lowering,
  block: Block,
  sources: readonly Source[],
  scope?: ClauseScope,
): Columns {
  let parts: Columns[] = [];
  for (const source of sources) {
    const isArrayJoin = source.modifiers.includes('array');
    // ARRAY JOIN with an alias adds no column to a star.
    if (block.testedOnly.has(source) || (isArrayJoin && source.alias)) continue;
    const right = passedFrom(lowering, source, scope);
    const shared = block.sharedAt.get(source);
    if (shared) parts = [joinedByName(lowering, sideBySide(parts), right, shared)];
    else if (isArrayJoin) parts = [overlaid(sideBySide(parts), right.list)];
    else parts.push(right);
  }
  return sideBySide(parts);
}

/** Each of the others takes the place of its namesake. */
function overlaid(columns: Columns, others: readonly Column[]): Columns {
  const list = columns.list.map((column) => others.find(({ key }) => key === column.key) ?? column);
  return new Columns(list, columns.gap);
}

function joinedByName(lowering: Lowering, left: Columns, right: Columns, shared: readonly Column[]): Columns {
  const keys = new Set(shared.map(({ key }) => key));
  const unshared = ({ list, gap }: Columns): Columns =>
    new Columns(
      list.filter(({ key }) => !keys.has(key)),
      gap && { ...gap, after: 0 },
    );
  const { usingColumnsLead } = lowering.scoping;
  if (usingColumnsLead === false) {
    return sideBySide([overlaid(left, shared), ...shared.filter(({ key }) => !left.listed(key)), unshared(right)]);
  }
  const columns = sideBySide([...shared, unshared(left), unshared(right)]);
  const isCertain = usingColumnsLead ?? shared.every(({ key }, index) => left.list[index]?.key === key);
  return isCertain ? columns : columns.inUnknownOrder('It is not known where this engine puts the columns of USING.');
}

type Change = (column: Column) => Column | undefined;

/** After EXCEPT, REPLACE and RENAME. */
function modified(lowering: Lowering, all: Columns, star: Syntax.Star, scope: ClauseScope): Columns {
  const changes = new Map<string, Change>();
  for (const item of star.replace) {
    const replacement = lowerItem(lowering, scope, item);
    changes.set(replacement.key, () => replacement);
  }
  for (const { expression, alias } of star.rename) {
    const { key } = impliedName(lowering, expression);
    const earlier = changes.get(key);
    if (alias) changes.set(key, (column) => passed(lowering.nameOf(alias), earlier?.(column) ?? column));
  }
  for (const identifier of star.except) changes.set(lowering.keyOf(identifier), () => undefined);

  // A column that REPLACE or RENAME names is there, even if the table's columns are not known.
  const unlisted = [...changes.keys()]
    .filter((key) => !all.listed(key))
    .flatMap((key) => all.find({ name: key, key }) ?? []);
  const list = [...all.list, ...unlisted].flatMap((column) => {
    const change = changes.get(column.key);
    return change ? (change(column) ?? []) : column;
  });
  const exceptsUnknown = star.except.some(({ name }) => holdsPlaceholder(name));
  const gap = all.gap ?? (exceptsUnknown ? unknownColumns(UNREAD).gap : undefined);
  const suppose = (name: ColumnName): Column | undefined => (changes.has(name.key) ? undefined : all.find(name));
  return new Columns(list, gap && { ...gap, after: 0, suppose });
}
