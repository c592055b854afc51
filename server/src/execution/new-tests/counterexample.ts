// A rehearsal's counterexample as a unit test of one incremental run.
//
// A repair may select more rows than it has to, and dbt compares all. So the test keeps only the input rows behind a row
// that the table must gain. A right query can then give neither fewer rows than a full refresh does, nor more.
import { timeOfText } from '../../analysis/time/calendar';
import { unitTestsOfEntry } from '../../compile/unit-tests';
import type { Node } from '../../project/handles';
import { parseYaml } from '../../project/yaml/parse';
import { yamlTextOf, type PlainMap } from '../../project/yaml/set-value';
import { field, textOf } from '../../project/yaml/tree';
import type { Cell } from '../../rehearsal/engine';
import { BoundQuery, queryOf, type FeedFinder, type RowsFeed } from '../../rehearsal/given/bound-query';
import type { GivenColumn, GivenRows } from '../../rehearsal/given/given-rows';
import { decidersOf } from '../../rehearsal/given/reliance';
import { PLAINLY, translate } from '../../rehearsal/given/translation';
import { NotRun } from '../../rehearsal/not-run';
import type { Rehearsal, ScenarioResult, Story } from '../../rehearsal/result';
import { isReadingOf } from '../../rehearsal/world/volatile';
import type { Stored } from '../../semantic/column';
import { columnNamed } from '../../semantic/declared-columns';
import type { Value } from '../../semantic/follow';
import { sqlOf, type Sql } from '../../semantic/sql';
import { isTemporal, TEXT } from '../../semantic/types/type';
import type { DataFiles } from '../data-files';
import type { Facilities } from '../facilities';
import { QueryRunner } from '../query-runner';
import { runTest } from '../unit-tests/run-test';
import { givenEntryOf, headOf, incrementalOverride, rowsEntryOf, withColumns } from './entry';
import { withOneMoreRow } from './one-more-row';
import { stateOf } from './story-states';

const cannotShow = (reason: string): NotRun =>
  new NotRun('unsupported-sql', `No unit test can show this: ${reason}.`, 'A rehearsal goes on checking it.');

const NOT_IN_ONE_QUERY = cannotShow('a test sees only what one run selects, and the fault does not show there');

/** Whether it is worth trying. The rows that the table lacks must be ones that a full refresh gives. */
export const mayBecomeTest = ({ ending }: Story): boolean =>
  ending.kind === 'rows' && ending.reference === 'a full refresh' && ending.expected.length > 0;

type Tables = ReadonlyMap<Node, RowsFeed>;

const finderOf =
  (tables: Tables): FeedFinder =>
  ({ node }) =>
    (node && tables.get(node)) ?? NOT_IN_ONE_QUERY;

/** Without the columns that come from a stand-in. */
async function resultOf(runner: QueryRunner, sql: Sql, findFeed: FeedFinder): Promise<GivenRows> {
  const bound = new BoundQuery(sql, findFeed);
  const query = queryOf(bound.lowered);
  const translation = translate(bound, query, PLAINLY);
  const { ofRows, ofColumns } = translation.reliance;
  if (ofRows[0] !== undefined) throw cannotShow(`its rows depend on ${ofRows[0]}, which has no exact translation`);
  const columns = query.columns.list.map(({ name, key }, index) => ({
    name,
    key,
    type: translation.types[index] ?? TEXT,
  }));
  return withColumns(
    { columns, rows: await runner.run(translation) },
    (_, position) => ofColumns[position]?.length === 0,
  );
}

/** What the query's result is made of, and what chooses its rows. */
function valuesIn(sql: Sql, tables: Tables): { all: Value[]; deciding: Value[] } {
  const bound = new BoundQuery(sql, finderOf(tables));
  const query = queryOf(bound.lowered);
  const deciders = bound.relationsUnder(query).flatMap(decidersOf);
  return {
    all: [...bound.upstreamOf([...deciders, ...query.columns.list])],
    deciding: [...bound.upstreamOf(deciders)],
  };
}

/** A text for each row, which is equal where the rows are in these columns. */
function textsOf({ columns, rows }: GivenRows, names: readonly string[]): string[] {
  const positions = names.map((name) => columns.findIndex((column) => column === columnNamed(columns, name)));
  return rows.map((row) => JSON.stringify(positions.map((position): Cell => row[position] ?? null)));
}

/** The search for a test in one run of a story. */
class RunSearch {
  private readonly first: Sql;
  private readonly incremental: Sql;

  constructor(
    private readonly model: Node,
    private readonly runner: QueryRunner,
    /** The columns by which the story tells rows apart, and those in which it found them wrong. */
    private readonly bearing: readonly string[],
    /** All but those that only record the run. */
    private readonly compared: readonly string[],
  ) {
    this.first = sqlOf(model, 'first');
    this.incremental = sqlOf(model, 'incremental');
    if (this.incremental.statements.length > 0)
      throw cannotShow('its template queries the warehouse, where the rows of a unit test are not');
  }

  /** The rows of each of the model's own parents. */
  async parentsIn(state: FeedFinder): Promise<Map<Node, RowsFeed>> {
    const tables = new Map<Node, RowsFeed>();
    for (const { node, namings } of [...this.first.relations, ...this.incremental.relations]) {
      if (!namings || tables.has(node)) continue;
      const feed = state({ node, name: node.name, isThis: false }, this.model);
      if (feed instanceof NotRun) throw feed;
      tables.set(
        node,
        feed.kind === 'rows' ? feed : { kind: 'rows', ...(await resultOf(this.runner, feed.sql, state)), isOpen: true },
      );
    }
    return tables;
  }

