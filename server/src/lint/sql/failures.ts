// SQL that the engine will refuse: found in each run of a model, and reported once.
import type { Certainty } from '../../analysis/errors/certainty';
import { grouped } from '../../base/grouped';
import { startKeyOf, type Span } from '../../base/source-file';
import { scriptAt } from '../../project/scripts';
import type { Workspace } from '../../project/workspace';
import type { Lowered } from '../../semantic/lower/lower';
import { loweredOf, loweredScript } from '../../semantic/lowered';
import type { Source } from '../../semantic/relation';
import { runsOf } from '../../semantic/runs';
import { placeOfSpan } from '../places';
import { modelsIn } from '../refreshes/subjects';
import type { Report } from '../rule';

/** A script, or a model's first run and then its incremental run if that differs. */
export type Runs = readonly Lowered[];

export function runsIn(workspace: Workspace, path: string, script = scriptAt(workspace, path)): Runs[] {
  if (script) return [[loweredScript(script)]];
  return modelsIn(workspace, path).map((model) => [...new Set(runsOf(model).map((run) => loweredOf(model, run)))]);
}

export interface Failure extends Pick<Report, 'links' | 'fixes'> {
  readonly span: Span;
  /** The start of a sentence that goes on with what will fail. */
  readonly problem: string;
  /** Whole sentences, or nothing. */
  readonly advice: string;
  readonly certainty?: Certainty;
}

function whatFails(runs: Runs, failing: ReadonlySet<Lowered>): string {
  const [first] = runs;
  const model = first?.sql.node;
  if (!first || !model) return 'the statement';
  if (failing.size === runs.length) return model.name;
  return failing.has(first)
    ? `the first run and each full refresh of ${model.name}`
    : `each incremental run of ${model.name}`;
}

const STALE_CATALOG = 'That goes by target/catalog.json: if a table has changed since, run dbt docs generate.';

export function reportFailures(runs: Runs, report: (report: Report) => void, find: (run: Lowered) => Failure[]): void {
  const found = runs.flatMap((run) =>
    find(run).map((failure) => ({ run, failure, place: placeOfSpan(run.sql, failure.span) })),
  );
  const byPlace = grouped(found, ({ place }) => [place.location, place.cause ?? place.location].map(startKeyOf).join());
  for (const alike of byPlace.values()) {
    const [first] = alike;
    if (!first) continue;
    const { problem, advice, certainty, links, fixes } = first.failure;
    const victim = whatFails(runs, new Set(alike.map(({ run }) => run)));
    const sentences = [`${problem}, so ${victim} will fail.`, advice, certainty === 'catalog' ? STALE_CATALOG : ''];
    const message = sentences.filter((sentence) => sentence !== '').join(' ');
    report({ ...first.place, message, links, fixes, severity: certainty === 'catalog' ? 'warning' : 'error' });
  }
}

/** What the user calls an entry of FROM. */
export function nameOfSource(source: Source): string {
  if (source.kind === 'scan') return source.table.node?.name ?? source.table.name;
  return (source.kind === 'derived' ? source.cte?.name.name : undefined) ?? source.alias?.name ?? 'the subquery';
}

/** Its first word, so that a long query is not underlined whole. */
export const startOfQuery = ({ start, end }: Span): Span => ({ start, end: Math.min(end, start + 'select'.length) });
