import { lineageIn, type Lineage, type ColumnLink } from '../../analysis/lineage/links';
import { readersOfColumn } from '../../analysis/lineage/readers';
import { lineageOf, trailFrom } from '../../analysis/lineage/trail';
import { reachable } from '../../base/reachable';
import type { Column, ColumnName } from '../../semantic/column';
import { outputColumn, type OutputColumn } from '../../semantic/column-query';
import { declaredColumn } from '../../semantic/declared-columns';
import { copiedFrom, isColumn, type Value } from '../../semantic/follow';
import type { Lowered } from '../../semantic/lower/lower';
import type { Typed } from '../../semantic/nullability';
import { columnOfNode } from '../../semantic/schema';
import { hasSql } from '../../semantic/sql';
import { grouped } from '../../base/grouped';
import type { Node } from '../../project/handles';
import { knownChildrenOf } from '../graph-state';
import { bullets, code, codeBlock, firstFew, joined, link, md, paragraphs, prose, type Markdown } from '../markdown';
import { displayNameOf, nameLocationOf } from '../node-facts';
import { definitionsOfColumn } from '../columns/definitions';
import type { NamedColumn, SqlSubject } from '../columns/subject';

const MOST_STEPS = 8;
const MOST_LINES = 12;
/** Each child has to be compiled, and a hover must not wait for hundreds. */
const MOST_CHILDREN = 40;

export function columnHover({ lowered, column, item, reference }: Extract<SqlSubject, { kind: 'column' }>): Markdown {
  if (column.kind === 'unresolved' && column.candidates.length === 0) return md`${column.reason}`;
  const lineage = lineageIn(reference ?? column);
  const own = ownColumn(lowered, item ?? column);
  const [only, other] = lineage.links;
  const copied =
    only?.table.node && !other && only.how === 'copy' && only.certain ? { ...only, node: only.table.node } : undefined;
  return paragraphs(
    heading(column.name, (own && columnOfNode(own.node, own.name)) ?? reference ?? column),
    expressionOf({ lowered, column }),
    (own && documentation(own)) ?? (copied && documentation(copied, true)),
    trail(lineage),
    readers(own ?? copied),
  );
}

export function namedColumnHover(column: NamedColumn): Markdown {
  const { node, name, key } = column;
  const output = outputColumn(node, key);
  return paragraphs(
    heading(name, column),
    output && expressionOf(output),
    documentation(column),
    trail(lineageOf(node, key)),
    readers(column),
  );
}

type NodeColumn = ColumnName & { readonly node: Node };

/** The column, and all that it is an unchanged copy of in this SQL, the nearest first. */
const copiesOf = (column: Column): Set<Value> =>
  reachable<Value>([column], (value) => (value.kind === 'unresolved' ? [] : copiedFrom(value)));

/** The model's own column that this one becomes, under the same name. */
function ownColumn(lowered: Lowered, column: Column): NodeColumn | undefined {
  const { node } = lowered.sql;
  const output = lowered.query?.columns.find(column);
  return node && output && copiesOf(output).has(column) ? { node, name: output.name, key: output.key } : undefined;
}

const NULLS = { 'null literal': 'a NULL is selected', 'case without else': 'a CASE has no ELSE', nullif: 'NULLIF' };

/** A type is shown only where it is exact. */
function heading(name: string, { type, nullability }: Typed): Markdown {
  return joined(
    [
      md`**${name || 'column'}**`,
      type?.name && code(type.name),
      nullability.kind === 'never' && 'never NULL',
      nullability.kind === 'sometimes' && `can be NULL: ${NULLS[nullability.because]}`,
    ],
    ' · ',
  );
}

/** The nearest expression that computes the value, here or in a parent that it is copied from. */
function expressionOf(start: OutputColumn): Markdown | undefined {
  let output: OutputColumn | undefined = start;
  for (let step = 0; output && step < MOST_STEPS; step++) {
    const { lowered } = output;
    const copies: Value[] = [...copiesOf(output.column)];
    const computed = copies.flatMap((each) => (isColumn(each) || each.kind === 'column' ? [] : each));
    const stored = copies.filter((each) => each.kind === 'stored');
    if (computed.length > 0) {
      const texts = new Set(
        computed.slice(0, MOST_LINES).map(({ start, end }) => dedented(lowered.sql.sql.slice(start, end))),
      );
      const where = step > 0 && lowered.sql.node && md`Computed in ${displayNameOf(lowered.sql.node)} as`;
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

function columnLink({ table, name, key }: Pick<ColumnLink, 'table' | 'name' | 'key'>): Markdown {
  const { node } = table;
  if (!node) return md`${table.name}.${name}`;
  const [definition] = definitionsOfColumn(node, { name, key });
  const location = definition?.node === node ? definition.location : undefined;
  return link(`${displayNameOf(node)}.${name}`, location ?? nameLocationOf(node));
}

const VERBS = { copy: 'copy of', derived: 'derived from', aggregate: 'aggregate of' };

function madeOf(links: readonly ColumnLink[]): Markdown {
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
  const shown = readersOfColumn(column.node, column.key, children.slice(0, MOST_CHILDREN)).flatMap(
    ({ node, columns }) =>
      columns.length === 0
        ? [link(displayNameOf(node), nameLocationOf(node))]
        : columns.map((each) => columnLink({ ...each, table: { name: node.name, node, isThis: false } })),
  );
  const unseen = children.length > MOST_CHILDREN && md`(in the first ${MOST_CHILDREN} of ${children.length} children)`;
  return shown.length > 0 ? joined([md`**Read by:** ${firstFew(shown, (each) => each)}`, unseen], ' ') : undefined;
}
