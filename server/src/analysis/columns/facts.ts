// The coarse type of a value, and whether it can be NULL.
import { catalogColumnsOf } from '../../project/catalog';
import { declarationOf } from '../../project/declaration';
import type { Node } from '../../project/handles';
import { seedColumnsOf } from '../../project/seeds';
import { field, itemsOf, textOf } from '../../project/yaml/tree';
import type { ColumnReference, Expression } from '../../sql/tree';
import { DeepMemo } from '../../base/deep-memo';
import { dialectOfProject } from '../../semantic/sql';
import { bindingOf } from './binding';
import type { Column, Stored } from './column';
import { columnQuery, outputColumn } from './column-query';
import { expressionFacts } from './expression-facts';
import { afterFilters, givesNoRows } from './filters';
import { anyOf, declaredFacts, NOTHING_KNOWN, withoutProof, type Facts } from './fact-values';
import type { Names } from './names';
import { resultOf } from './results';
import type { Input, Scope } from './scopes';
import { columnNamed, declaredColumn } from './shape';

/** Of an expression in any clause, or of a column. */
export function factsIn(names: Names, value: Expression | Column): Facts {
  const inference = new Inference(names, true);
  return 'key' in value ? inference.column(value) : inference.expression(value, undefined);
}

/** By the column's key. What the SQL shows comes first, then `data_type`, then the catalog. A `not_null` test wins. */
export const factsOfColumn: (node: Node, key: string) => Facts = columnQuery(
  (node, key) => {
    const output = outputColumn(node, key);
    const inferred = output ? new Inference(output.names, false).column(output.column) : NOTHING_KNOWN;
    const declared = declaredFacts(
      declaredType(node, key),
      dialectOfProject(node.project),
      isDeclaredNotNull(node, key),
    );
    const { type, dataType } =
      inferred.type && (inferred.dataType || inferred.type !== declared.type) ? inferred : declared;
    const { nullability, because } = declared.nullability === 'never' ? declared : inferred;
    return { type, dataType: dataType ?? (type ? undefined : inferred.dataType), nullability, because };
  },
  (a, b) =>
    a.type === b.type && a.dataType === b.dataType && a.nullability === b.nullability && a.because === b.because,
);

function declaredType(node: Node, key: string): string | undefined {
  const inSeed = node.kind === 'seed' ? columnNamed(seedColumnsOf(node) ?? [], key) : undefined;
  return (
    inSeed?.dataType ?? declaredColumn(node, key)?.dataType ?? columnNamed(catalogColumnsOf(node) ?? [], key)?.dataType
  );
}

function isDeclaredNotNull(node: Node, key: string): boolean {
  const tested = declarationOf(node)
    .tests.filter(({ name, config }) => name === 'not_null' && !config.has('where'))
    .map((test) => ({ name: test.column ?? textOf(test.arguments.get('column_name')) ?? '' }));
  const constraints = itemsOf(field(declaredColumn(node, key)?.properties, 'constraints'));
  return (
    columnNamed(tested, key) !== undefined ||
    constraints.some((constraint) => ['not_null', 'primary_key'].includes(textOf(field(constraint, 'type')) ?? ''))
  );
}

export class Inference {
  private readonly memo = new DeepMemo();
  private readonly known = new Map<Column, Facts>();

  /** `readsThis` is false while the facts of the model's own table are being worked out. */
  constructor(
    readonly names: Names,
    private readonly readsThis: boolean,
  ) {}

  column(column: Column): Facts {
    return this.memo.get(this.known, column, NOTHING_KNOWN, () => this.infer(column));
  }

  expression(expression: Expression, scope: Scope | undefined): Facts {
    if (expression.kind === 'column') return this.reference(expression);
    if (expression.kind !== 'query') return expressionFacts(expression, scope, this);
    const [only, other] = resultOf(this.names, expression).list;
    // A subquery that finds no row gives NULL.
    return only && !other ? { ...withoutProof(this.column(only)), nullability: 'unknown' } : NOTHING_KNOWN;
  }

  private infer(column: Column): Facts {
    switch (column.kind) {
      case 'selected': {
        const facts = this.expression(column.expression, column.scope);
        return column.scope && givesNoRows(column.scope) ? withoutProof(facts) : facts;
      }
      case 'passed':
        return this.seenFrom(column.scope, column.input, column.column);
      case 'merged': {
        const facts = anyOf(column.columns.map((each) => this.column(each)));
        const keepsEveryRow =
          column.by === 'values' || column.operation?.operators.every(({ name }) => name === 'union');
        return keepsEveryRow ? facts : withoutProof(facts);
      }
      case 'stored':
        return this.stored(column);
      default:
        return NOTHING_KNOWN;
    }
  }

  private stored({ table, key, dataType, notNull }: Stored): Facts {
    const node = table.isThis && !this.readsThis ? undefined : this.names.nodeBehind(table);
    return node ? factsOfColumn(node, key) : declaredFacts(dataType, this.names.sql.dialect, notNull === true);
  }

  private reference(reference: ColumnReference): Facts {
    const { column, input, part } = bindingOf(this.names, reference);
    if (part < reference.parts.length - 1) return NOTHING_KNOWN;
    const view = this.names.scopes.views.get(reference);
    const isFiltered = view?.kind === 'clause' && !['where', 'on', 'from'].includes(view.clause);
    return this.seenFrom(isFiltered ? view.scope : undefined, input, column);
  }

  /** A column as it is after the joins and filters of a scope. */
  private seenFrom(scope: Scope | undefined, input: Input | undefined, column: Column): Facts {
    const facts = this.column(column);
    const isRecursive = input?.reads.kind === 'cte' && input.reads.recursive;
    const mayBeMissing = input?.optional && !this.names.sql.dialect.defaultsInPlaceOfNull;
    const joined: Facts =
      (isRecursive || mayBeMissing) && facts.nullability === 'never' ? { ...facts, nullability: 'unknown' } : facts;
    return scope ? afterFilters(this.names, scope, { column, input }, joined) : joined;
  }
}
