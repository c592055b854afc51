// What a statement, or one part of it, shows about the rows that it picks. Tables are known by their ids.
import { once } from '../../base/query';
import type { Expression } from '../../sql/tree';
import { walk, type SqlNode } from '../../sql/walk';
import { bindingOf } from '../columns/binding';
import { lineageIn, type Link } from '../columns/lineage';
import type { Names } from '../columns/names';
import type { Input } from '../columns/scopes';
import { conjunctsOf, excludingSubquery, testedForNull } from '../../semantic/scripts/conditions';
import { tableNamed } from '../../semantic/table';
import { idIn } from './table-ids';

/** Rows of some tables are kept only where no row of others matches. */
export interface AntiJoin {
  readonly kept: ReadonlySet<string>;
  readonly excluded: ReadonlySet<string>;
}

interface Origin extends Pick<Link, 'key' | 'how'> {
  readonly table: string;
}

interface Comparison {
  /** `<>` stands for every way to ask whether two values differ, and `=` for `IN` and `NOT IN` too. */
  readonly operator: '=' | '<>' | '<' | '>';
  readonly left: Expression;
  readonly right: Expression;
}

const OPERATORS = new Map<string, Comparison['operator']>([
  ['=', '='],
  ['in', '='],
  ['not in', '='],
  ['is not distinct from', '='],
  ['<>', '<>'],
  ['is distinct from', '<>'],
  ['<', '<'],
  ['<=', '<'],
  ['>', '>'],
  ['>=', '>'],
]);

const MIRRORED = { '=': '=', '<>': '<>', '<': '>', '>': '<' } as const;

function comparisonsAt(node: SqlNode): Comparison[] {
  const between = (operator: Comparison['operator'] | undefined, left?: Expression, right?: Expression) =>
    operator && left && right ? [{ operator, left, right }] : [];
  if (node.kind === 'call' && node.name === 'decode') return between('<>', node.args[0], node.args[1]);
  if (node.kind === 'set-operation' && node.operators[0]?.name === 'except') {
    const [left = [], right = []] = node.arms.map((arm) =>
      arm.kind === 'select' && arm.from.length === 0 ? arm.items : [],
    );
    return left.flatMap((item, index) => between('<>', item.expression, right[index]?.expression));
  }
  if (node.kind !== 'operation') return [];
  const [first, second, third] = node.operands;
  if (node.operator === 'between') return [...between('>', first, second), ...between('<', first, third)];
  if (node.operator === 'not' && first?.kind === 'operation' && first.operator === '<=>') {
    return between('<>', first.operands[0], first.operands[1]);
  }
  return between(OPERATORS.get(node.operator), first, second);
}

const inputsByRelation = once(
  ({ scopes }: Names) =>
    new Map<SqlNode, Input>(
      [...scopes.all.values()].flatMap(({ inputs }) => inputs.map((input) => [input.source.relation, input] as const)),
    ),
);

export class Rows {
  /** Those of the CTEs that it reads too, and of no others. */
  readonly nodes: SqlNode[] = [];
  readonly tables = new Set<string>();
  private readonly links = new Map<Expression, readonly Origin[]>();

  constructor(
    readonly names: Names,
    roots: readonly (SqlNode | undefined)[],
  ) {
    const waiting = new Set(roots);
    for (const root of waiting) {
      if (!root) continue;
      walk(root, (node) => {
        if (node.kind === 'cte') return false;
        this.nodes.push(node);
        const reads = node.kind === 'table' ? inputsByRelation(names).get(node)?.reads : undefined;
        if (reads?.kind === 'cte') waiting.add(reads.cte.body);
        if (reads?.kind === 'table') this.tables.add(idIn(names.sql, tableNamed(names.sql, reads.table)));
        return true;
      });
    }
  }

  private tablesUnder(node: SqlNode | undefined): ReadonlySet<string> {
    return new Rows(this.names, [node]).tables;
  }

  /** Each from both sides, so that a caller need only look at one. */
  get comparisons(): Comparison[] {
    return this.nodes
      .flatMap(comparisonsAt)
      .flatMap((each) => [each, { operator: MIRRORED[each.operator], left: each.right, right: each.left }]);
  }

  /** The columns of tables that a value is made of. */
  linksOf(value: Expression): readonly Origin[] {
    const links =
      this.links.get(value) ??
      lineageIn(this.names, value, { trustsSubqueries: true })
        .links.filter(({ certain }) => certain)
        .map(({ table, key, how }) => ({ table: idIn(this.names.sql, table), key, how }));
    this.links.set(value, links);
    return links;
  }

  /** The keys of the table's columns that are compared with another table's. */
  compared(table: string, operator: Comparison['operator']): Set<string> {
    const isOwn = (link: Origin) => link.table === table;
    return new Set(
      this.comparisons
        .filter((each) => each.operator === operator && this.linksOf(each.right).some((link) => !isOwn(link)))
        .flatMap(({ left }) => this.linksOf(left).filter(isOwn))
        .map(({ key }) => key),
    );
  }

  get antiJoins(): AntiJoin[] {
    return this.nodes.flatMap((node) => {
      if (node.kind === 'set-operation' && node.operators[0]?.name === 'except') {
        return { kept: this.tablesUnder(node.arms[0]), excluded: this.tablesUnder(node.arms[1]) };
      }
      if (node.kind !== 'select' && node.kind !== 'update' && node.kind !== 'delete') return [];
      const [first, ...joined] = this.names.scopes.all.get(node)?.inputs ?? [];
      const conditions = conjunctsOf(node.where);
      const excluded = [
        ...joined.filter((input) => this.isUnmatched(input, conditions)).map(({ source }) => source.relation),
        ...conditions.flatMap((condition) => excludingSubquery(condition) ?? []),
      ];
      return excluded.map((each) => ({
        kept: this.tablesUnder(first?.source.relation),
        excluded: this.tablesUnder(each),
      }));
    });
  }

  private isUnmatched(input: Input, conditions: readonly Expression[]): boolean {
    const testsForNull = (condition: Expression): boolean => {
      const tested = testedForNull(condition);
      return tested !== undefined && bindingOf(this.names, tested).input === input;
    };
    return input.source.join === 'anti' || (input.optional && conditions.some(testsForNull));
  }

  /** Only the last row of each key is kept. */
  get keepsLatest(): boolean {
    const isRecency = (node: SqlNode): boolean =>
      node.kind === 'call' &&
      node.name === 'row_number' &&
      node.over?.orderBy[0]?.descending === true &&
      node.over.partitionBy.length > 0;
    const definitionOf = (value: Expression): SqlNode => {
      const column = value.kind === 'column' ? bindingOf(this.names, value).column : undefined;
      return column?.kind === 'selected' ? column.expression : value;
    };
    return (
      this.nodes.some((node) => node.kind === 'query' && node.limitBy && node.orderBy.some((by) => by.descending)) ||
      this.comparisons.some(
        ({ operator, left, right }) =>
          operator === '=' && right.kind === 'literal' && right.value === '1' && isRecency(definitionOf(left)),
      )
    );
  }
}
