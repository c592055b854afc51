// One canonical form of an expression, for rules that compare meaning and not text.
import { createHash } from 'node:crypto';
import { distinctBy } from '../../base/distinct';
import { holdsPlaceholder } from '../../base/unknown';
import { byWord } from '../../base/word-set';
import type { Node } from '../../project/handles';
import type { Call, Expression, Operation } from '../../sql/tree';
import { forEachChild, type SqlNode } from '../../sql/walk';
import { DeepMemo } from '../../base/deep-memo';
import { tableId, tableNamed, type Table } from '../../semantic/table';
import { bindingOf } from './binding';
import type { Column } from './column';
import { columnQuery, outputColumn } from './column-query';
import type { Names } from './names';
import { starResult } from './results';
import { canonicalType } from './types';

/**
 * Layout, case, aliases, brackets and the spelling of casts are gone, and each column is replaced by what defines it.
 * Equal parts are shared, so written out as a tree a form can be huge: if you recurse, remember results by `key`.
 * It holds no location. Filters and joins are no part of it, so both sides of a self join have the same form.
 */
export interface Form {
  /**
   * `string` and `literal` (a number, `true`, `false` or `null`) are constants, and `word` is a keyword or a parameter.
   * `either` is any of its arguments, as in a union. `other` is CASE, a subquery, a window and the like.
   */
  readonly kind:
    'column' | 'string' | 'literal' | 'word' | 'call' | 'operation' | 'cast' | 'either' | 'other' | 'unknown';
  /** The column's key, the constant, the function, the operator, the canonical type, or the kind of the tree's node. */
  readonly name: string;
  readonly args: readonly Form[];
  /** Of a column. */
  readonly table?: Table | undefined;
  /** Two forms are the same when their keys are, in the working copy and in the baseline alike. It is always short. */
  readonly key: string;
  /** False if any part of it is unknown. */
  readonly known: boolean;
}

const LONGEST_KEY = 200;

export function makeForm(kind: Form['kind'], name: string, args: readonly Form[] = [], table?: Table): Form {
  const text = `${kind} ${JSON.stringify(name)}(${table ? JSON.stringify(tableId(table)) : args.map(({ key }) => key).join()})`;
  const key = text.length > LONGEST_KEY ? createHash('sha1').update(text).digest('base64') : text;
  return { kind, name, args, table, key, known: kind !== 'unknown' && args.every(({ known }) => known) };
}

/** Columns are followed through CTEs as far as `tables`, or on through the project's models to their `sources`. */
export function formOf(names: Names, value: Expression | Column, upTo: 'tables' | 'sources' = 'tables'): Form {
  const former = new Former(names, upTo);
  return 'key' in value ? former.column(value) : former.node(value);
}

/** A column of a node, in terms of its sources. Stays the same object while its meaning does. */
export const formOfColumn: (node: Node, key: string) => Form = columnQuery(
  (node, key) => {
    const output = outputColumn(node, key);
    if (output) return formOf(output.names, output.column, 'sources');
    return makeForm('column', key, [], { name: node.name, node, isThis: false });
  },
  (a, b) => a.key === b.key,
);

const SYNONYMS = byWord({
  coalesce: 'ifnull nvl',
  substring: 'substr',
  upper: 'ucase',
  lower: 'lcase',
  if: 'iff iif',
  current_timestamp: 'now getdate',
  current_date: 'today',
});

/** Functions that are casts when they have one argument. */
const CASTS = byWord({ date: 'date todate to_date', varchar: 'tostring to_varchar' });

const ASSOCIATIVE = new Set(['and', 'or', '||']);
const CIRCULAR = makeForm('unknown', 'circular');

class Former {
  private readonly memo = new DeepMemo();
  private readonly forms = new Map<Column, Form>();

  constructor(
    private readonly names: Names,
    private readonly upTo: 'tables' | 'sources',
  ) {}

  column(column: Column): Form {
    return this.memo.get(this.forms, column, CIRCULAR, () => this.define(column));
  }

  private define(column: Column): Form {
    switch (column.kind) {
      case 'selected':
        return this.node(column.expression);
      case 'passed': {
        const inner = this.column(column.column);
        return column.input?.reads.kind === 'cte' && column.input.reads.recursive
          ? makeForm('other', 'recursion', [inner])
          : inner;
      }
      case 'stored': {
        const node = this.upTo === 'sources' && !column.table.isThis ? this.names.nodeBehind(column.table) : undefined;
        return node ? formOfColumn(node, column.key) : makeForm('column', column.key, [], column.table);
      }
      case 'merged': {
        const forms = distinctBy(this.columns(column.columns), ({ key }) => key);
        return forms.length === 1 && forms[0] ? forms[0] : makeForm('either', column.by, forms);
      }
      case 'generated': {
        const from = [...column.from.map((each) => this.node(each)), ...this.columns(column.columns ?? [])];
        return makeForm('other', `${column.by} ${column.key}`, from);
      }
      case 'unresolved':
        return makeForm('unknown', column.key, this.columns(column.candidates));
    }
  }

