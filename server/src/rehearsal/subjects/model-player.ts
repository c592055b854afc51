// Runs a model or a snapshot as dbt would: its hooks, its query, and its strategy.
import { lookbackOf } from '../../analysis/increments/batches';
import { SourceMap } from '../../base/source-map';
import { configOf } from '../../compile/config';
import { hooksIn } from '../../compile/hooks';
import { parsed } from '../../compile/parsed';
import { batchAround, firstBatch, latestBatch, type Batch } from '../../plan/batch';
import { textOf } from '../../plan/config-values';
import { refreshOf } from '../../plan/refresh';
import { plannedChangesOf } from '../../plan/row-changes';
import type { Occasion } from '../../compile/rehearsed';
import type { Node } from '../../project/handles';
import { macrosOf } from '../../project/macros';
import { writtenName } from '../../semantic/declared-columns';
import type { Expr } from '../../semantic/expr';
import { LATEST_PARTITION } from '../../semantic/lower/lower';
import { sqlFrom, type Sql } from '../../semantic/sql';
import type { Table } from '../../semantic/table';
import { TIMESTAMP } from '../../semantic/types/type';
import { DAY, timestampText } from '../../analysis/time/calendar';
import { columnAt } from '../duckdb/printer';
import type { Printed } from '../duckdb/values';
import { timeVariable } from '../duckdb/variables';
import { NotRun } from '../not-run';
import { TARGET_NAME, type Stage, type StageTable } from '../stage';
import { keepingLatest } from '../statements/rows';
import type { Player, RunTime } from '../subject';
import { DateVarValues } from './date-var-values';
import { HookRunner } from './hook-runner';
import { buildRunOf, foldingOf } from './model-config';
import { SnapshotSql } from './snapshot-sql';
import { BATCH_NAME, PERIOD, StrategySql } from './strategy-sql';
import { Template } from './templates';

const BATCH: Table = { name: BATCH_NAME, node: undefined, isThis: false };

/** No made-up row lies further than this before the first run. */
const EARLIEST_ROW = 4 * DAY;

export class ModelPlayer implements Player {
  private readonly runner: HookRunner;
  private readonly query: Template;
  private readonly hooks: Record<'pre' | 'post', Template[]>;
  private readonly buildRun: Occasion['run'];
  private readonly dateVars: DateVarValues;
  private readonly statements = new Map<string, Sql>();

  constructor(
    private readonly node: Node,
    private readonly stage: Stage,
  ) {
    this.dateVars = new DateVarValues(stage.outline.dateVars ?? new Set(), stage.world.bounds);
    this.runner = new HookRunner(stage);
    this.buildRun = buildRunOf(node);
    this.query = new Template(stage, node);
    const hooks = hooksIn(parsed(node).config);
    const templatesFor = (when: 'pre' | 'post') =>
      hooks.filter((hook) => hook.when === when).map((hook) => new Template(stage, node, hook));
    this.hooks = { pre: templatesFor('pre'), post: templatesFor('post') };
    stage.valueOf = (expr) => this.valueOf(expr);
  }

  async firstRun({ clock, start }: RunTime): Promise<void> {
    this.stage.drop(this.stage.outline.target);
    if (!this.stage.outline.batches) return this.run('first', clock);
    const begin = Math.max(firstBatch(configOf(this.node))?.start.getTime() ?? 0, start - EARLIEST_ROW);
    return this.runBatches(this.batchesFrom(begin, clock), clock);
  }

  async nextRun({ clock }: RunTime): Promise<void> {
    if (!this.stage.outline.batches) return this.run('incremental', clock);
    const config = configOf(this.node);
    let first = latestBatch(config, new Date(clock));
    for (let count = lookbackOf(this.node); first && count > 0; count--) first = latestBatch(config, first.start);
    return this.runBatches(this.batchesFrom(first?.start.getTime() ?? clock, clock), clock);
  }

  /** For a microbatch, one batch over the whole period. */
  async rebuild({ clock }: RunTime): Promise<void> {
    const config = configOf(this.node);
    const first = this.stage.outline.batches && firstBatch(config);
    const last = latestBatch(config, new Date(clock));
    this.stage.drop(this.stage.outline.target);
    return this.run('first', clock, first && last && { ...first, end: last.end });
  }

  /** A batch with no rows changes nothing, so only the latest of those is run. */
  private batchesFrom(start: number, clock: number): Batch[] {
    const batches = [];
    const config = configOf(this.node);
    for (
      let batch = batchAround(config, timestampText(start));
      batch && batch.start.getTime() < clock;
      batch = batchAround(config, batch.end.toISOString())
    ) {
      if (batch.end.getTime() >= clock || this.stage.hasRowsBetween(batch.start.getTime(), batch.end.getTime()))
        batches.push(batch);
    }
    return batches;
  }

