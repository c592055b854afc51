import type * as Syntax from '../../sql/statement-tree';
import type { ColumnRef } from '../expr';
import type { Cte, Project, Query, SetOperation, Source } from '../relation';
import type { Sql } from '../sql';
import type { Statement } from '../statement';
import { Lowering, type Catalog, type NameObserver, type Star } from './lowering';
import { lowerStatements, variablesIn } from './statements';

/** One piece of SQL with its names resolved. `sql.map.originOf(span)` finds any part of it in the user's files. */
export interface Lowered {
  readonly sql: Sql;
  readonly statements: readonly Statement[];
  /** The rows of its last query, which for a model is the model. */
  readonly query: Query | undefined;

  /** Every column that the SQL names or counts to. A name inside a named window is here once for each use of it. */
  readonly references: readonly ColumnRef[];
  /** Every entry of a FROM clause, select, union, CTE and star, also where nothing reads it. */
  readonly sources: readonly Source[];
  readonly projects: readonly Project[];
  readonly setOperations: readonly SetOperation[];
  readonly ctes: readonly Cte[];
  readonly stars: readonly Star[];

  /** What a statement of the syntax tree became. */
  readonly statementFor: <Written extends Syntax.Statement>(written: Written) => LoweredFrom<Written>;
}

type LoweredFrom<Written> = Written extends { kind: infer Kind extends 'branch' | 'create' | 'loop' | 'routine' }
  ? Extract<Statement, { kind: Kind }>
  : Statement;

function lookupIn(statements: ReadonlyMap<Syntax.Statement, Statement>): Lowered['statementFor'] {
  return <Written extends Syntax.Statement>(written: Written) => {
    const { start, end } = written;
    return (statements.get(written) ?? { kind: 'opaque', isPlaceholder: false, start, end }) as LoweredFrom<Written>;
  };
}

/** The variable that dbt-bigquery declares before a model's query. */
export const LATEST_PARTITION = '_dbt_max_partition';

export function lower(sql: Sql, catalog: Catalog, observe?: NameObserver): Lowered {
  const lowering = new Lowering(sql, catalog, observe);
  if (sql.node) lowering.variables.add(lowering.bareName(LATEST_PARTITION).key);
  for (const name of sql.tree.statements.flatMap(variablesIn)) lowering.variables.add(lowering.keyOf(name));
  const statements = lowerStatements(lowering, sql.tree.statements);
  const query = statements.findLast((statement) => statement.kind === 'select')?.rows;
  const { references, sources, projects, setOperations, ctes, stars } = lowering;
  return {
    sql,
    statements,
    query,
    references,
    sources,
    projects,
    setOperations,
    ctes,
    stars,
    statementFor: lookupIn(lowering.statements),
  };
}