  private columns(columns: readonly Column[]): Form[] {
    return columns.map((column) => this.column(column));
  }

  node(node: SqlNode): Form {
    const { sql, scopes } = this.names;
    switch (node.kind) {
      case 'column': {
        const { column, input, part } = bindingOf(this.names, node);
        const form = this.column(
          input?.reads.kind === 'cte' && input.reads.recursive ? { ...column, kind: 'passed', column, input } : column,
        );
        return node.parts
          .slice(part + 1)
          .reduce((of, field) => makeForm('other', `field ${this.names.keyOf(field)}`, [of]), form);
      }
      case 'literal':
        if (holdsPlaceholder(node.value)) return makeForm('unknown', node.value);
        return makeForm(node.type === 'string' ? 'string' : 'literal', node.value);
      case 'keyword':
        return makeForm('word', node.word);
      case 'parameter':
        return makeForm('word', node.text);
      case 'cast':
        return cast(canonicalType(node.type.text), this.node(node.operand));
      case 'call':
        return this.call(node);
      case 'operation':
        return this.operation(node);
      case 'item':
        return this.node(node.expression);
      case 'table':
        return makeForm('other', tableId(tableNamed(sql, node)));
      case 'star': {
        const view = scopes.views.get(node);
        if (view?.kind !== 'clause') return makeForm('word', '*');
        const { list, gap } = starResult(this.names, node, view.scope);
        return makeForm(gap ? 'unknown' : 'other', 'star', this.columns(list));
      }
      case 'placeholder':
      case 'opaque':
        return makeForm('unknown', sql.sql.slice(node.start, node.end).replace(/\s+/g, ' '));
      default:
        return makeForm('other', `${node.kind} ${this.detailOf(node)}`.trim(), this.children(node));
    }
  }

  private children(node: SqlNode): Form[] {
    const forms: Form[] = [];
    forEachChild(node, (child) => forms.push(this.node(child)));
    return forms;
  }

  /** What a node means beyond its children. */
  private detailOf(node: SqlNode): string {
    switch (node.kind) {
      case 'case':
        return node.operand ? 'of' : '';
      case 'interval':
        return node.unit ?? '';
      case 'field':
        return this.names.keyOf(node.field);
      case 'named':
        return this.names.keyOf(node.name);
      case 'ordering':
        return node.descending ? 'desc' : '';
      case 'window':
        return `${node.base?.name ?? ''} ${node.frame?.kind === 'frame' ? [node.frame.unit, node.frame.from.side, node.frame.to.side].join() : ''}`;
      case 'source':
        return node.join ?? '';
      case 'select':
        return node.distinct ? 'distinct' : '';
      default:
        return '';
    }
  }

  private call(call: Call): Form {
    if (call.name === 'count' && call.args[0]?.kind === 'star' && !call.distinct) {
      return this.call({ ...call, args: [] });
    }
    const args = this.children(call);
    const type = args.length === 1 ? CASTS.get(call.name) : undefined;
    if (type && args[0]) return cast(type, args[0]);
    const name = SYNONYMS.get(call.name) ?? call.name;
    return makeForm('call', call.distinct ? `${name} distinct` : name, args);
  }

  private operation(operation: Operation): Form {
    return makeForm(
      'operation',
      operation.operator,
      flatOperands(operation).map((operand) => this.node(operand)),
    );
  }
}

const cast = (type: string, operand: Form): Form =>
  operand.kind === 'cast' && operand.name === type ? operand : makeForm('cast', type, [operand]);

/** `(a || b) || c` has three. Only what is written in one place is laid flat, so that shared parts stay shared. */
function flatOperands({ operator, operands }: Operation): Expression[] {
  const chains = operands.length > 1 && (ASSOCIATIVE.has(operator) || '+-*/'.includes(operator));
  return operands.flatMap((operand, index) =>
    chains &&
    operand.kind === 'operation' &&
    operand.operator === operator &&
    operand.operands.length > 1 &&
    (index === 0 || ASSOCIATIVE.has(operator))
      ? flatOperands(operand)
      : [operand],
  );
}