  fullRefreshOf(tables: Tables): Promise<GivenRows> {
    return resultOf(this.runner, this.first, finderOf(tables));
  }

  /** The tables under `given`, and the rows under `expect`. */
  async testOn(
    parents: Tables,
    stored: GivenRows,
  ): Promise<{ tables: Map<Node, GivenRows>; expected: GivenRows } | undefined> {
    const withThis = (tables: Tables): Tables =>
      new Map([...tables, [this.model, { kind: 'rows', ...stored, isOpen: true }]]);
    const { all, deciding } = valuesIn(this.incremental, withThis(parents));
    if (deciding.some((value) => isReadingOf('clock', this.incremental, value)))
      throw cannotShow('its query follows the clock, which a unit test cannot hold still');
    const isStored = new Set(textsOf(stored, this.compared));
    const selected = new Set(
      textsOf(await resultOf(this.runner, this.incremental, finderOf(withThis(parents))), this.bearing),
    );
    const refreshed = await this.fullRefreshOf(parents);
    const inBearingColumns = textsOf(refreshed, this.bearing);
    const wanted = textsOf(refreshed, this.compared).filter((row) => !isStored.has(row));
    const missed = textsOf(refreshed, this.compared).find(
      (row, index) => wanted.includes(row) && !selected.has(inBearingColumns[index] ?? ''),
    );
    if (missed === undefined) return undefined;

    const fewest = await this.fewestRowsFor(missed, parents);
    const expected = await this.fullRefreshOf(fewest);
    if (!textsOf(expected, this.compared).every((row) => wanted.includes(row))) return undefined;
    const read = [...all, ...valuesIn(this.first, parents).all].filter((value) => value.kind === 'stored');
    const tables = [...withThis(fewest)].map(
      ([node, given]) => [node, this.usefulColumnsOf(node, given, read)] as const,
    );
    return { tables: new Map(tables), expected: this.bearingColumnsOf(expected) };
  }

  private async fewestRowsFor(missed: string, parents: Tables): Promise<Tables> {
    let tables = parents;
    for (const [node, feed] of parents) {
      for (const dropped of feed.rows) {
        const rows = (tables.get(node) ?? feed).rows.filter((row) => row !== dropped);
        const fewer = new Map([...tables, [node, { ...feed, rows }]]);
        if (textsOf(await this.fullRefreshOf(fewer), this.compared).includes(missed)) tables = fewer;
      }
    }
    return tables;
  }

  /** A made-up value that nothing reads may not fit its real column. Times are kept all the same, since a repair may turn to one. */
  private usefulColumnsOf(node: Node, given: GivenRows, read: readonly Stored[]): GivenRows {
    const isUseful = ({ name, key, type }: GivenColumn): boolean =>
      isTemporal(type) ||
      read.some((column) => column.table.node === node && column.key === key) ||
      (node === this.model && this.bearing.includes(name));
    return withColumns(given, isUseful);
  }

  private bearingColumnsOf(given: GivenRows): GivenRows {
    return withColumns(given, ({ name }) => this.bearing.includes(name));
  }
}

/** Whether the test as written fails by its rows, and would pass if the run were a full refresh. */
async function showsFault(model: Node, entry: PlainMap, runner: QueryRunner, files: DataFiles): Promise<boolean> {
  const outcomeOf = async (written: PlainMap) => {
    const { root: yaml } = parseYaml({ path: model.path, text: yamlTextOf(written) });
    const name = textOf(field(yaml, 'name')) ?? '';
    const [test] = yaml?.kind === 'map' ? unitTestsOfEntry(model.package, model.path, { name, yaml }) : [];
    return test && runTest(test, runner, files);
  };
  const asWritten = await outcomeOf(entry);
  if (asWritten?.status === 'not-run')
    throw new NotRun(
      'unsupported-sql',
      'The test was not written, since it could not be run here.',
      asWritten.reason ?? '',
    );
  return (
    asWritten?.difference !== undefined &&
    (await outcomeOf({ ...entry, ...incrementalOverride(false) }))?.status === 'pass'
  );
}

/** It throws `NotRun` with the reason where no unit test can show the difference. */
export function testOfCounterexample(
  model: Node,
  { inputs }: Rehearsal,
  { name, story }: ScenarioResult,
  { engine, files, now }: Facilities,
): Promise<PlainMap> {
  if (!story || story.ending.kind !== 'rows' || !mayBecomeTest(story)) return Promise.reject(NOT_IN_ONE_QUERY);
  const bearing = (story.ending.expected[0] ?? []).map((cell) => cell.name);
  const compared = story.ending.whole.columns;
  const stored = new Set(inputs.map(({ id }) => id));
  return engine.withDatabase(async (database) => {
    const runner = new QueryRunner(database, now);
    const search = new RunSearch(model, runner, bearing, compared);
    for (const runs of [story.runs, ...withOneMoreRow(story.runs)]) {
      // The table is taken to be right before the run, since a story is cut down to its one fault.
      let table: GivenRows | undefined;
      for (const [run, { clock }] of runs.entries()) {
        runner.now = new Date(timeOfText(clock));
        const parents = await search.parentsIn(stateOf({ ...story, runs }, stored, run));
        const found = table && (await search.testOn(parents, table));
        table = await search.fullRefreshOf(parents);
        if (!found) continue;
        const entry = {
          ...headOf(model, name, `It must give the rows that a full refresh would when ${story.when}.`),
          ...incrementalOverride(true),
          given: [...found.tables].map(([input, rows]) => givenEntryOf(model, input, rows)),
          expect: { rows: rowsEntryOf(found.expected) },
        };
        runner.now = now;
        if (await showsFault(model, entry, runner, files)) return entry;
      }
    }
    throw NOT_IN_ONE_QUERY;
  });
}
