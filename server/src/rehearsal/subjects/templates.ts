// Renders a model and its hooks for one run, and answers the queries that they send from the stage.
import { timeOfText } from '../../analysis/time/calendar';
import type { QueryResult } from '../../compile/context/result-table';
import type { Hook } from '../../compile/hooks';
import { rehearsed, type Occasion, type Rehearsed } from '../../compile/rehearsed';
import { Moment } from '../../jinja/modules/moment';
import { Float, type Value } from '../../jinja/values/value';
import type { Node } from '../../project/handles';
import type { Query } from '../../semantic/relation';
import { sqlFrom, type Sql } from '../../semantic/sql';
import type { SqlType } from '../../semantic/types/type';
import { readsClock } from '../duckdb/variables';
import type { Cell, Rows } from '../engine';
import { queryOfSeeds } from '../given/seed-queries';
import { NotRun } from '../not-run';
import type { Stage } from '../stage';
import { HookRunner } from './hook-runner';

export const MOST_QUERIES = 20;

const CATALOG = /(?:^|\.)(?:information_schema|pg_catalog|system|sys)\./i;

function valueOf(cell: Cell, type: SqlType | undefined): Value {
  if (cell === null) return null;
  if (type?.family === 'boolean') return cell === 'true';
  if (type?.family === 'integer') return Number(cell);
  if (type?.family === 'float' || type?.family === 'decimal') return new Float(Number(cell));
  if (type?.family !== 'date' && type?.family !== 'timestamp') return cell;
  const microseconds = BigInt(timeOfText(cell) || 0) * 1000n;
  return new Moment(type.family === 'date' ? 'date' : 'datetime', microseconds);
}

export const queryResultOf = ({ columns }: Query, types: readonly SqlType[], rows: Rows): QueryResult => ({
  names: columns.list.map(({ key }) => key),
  rows: rows.map((row) => row.map((cell, index) => valueOf(cell, types[index]))),
});

interface Answer {
  readonly result: QueryResult;
  /** What tells it from the answers of other runs. */
  readonly rows: Rows;
}

interface Rendering {
  readonly own: Sql;
  readonly sent: readonly Sql[];
  readonly compiled: Rehearsed;
}

/** One template of a node. What it renders to is kept, since histories share their times and many of their answers. */
export class Template {
  private readonly renderings = new Map<string, Rendering>();
  private readonly runner: HookRunner;
  /** By the text of each query. Undefined for one that reads more than seeds. */
  private readonly seedAnswers = new Map<string, Answer | undefined>();
  private readsClock = false;

  constructor(
    private readonly stage: Stage,
    private readonly node: Node,
    private readonly hook?: Hook,
  ) {
    this.runner = new HookRunner(stage);
  }

  async render(occasion: Omit<Occasion, 'answers'>): Promise<Sql> {
    const answers = new Map<string, QueryResult>();
    const answered: Rows[] = [];
    let rendering = this.rendering({ ...occasion, answers }, '');
    for (let done = 0; done < rendering.sent.length; done++) {
      const sent = rendering.sent[done];
      if (!sent || done >= MOST_QUERIES)
        throw new NotRun('limit', `The template sends more than ${MOST_QUERIES} statements.`, 'Send fewer.');
      const answer = await this.answerTo(sent);
      if (!answer) continue;
      answered.push(answer.rows);
      answers.set(sent.sql, answer.result);
      rendering = this.rendering({ ...occasion, answers }, JSON.stringify(answered));
    }
    this.check(rendering.compiled);
    return rendering.own;
  }

  private async answerTo(sent: Sql): Promise<Answer | undefined> {
    const { stage, seedAnswers } = this;
    if (!seedAnswers.has(sent.sql)) seedAnswers.set(sent.sql, await this.answerFromSeeds(sent));
    const fromSeeds = seedAnswers.get(sent.sql);
    if (fromSeeds) return fromSeeds;
    const query = this.performUpToQuery(sent);
    if (!query) return undefined;
    const { sql, types } = stage.print(query);
    const rows = await stage.fetch(sql);
    return { rows, result: queryResultOf(query, types, rows) };
  }

  private async answerFromSeeds(sent: Sql): Promise<Answer | undefined> {
    const { query, translation } = queryOfSeeds(sent) ?? {};
    // An answer that is kept for all runs must not follow the clock.
    if (!query || !translation || readsClock(translation.sql)) return undefined;
    const { ofRows, ofColumns } = translation.reliance;
    for (const name of [...ofRows, ...ofColumns.flat()]) this.stage.doubts.add(`what ${name} gives of a seed`);
    this.stage.give(translation.tables);
    const rows = await this.stage.fetch(translation.sql);
    return { rows: [], result: queryResultOf(query, translation.types, rows) };
  }

  /** Gives the last statement if that is a query. */
  private performUpToQuery(sent: Sql): Query | undefined {
    const lowered = this.stage.lowered(sent);
    // Made-up rows would name tables and columns that do not exist.
    const catalog = lowered.sources.find((source) => source.kind === 'scan' && CATALOG.test(source.table.name));
    if (catalog)
      throw new NotRun(
        'unknown-value',
        "The template asks the warehouse's catalog which tables or columns there are.",
        'Name them in the project.',
      );
    this.runner.run(lowered);
    return lowered.statements.at(-1)?.kind === 'select' ? lowered.query : undefined;
  }

  private rendering(occasion: Occasion, answered: string): Rendering {
    const keyOf = (): string =>
      [
        occasion.run,
        (this.readsClock || occasion.vars) && [occasion.now.getTime(), occasion.batch?.id],
        answered,
      ].join();
    const known = this.renderings.get(keyOf());
    if (known) return known;
    const compiled = rehearsed(this.node, occasion, this.hook);
    this.readsClock ||= compiled.readsClock;
    const sent = compiled.statements.map((statement) => sqlFrom(this.node, { ...compiled, ...statement }));
    const rendering = { own: sqlFrom(this.node, compiled), sent, compiled };
    this.renderings.set(keyOf(), rendering);
    return rendering;
  }

  private check({ errors, assumptions, unknowns }: Rehearsed): void {
    const [error] = errors;
    if (error) throw new NotRun('invalid-sql', `The template does not render: ${error.message}`, 'Correct it.');
    // A branch on the environment is one that some run takes. One on the warehouse may be one that none does.
    const unknown = assumptions.length > 0 ? unknowns.find(({ cause }) => cause === 'warehouse') : undefined;
    if (unknown) this.stage.doubts.add(`what ${unknown.label} gives`);
  }
}
