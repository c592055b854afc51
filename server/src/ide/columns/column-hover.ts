import { bindingOf, columnOrRivals } from '../../analysis/columns/binding';
import type { Column, ColumnName } from '../../analysis/columns/column';
import { outputColumn, type Output } from '../../analysis/columns/column-query';
import type { Facts } from '../../analysis/columns/fact-values';
import { factsIn, factsOfColumn } from '../../analysis/columns/facts';
import { lineageIn, type Lineage, type Link } from '../../analysis/columns/lineage';
import type { Names } from '../../analysis/columns/names';
import { readersOf } from '../../analysis/columns/readers';
import { outputOf } from '../../analysis/columns/results';
import { declaredColumn } from '../../analysis/columns/shape';
import { lineageOf, trailFrom } from '../../analysis/columns/trail';
import { hasSql } from '../../semantic/sql';
import { grouped } from '../../base/grouped';
import type { Node } from '../../project/handles';
import { knownChildrenOf } from '../graph-state';
import { bullets, code, codeBlock, firstFew, joined, link, md, paragraphs, prose, type Markdown } from '../markdown';
import { displayNameOf, nameLocationOf } from '../node-facts';
import { definitionsOfColumn } from './definitions';
import type { NamedColumn, SqlSubject } from './subject';

const MOST_STEPS = 8;
const MOST_LINES = 12;
/** Each child has to be compiled, and a hover must not wait for hundreds. */
const MOST_CHILDREN = 40;

export function columnHover({ names, column, item, reference }: Extract<SqlSubject, { kind: 'column' }>): Markdown {
  if (column.kind === 'unresolved' && column.candidates.length === 0) return md`${column.reason}`;
  const lineage = lineageIn(names, column);
  const own = ownColumn(names, item ?? column);
  const [only, other] = lineage.links;
  const copied =
    only?.table.node && !other && only.how === 'copy' && only.certain ? { ...only, node: only.table.node } : undefined;
  return paragraphs(
    heading(column.name, own ? factsOfColumn(own.node, own.key) : factsIn(names, reference ?? column)),
    expressionOf({ names, column }),
    (own && documentation(own)) ?? (copied && documentation(copied, true)),
    trail(lineage),
    readers(own ?? copied),
  );
}

export function namedColumnHover(column: NamedColumn): Markdown {
  const { node, name, key } = column;
  const output = outputColumn(node, key);
  return paragraphs(
    heading(name, factsOfColumn(node, key)),
    output && expressionOf(output),
    documentation(column),
    trail(lineageOf(node, key)),
    readers(column),
  );
}

type NodeColumn = ColumnName & { readonly node: Node };

/** What a column is an unchanged copy of. */
function originalsOf(names: Names, column: Column): readonly Column[] {
  if (column.kind === 'passed') return [column.column];
  if (column.kind === 'merged') return column.columns;
  if (column.kind !== 'selected' || column.expression.kind !== 'column') return [];
  const binding = bindingOf(names, column.expression);
  return binding.part === column.expression.parts.length - 1 ? [columnOrRivals(binding)] : [];
}

/** The column, and all that it is an unchanged copy of in this SQL, the nearest first. */
function copiesOf(names: Names, start: Column): Set<Column> {
  const copies = new Set([start]);
  for (const column of copies) for (const original of originalsOf(names, column)) copies.add(original);
  return copies;
}

/** The model's own column that this one becomes, under the same name. */
function ownColumn(names: Names, column: Column): NodeColumn | undefined {
  const { node } = names.sql;
  const output = names.find(outputOf(names), column);
  return node && output && copiesOf(names, output).has(column)
    ? { node, name: output.name, key: output.key }
    : undefined;
}

const NULLS = { 'null literal': 'a NULL is selected', 'case without else': 'a CASE has no ELSE', nullif: 'NULLIF' };

function heading(name: string, { type, dataType, nullability, because }: Facts): Markdown {
  const shownType = dataType ?? type;
  return joined(
    [
      md`**${name || 'column'}**`,
      shownType && code(shownType),
      nullability === 'never' && 'never NULL',
      because && `can be NULL: ${NULLS[because]}`,
    ],
    ' · ',
  );
}

