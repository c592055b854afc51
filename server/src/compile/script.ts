// A load script as its scheduler would render it.
import { query, sameItems } from '../base/query';
import { textAt, type SourceFile } from '../base/source-file';
import { SourceMap, type Piece, type Segment } from '../base/source-map';
import { Unknown } from '../base/unknown';
import type { Syntax } from '../dialects/dialect';
import type { Rendered } from '../jinja/render';
import { unknownOfPiece } from '../jinja/values/text';
import type { Script } from '../project/handles';
import { scriptDialectOf } from '../project/script-dialect';
import { scriptFileOf, variantOf } from '../project/scripts';
import { tokenize } from '../sql/tokens';
import { isDroppedInAirflow3, NAMES_OF_RUN } from './airflow/context';
import { ORDINARY_DAY, type DagRun } from './airflow/dag-run';
import { startsOfOtherBranches } from './airflow/date-branches';
import { unknownNamed } from './airflow/given';
import { withParameters, type RunValue } from './airflow/run-values';
import { isSafeInSql, tagPrinting, withTagText } from './airflow/tags';
import { outcomeOf, type TemplateFault } from './outcome';
import type { Compiled } from './runs';
import { renderScript, type RenderedScript } from './script-template';

/** What a script's SQL has of Airflow's run. */
export interface Scheduling {
  /** By the text that stands for each in the SQL, such as `{{ ds }}`. */
  readonly values: ReadonlyMap<string, RunValue>;
  /** The text of each unknown that is worked out from the run's date, as `{{ first_of_month(ds) }}` is. */
  readonly unknownDates: ReadonlySet<string>;
  /** The one that `--vars` names. */
  readonly givenRun: DagRun | undefined;
  /** Each of its run's dates is the time at which the run starts. */
  readonly isTriggered: boolean;
  /** Its runs are taken to have a data interval, and nothing says that they do. */
  readonly assumesInterval: boolean;
}

export interface CompiledScript extends Compiled {
  readonly scheduling?: Scheduling | undefined;
}

const hasTemplateExtension = ({ path }: SourceFile): boolean => /\.(?:j2|jinja2?)$/i.test(path);

/**
 * An unknown that is all that its tag prints is named after the tag, since `params.source` and `params.target` are
 * two tables. In a plain script the tag stays, as a parameter, unless its quotes could end a string around it.
 */
