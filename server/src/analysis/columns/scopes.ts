// Which tables each part of a statement can see.
import type { Delete, Insert, Merge, Update } from '../../sql/statement-tree';
import type {
  ColumnReference,
  Cte,
  Expression,
  Identifier,
  Lambda,
  Pivot,
  Query,
  QueryBody,
  Select,
  Source,
  Star,
  TableName,
} from '../../sql/tree';
import type { SqlNode } from '../../sql/walk';

export interface Scope {
  /** A query is the scope of the ORDER BY after its set operation, and a pivot of its own expressions. */
  readonly owner: Select | Insert | Update | Delete | Merge | Query | Pivot;
  /** In written order, with bracketed joins laid flat. The target of a change comes first. */
  readonly inputs: readonly Input[];
  /** The query whose body is this select, and which holds its ORDER BY and LIMIT. */
  readonly query?: Query | undefined;
}

/** One entry of a FROM clause. */
export interface Input {
  readonly source: Source;
  /** What qualifies its columns: its alias, or the last part of its name. */
  readonly name: Identifier | undefined;
  readonly reads:
    | { readonly kind: 'table'; readonly table: TableName }
    /** `recursive` where a CTE reads itself. */
    | { readonly kind: 'cte'; readonly cte: Cte; readonly recursive: boolean }
    | { readonly kind: 'query'; readonly query: Query }
    /** A table function, an array to unnest, a file, or something unread. */
    | { readonly kind: 'function'; readonly expression: Expression };
  /** An outer join may find no row of it. */
  readonly optional: boolean;
}

/** `target` is a column that a change writes, and `from` an argument of a lateral source. */
export type Clause =
  'select' | 'from' | 'on' | 'where' | 'group by' | 'having' | 'qualify' | 'window' | 'order by' | 'target';

/** What is in view at a point of a statement: one layer, and then those around it. */
export type View = { readonly outer: View | undefined } & (
  | { readonly kind: 'clause'; readonly scope: Scope; readonly clause: Clause }
  | { readonly kind: 'lambda'; readonly lambda: Lambda }
  /** The first `count` CTEs of a WITH. `within` is the next one, inside its own recursive arms. */
  | { readonly kind: 'with'; readonly ctes: CteList; readonly count: number; readonly within?: Cte }
);

interface CteList {
  readonly list: readonly Cte[];
  readonly positions: ReadonlyMap<string, number>;
  /** Each can also read those after it. */
  readonly seeLater: boolean;
}

export interface Scopes {
  /** By owner, in written order. */
  readonly all: ReadonlyMap<SqlNode, Scope>;
  /** For every column reference, star and table name. */
  readonly views: ReadonlyMap<ColumnReference | Star | TableName, View | undefined>;
  /** The keys of what a script's procedural code declares, assigns or loops over, anywhere in it. */
  readonly variables: ReadonlySet<string>;
}

/** The CTE of that name in one layer of a view. */
export function cteIn(view: View, key: string): Cte | undefined {
  if (view.kind !== 'with') return undefined;
  const position = view.ctes.positions.get(key);
  if (position === undefined) return undefined;
  const cte = view.ctes.list[position];
  return (view.ctes.seeLater ? position !== view.count : position < view.count) || cte === view.within
    ? cte
    : undefined;
}

/** The body without the brackets and the WITH clauses around it. */
export function innermost(body: QueryBody): Exclude<QueryBody, Query> {
  return body.kind === 'query' ? innermost(body.body) : body;
}

/** ClickHouse's `WITH 1 AS x` names a value. */
export const namesRows = ({ body }: Cte): boolean =>
  ['query', 'insert', 'update', 'delete', 'merge', 'placeholder', 'opaque'].includes(body.kind);