  private async runBatches(batches: readonly Batch[], clock: number): Promise<void> {
    for (const batch of batches) await this.run(this.target ? 'incremental' : 'first', clock, batch);
  }

  private get target(): StageTable | undefined {
    return this.stage.tableAt(this.stage.outline.target);
  }

  private async run(run: 'first' | 'incremental', clock: number, batch?: Batch): Promise<void> {
    const { stage } = this;
    const occasion: Omit<Occasion, 'answers'> = {
      run: run === 'first' ? this.buildRun : run,
      now: new Date(clock),
      batch,
      ...this.dateVars.overridesAt(clock, run === 'first'),
    };
    if (batch) stage.assign('batch_start', batch.start.getTime());
    if (batch) stage.assign('batch_end', batch.end.getTime());

    const sql = await this.query.render(occasion);
    for (const hook of this.hooks.pre) this.perform(await hook.render(occasion));
    const { query } = stage.lowered(sql, run === 'first');
    if (!query) throw new NotRun('unread-sql', 'The model has no query that could be read.', 'Complete it.');
    if (run === 'first' && this.node.kind !== 'snapshot') stage.build(stage.outline.target, query);
    else this.performText(this.strategyFor(stage.build(BATCH, query)));
    this.fold();
    this.expire();
    for (const hook of this.hooks.post) this.perform(await hook.render(occasion));
  }

  private strategyFor({ schema }: StageTable): string {
    const { node, target } = this;
    if (node.kind === 'snapshot')
      return target ? new SnapshotSql(node).next(schema.columns) : new SnapshotSql(node).first();
    const changes = plannedChangesOf(node);
    const shared = schema.columns.filter(({ key }) => target?.schema.columns.some((column) => column.key === key));
    if (!changes) return '';
    // Such a macro often takes the predicates for its own arguments, and not for SQL.
    const isRewritten = changes.storedFilter.length > 0 && macrosOf(node.project).has('get_merge_sql');
    if (isRewritten) this.stage.doubts.add("what the project's get_merge_sql makes of `incremental_predicates`");
    return new StrategySql(node, isRewritten ? { ...changes, storedFilter: [] } : changes, shared).text();
  }

  /** In time, the engine keeps the last row of each sorting key. Readers are taken to see it so at once. */
  private fold(): void {
    const { target } = this;
    const folding = foldingOf(this.node);
    if (!target || !folding) return;
    const positionOf = (key: string): number => target.schema.columns.findIndex((column) => column.key === key);
    const key = folding.key.map(positionOf);
    const version = folding.version.map(positionOf);
    if (key.length === 0 || [...key, ...version].includes(-1)) {
      this.stage.doubts.add('the folding of its engine');
      return;
    }
    this.stage.perform([{ sql: keepingLatest(target, key.map(columnAt), version.map(columnAt)) }]);
  }

  /** ClickHouse drops a row some time after its TTL. Readers are taken to see that at once too. */
  private expire(): void {
    const ttl = textOf(configOf(this.node).get('ttl'));
    if (!ttl || !this.target) return;
    const [, expiry] = /^(.*?)(?:\s+delete)?\s*$/is.exec(ttl) ?? [];
    if (/\b(?:to|where|group|recompress|delete)\b/i.test(expiry ?? '')) this.stage.doubts.add('its `ttl`');
    else this.performText(`delete from ${TARGET_NAME} where (${expiry}) <= now()`);
  }

  private perform(sql: Sql): void {
    this.runner.run(this.stage.lowered(sql));
  }

  private performText(text: string): void {
    const own = this.stage.outline.write.lowered.sql;
    const sql =
      this.statements.get(text) ??
      sqlFrom(this.node, {
        ...own,
        sql: text,
        map: SourceMap.identity({ path: this.node.path, text }),
        assumptions: [],
      });
    this.statements.set(text, sql);
    this.perform(sql);
  }

  private valueOf(expr: Expr): Printed | undefined {
    if (expr.kind !== 'parameter') return undefined;
    if (expr.name === PERIOD.start) return { sql: timeVariable('batch_start'), type: TIMESTAMP };
    if (expr.name === PERIOD.end) return { sql: timeVariable('batch_end'), type: TIMESTAMP };
    const { target } = this;
    const [field] = expr.name === LATEST_PARTITION ? (refreshOf(this.node).partitioning?.expressions ?? []) : [];
    const position =
      target?.schema.columns.findIndex(({ key }) => field !== undefined && key === writtenName(this.node, field).key) ??
      -1;
    const type = target?.types[position];
    return type && { sql: `(select max(${columnAt(position)}) from ${target.sql})`, type };
  }
}