/** The nearest expression that computes the value, here or in a parent that it is copied from. */
function expressionOf(start: Output): Markdown | undefined {
  let output: Output | undefined = start;
  for (let step = 0; output && step < MOST_STEPS; step++) {
    const { names }: Output = output;
    const copies: Column[] = [...copiesOf(names, output.column)];
    const computed = copies.flatMap((each) =>
      each.kind === 'selected' && originalsOf(names, each).length === 0 ? [each.expression] : [],
    );
    const stored = copies.filter((each) => each.kind === 'stored');
    if (computed.length > 0) {
      const texts = new Set(
        computed.slice(0, MOST_LINES).map(({ start, end }) => dedented(names.sql.sql.slice(start, end))),
      );
      const where = step > 0 && names.sql.node && md`Computed in ${displayNameOf(names.sql.node)} as`;
      const union =
        copies.some(({ kind }) => kind === 'merged') &&
        md`
In some rows:
        `;
      return paragraphs(where, union, codeBlock(clipped([...texts].join('\n'))));
    }
    const [only] = stored;
    output = only?.table.node && stored.length === 1 ? outputColumn(only.table.node, only.key) : undefined;
  }
  return undefined;
}

function dedented(text: string): string {
  const [first, ...rest] = text.split(/\r?\n/).filter((line) => line.trim() !== '');
  const indent = rest.reduce((least, line) => Math.min(least, line.search(/\S/)), Infinity);
  return [first, ...rest.map((line) => line.slice(indent))].join('\n');
}

function clipped(text: string): string {
  const shown = text
    .split('\n')
    .slice(0, MOST_LINES)
    .join('\n')
    .slice(0, MOST_LINES * 120);
  return shown === text ? text : `${shown}\n…`;
}

function documentation({ node, name }: NodeColumn, namesNode = false): Markdown | undefined {
  const { description = '', tests = [] } = declaredColumn(node, name) ?? {};
  if (description === '' && tests.length === 0) return undefined;
  const where = namesNode ? md` in ${displayNameOf(node)}` : '';
  return paragraphs(
    prose(description),
    tests.length > 0 && md`**Tests${where}:** ${firstFew(tests, (test) => link(test.name, test.location))}`,
  );
}

function columnLink({ table, name, key }: Pick<Link, 'table' | 'name' | 'key'>): Markdown {
  const { node } = table;
  if (!node) return md`${table.name}.${name}`;
  const [definition] = definitionsOfColumn(node, { name, key });
  const location = definition?.node === node ? definition.location : undefined;
  return link(`${displayNameOf(node)}.${name}`, location ?? nameLocationOf(node));
}

const VERBS = { copy: 'copy of', derived: 'derived from', aggregate: 'aggregate of' };

function madeOf(links: readonly Link[]): Markdown {
  const groups = grouped(links, ({ certain, how }) => `${certain ? '' : 'perhaps '}${VERBS[how]}`);
  return joined(
    [...groups].map(([verb, group]) => md`${verb} ${firstFew(group, columnLink, 6)}`),
    '; ',
  );
}

function trail(lineage: Lineage): Markdown {
  const { steps, links, gaps } = trailFrom(lineage);
  const shown = steps.filter((step) => step.links.length > 0);
  const lines = shown.slice(0, MOST_STEPS).map((step) => md`${columnLink(step.of)}: ${madeOf(step.links)}`);
  if (shown.length > MOST_STEPS) lines.push(md`${shown.length - MOST_STEPS} more steps; in the end, ${madeOf(links)}`);
  return paragraphs(
    lineage.links.length > 0 && md`**Trail:** ${madeOf(lineage.links)}`,
    bullets(lines),
    gaps.length > 0 && md`**The trail is incomplete.** ${gaps.slice(0, 2).join(' ')}`,
  );
}

function readers(column: NodeColumn | undefined): Markdown | undefined {
  const children = column && knownChildrenOf(column.node)?.filter(hasSql);
  if (!column || !children) return undefined;
  const shown = readersOf(column.node, column.key, children.slice(0, MOST_CHILDREN)).flatMap(({ node, columns }) =>
    columns.length === 0
      ? [link(displayNameOf(node), nameLocationOf(node))]
      : columns.map((each) => columnLink({ ...each, table: { name: node.name, node, isThis: false } })),
  );
  const unseen = children.length > MOST_CHILDREN && md`(in the first ${MOST_CHILDREN} of ${children.length} children)`;
  return shown.length > 0 ? joined([md`**Read by:** ${firstFew(shown, (each) => each)}`, unseen], ' ') : undefined;
}