function namedAfterTag({ piece, site }: Segment, index: number, segments: readonly Segment[]): Piece {
  const tag = unknownOfPiece(piece) && tagPrinting(segments, index, index);
  if (!tag) return piece;
  if (!hasTemplateExtension(site.file) && isSafeInSql(tag)) return withTagText(piece, tag.inner, tag);
  // A placeholder holds no signs, and `day - 1` is not `day + 1`. A hyphen in a string is no minus.
  const label = tag.inner.replace(/(['"]).*?\1|-/gs, (found) => (found === '-' ? 'minus ' : found));
  const { cause, reason } = unknownOfPiece(piece) ?? unknownNamed(label);
  const unknown = new Unknown(cause, label, reason);
  return { ...piece, text: unknown.placeholder, marks: [{ kind: 'unknown', unknown }] };
}

function compiledFrom(rendered: Rendered, { source, segments }: SourceMap): Compiled {
  const pieces = segments.map(namedAfterTag);
  const unknowns = pieces.flatMap((piece) => unknownOfPiece(piece) ?? []);
  const sites = segments.map(({ site }) => site);
  return {
    sql: pieces.map(({ text }) => text).join(''),
    map: new SourceMap(source, pieces, sites),
    ...outcomeOf([{ ...rendered, unknowns }]),
    ...NO_USES,
  };
}

const NO_USES = { calls: [], statements: [], relations: [] };

/** In a string, `{{ ds }}` is Jinja, and `{{a,b}}`, `{{ 1 }}` and `{%` are an array, JSON or a pattern. */
const JINJA_IN_STRING = /\{\{-?\s+[a-z_][\w.]*\s*(?:[|([]|-?\}\})|\{%-?\s+(?:if|for)\s/i;

/** With one of Airflow's names, it needs no spaces. */
const AIRFLOW_IN_STRING = new RegExp(
  String.raw`\{\{-?[\s(]*(?:(?:${NAMES_OF_RUN.join('|')})\s*(?:[-+|.[)]|\}\})|(?:macros|params|var|dag_run)[.[])`,
);

/** What a plain script's braces show. Other tools write parameters as `{{ }}` too, but only Jinja has `{% %}`. */
function jinjaIn(text: string, syntax: Syntax): 'certain' | 'likely' | undefined {
  if (!/\{[{%#]/.test(text)) return undefined;
  let found: 'likely' | undefined;
  for (const { kind, start, end } of tokenize(text, syntax)) {
    if (text.startsWith('{%', start)) return 'certain';
    const written = text.slice(start, kind === 'string' ? end : Math.max(end, start + 2));
    const isTagInString = kind === 'string' && (JINJA_IN_STRING.test(written) || AIRFLOW_IN_STRING.test(written));
    if (kind === 'string' ? isTagInString : /\{[{#]/.test(written)) found = 'likely';
  }
  return found;
}

/** Outside a string, and as no attribute. */
const NAME_OF_RUN = new RegExp(String.raw`(?<![\w.'"])(?:${NAMES_OF_RUN.join('|')})(?![\w'"]|\s*[=(])`);

function unknownDatesIn({ segments }: SourceMap): Set<string> {
  const dates = segments.filter(
    ({ piece }) => unknownOfPiece(piece) && piece.location && NAME_OF_RUN.test(textAt(piece.location)),
  );
  return new Set(dates.map(({ piece }) => piece.text));
}

const renderedIfTemplate = query((script: Script): RenderedScript | undefined => {
  const file = scriptFileOf(script);
  const jinja = hasTemplateExtension(file) ? 'certain' : jinjaIn(file.text, scriptDialectOf(script).dialect.syntax);
  const result = jinja && renderScript(script, file, () => new Date(script.variant?.startsAt ?? ORDINARY_DAY));
  return jinja === 'certain' || result?.rendered.errors.length === 0 ? result : undefined;
});

const printedNamesOfRun = ({ map }: Rendered): string[] =>
  map.segments.flatMap(({ piece }) => piece.marks.flatMap((mark) => (mark.kind === 'run' ? mark.name : [])));

/** A name that Airflow 3 dropped shows Airflow 2, where each cron schedule has intervals. */
function assumesInterval({ timetable, rendered }: RenderedScript): boolean {
  const names = printedNamesOfRun(rendered);
  return timetable === undefined && names.length > 0 && !names.some(isDroppedInAirflow3);
}

/** The script in each run for which its template takes other branches than it does on an ordinary day. */
export const dateBranchesOf = query(
  (script: Script): readonly Script[] => {
    const result = renderedIfTemplate(script);
    if (script.variant || !result?.mayBranchOnDate || result.isRunGiven) return [];
    return startsOfOtherBranches(result.rendered, result.renderFor, scriptFileOf(script).text).map((startsAt) =>
      variantOf(script, { startsAt }),
    );
  },
  { same: sameItems },
);

/**
 * As it is analysed. Plain SQL maps to itself. In a template, a name that nothing defines is an unknown, and what
 * follows the date of the run stays a parameter.
 */
export const compiledScript = query((script: Script): CompiledScript => {
  const file = scriptFileOf(script);
  const result = renderedIfTemplate(script);
  if (!result) return { sql: file.text, map: SourceMap.identity(file), ...outcomeOf([]), ...NO_USES };
  const { rendered, run, isRunGiven, renderFor } = result;
  const { map, values } = withParameters(rendered, renderFor);
  const compiled = compiledFrom(rendered, map);
  const isScheduled = run !== undefined || values.size > 0;
  const scheduling = isScheduled
    ? {
        values,
        unknownDates: unknownDatesIn(compiled.map),
        givenRun: isRunGiven ? run : undefined,
        isTriggered: result.timetable === 'trigger',
        assumesInterval: assumesInterval(result),
      }
    : undefined;
  return { ...compiled, scheduling };
});

const renderedToday = query((script: Script): RenderedScript =>
  renderScript(script, scriptFileOf(script), () => script.workspace.now.get()),
);

/**
 * What the run that is shown has for each parameter of `compiledScript`. Undefined where it takes another branch than
 * the run that is analysed.
 */
export function shownValuesOf(script: Script): ReadonlyMap<string, string> | undefined {
  const analysed = renderedIfTemplate(script);
  if (!analysed) return new Map();
  return withParameters(analysed.rendered, analysed.renderFor).textsOf(renderedToday(script).rendered);
}

/** As it is shown: with the dates of one run. */
export function sentScript(script: Script): Compiled {
  if (!renderedIfTemplate(script)) return compiledScript(script);
  const today = renderedToday(script);
  const { rendered, run, isRunGiven } = today;
  const compiled = compiledFrom(rendered, rendered.map);
  if (!run || isRunGiven) return compiled;
  return { ...compiled, assumptions: [assumptionOf(run, today), ...compiled.assumptions] };
}

function assumptionOf({ logicalDate }: DagRun, result: RenderedScript): TemplateFault {
  const { map } = result.rendered;
  const day = new Date(logicalDate).toISOString().slice(0, 10);
  const first = map.segments.find(({ piece }) => piece.marks.some(({ kind }) => kind === 'run'));
  const showsInterval = printedNamesOfRun(result.rendered).some((name) => name.includes('data_interval'));
  const condition = showsInterval && assumesInterval(result) ? ', if its timetable has data intervals' : '';
  const message = `This is Airflow's daily run for ${day}${condition}. The var ds chooses another.`;
  return { message, location: first?.site ?? map.source, calls: [] };
}
