// Takes a statement with changes in its CTEs apart, into plain statements in the order in which Postgres runs them.
import { reachable } from '../base/reachable';
import { dottedName } from '../sql/names';
import type { Delete, Insert, Merge, Statement, Update } from '../sql/statement-tree';
import type { Cte, Query, TableName } from '../sql/tree';
import { findAll } from '../sql/walk';
import { queryOfTable, returnedBy, type TypeNameOf } from './returning';
import { statementAt, tableAt } from './rewriting';

type Change = Insert | Update | Delete | Merge;
type Whole = Query | Change;

/** What an instruction is of such a statement. All its parts read the tables as they were before the first. */
export interface CtePart {
  readonly whole: Whole;
  /** It stores the RETURNING of an update or a delete that comes next, or of an insert that came last. */
  readonly returns?: 'found rows' | 'written rows';
}

interface PartStatement extends CtePart {
  readonly statement: Statement;
  readonly obstacle?: string | undefined;
}

const isChange = (body: Cte['body'] | Whole): body is Change => 'returning' in body;

export const hasChangesInCtes = (statement: Statement): statement is Whole =>
  'ctes' in statement && statement.ctes.some(({ body }) => isChange(body));

function targetOf(change: Change): TableName | undefined {
  const relation = change.kind === 'insert' ? change.table : change.target.relation;
  return relation.kind === 'table' ? relation : undefined;
}

class Splitter {
  readonly parts: PartStatement[] = [];
  private readonly added = new Set<Cte>();
  /** The statement without its WITH clause. */
  private readonly main: Whole;

  constructor(
    private readonly whole: Whole,
    private readonly typeNameOf: TypeNameOf,
  ) {
    this.main = { ...whole, ctes: [] };
    this.addChangesReadBy(this.main);
    this.parts.push({ whole, statement: this.withCtes(this.main), obstacle: this.obstacleOf(this.main) });
    // A change that nothing has read is made after the main statement, and the last of them first.
    for (const cte of whole.ctes.toReversed()) this.addChange(cte);
  }

  /** The CTEs that a body names itself. */
  private ctesNamedIn(body: Cte['body'] | Whole): Cte[] {
    const { ctes, recursive } = this.whole;
    const position = ctes.findIndex((cte) => cte.body === body);
    const visible = recursive || position < 0 ? ctes : ctes.slice(0, position);
    const target = isChange(body) ? targetOf(body) : undefined;
    const tables = findAll(body, 'table').filter((table) => table !== target);
    const names = new Set(tables.map(({ parts }) => dottedName(parts).toLowerCase()));
    return visible.filter(({ name }) => names.has(name.name.toLowerCase()));
  }

  /** Those that it reads, also through plain CTEs, in written order. */
  private ctesReadBy(body: Whole): Cte[] {
    const read = reachable(this.ctesNamedIn(body), (cte) => (isChange(cte.body) ? [] : this.ctesNamedIn(cte.body)));
    return this.whole.ctes.filter((cte) => read.has(cte));
  }

  private addChangesReadBy(body: Whole): void {
    for (const cte of this.ctesReadBy(body)) this.addChange(cte);
  }

  private addChange(cte: Cte): void {
    const { whole } = this;
    if (!isChange(cte.body) || this.added.has(cte)) return;
    this.added.add(cte);
    this.addChangesReadBy(cte.body);
    const change = this.withCtes(cte.body);
    const isRead = this.bodies.some((body) => this.ctesReadBy(body).includes(cte));
    const given = isRead && change.kind !== 'merge' ? returnedBy(change, this.typeNameOf) : undefined;
    const obstacle = isRead && !given ? 'This form of RETURNING' : this.obstacleOf(cte.body);
    const own = { whole, statement: change, obstacle };
    if (!given) {
      this.parts.push(own);
      // What reads the CTE must depend on its obstacle.
      if (isRead) this.parts.push({ whole, statement: this.storing(cte, this.rowsOf(cte)), obstacle });
    } else if (change.kind === 'insert') {
      this.parts.push(own, { whole, statement: this.storing(cte, given), returns: 'written rows' });
    } else {
      this.parts.push({ whole, statement: this.storing(cte, given), returns: 'found rows' }, own);
    }
  }

  private get bodies(): Whole[] {
    return [this.main, ...this.whole.ctes.map(({ body }) => body).filter(isChange)];
  }

  /** A merge is run on its whole table, and so would see what another part has done to that. */
  private obstacleOf(body: Whole): string | undefined {
    if (body.kind !== 'merge') return undefined;
    const nameOf = (change: Change): string | undefined => targetOf(change)?.parts.at(-1)?.name.toLowerCase();
    const others = this.bodies.filter(isChange).filter((other) => other !== body);
    return others.some((other) => nameOf(other) === nameOf(body))
      ? 'A MERGE beside another change of its table'
      : undefined;
  }

  /** With the CTEs that it reads. One that is a change reads what that has returned. */
  private withCtes<Body extends Whole>(body: Body): Body {
    const read = this.ctesReadBy(body).map((cte) => (isChange(cte.body) ? { ...cte, body: this.rowsOf(cte) } : cte));
    return { ...body, recursive: body.recursive || this.whole.recursive, ctes: [...read, ...body.ctes] };
  }

  private tableOf(cte: Cte): TableName {
    return tableAt(cte.body, `rehearsal_returned_${this.whole.start}_${this.whole.ctes.indexOf(cte)}`);
  }

  private rowsOf(cte: Cte): Query {
    return queryOfTable(cte.body, this.tableOf(cte));
  }

  private storing(cte: Cte, query: Query): Statement {
    const creation = statementAt(cte.body, 'create or replace temporary table kept as select 1', {
      kept: this.tableOf(cte),
    });
    return creation.kind === 'create' ? { ...creation, query } : creation;
  }
}

export const partsOf = (whole: Whole, typeNameOf: TypeNameOf): readonly PartStatement[] =>
  new Splitter(whole, typeNameOf).parts;
