// Which edit, and which text in it, changed a hash.
import type { Location, Span } from '../../../base/source-file';
import { settingsOf } from '../../../compile/config';
import { seedColumnsOf } from '../../../project/seeds';
import { field } from '../../../project/yaml/tree';
import type { Stored } from '../../../semantic/column';
import { columnNamed } from '../../../semantic/declared-columns';
import { isColumn } from '../../../semantic/follow';
import { selectItemOf } from '../../../semantic/select-items';
import type { Write } from '../../../semantic/write';
import type { HashTerms } from '../../hashes/hash-terms';
import { ownerOf, trace, tracedPartsOf, type Traced } from '../../hashes/traced';
import { blame, editsReaching } from '../blame';
import { editAt, type Edit } from '../edit';
import type { Suspects } from '../hunks';
import type { HashDifference } from './difference';

function placesInSeed({ table, name }: Stored): Location[] {
  if (table.node?.kind !== 'seed') return [];
  const types = settingsOf(table.node, 'column_types').flatMap((setting) => field(setting.value, name) ?? []);
  const header = columnNamed(seedColumnsOf(table.node) ?? [], name)?.location;
  return header ? [...types, header] : types;
}

function spanOf({ lowered, value }: Traced): Span | undefined {
  if (value.kind === 'computed') return selectItemOf(lowered, value) ?? value.expr;
  return isColumn(value) ? undefined : value;
}

/** Where a value's own text was written, piece by piece. `printed` gives the `{{ }}` for a piece from another file. */
function placesOf(traced: Traced, where: 'written' | 'printed'): Location[] {
  if (traced.value.kind === 'stored') return placesInSeed(traced.value);
  const span = spanOf(traced);
  const segments = span ? traced.lowered.sql.map.segmentsIn(span) : [];
  return segments.flatMap(({ piece, site }) =>
    where === 'printed' && piece.location?.file !== site.file ? site : (piece.location ?? []),
  );
}

function suspectsIn(
  now: readonly Traced[],
  before: readonly Traced[],
  where: 'written' | 'printed' = 'written',
): Suspects {
  return {
    now: now.flatMap((step) => placesOf(step, where)),
    before: before.flatMap((step) => placesOf(step, where)),
  };
}

/** The columns and whole expressions behind the values. The parts of an expression lie within its text. */
const stepsBehind = (values: readonly Traced[]): Traced[] => trace(values, columnsReadBy);

function columnsReadBy(step: Traced): Traced[] {
  if (isColumn(step.value)) return tracedPartsOf(step);
  const parts = trace([step], (part) => (isColumn(part.value) ? [] : tracedPartsOf(part)));
  return parts.filter(({ value }) => isColumn(value));
}

/** The steps that give a value which the other side has nowhere, from parts that it does have. */
function firstDepartures(terms: HashTerms, steps: readonly Traced[], others: readonly Traced[]): Traced[] {
  const known = new Set(others.map(({ value }) => terms.asText(value).fingerprint));
  const isKnown = ({ value }: Traced): boolean => known.has(terms.asText(value).fingerprint);
  return steps.filter((step) => !isKnown(step) && columnsReadBy(step).every(isKnown));
}

function editsBehind(write: Write, steps: readonly Traced[]): Edit[] {
  if (write.model) return editsReaching(write.model);
  const paths = new Set([write, ...steps].map((each) => ownerOf(each).path));
  return [...paths].flatMap((path) => editAt(write.load.workspace, path) ?? []);
}

/** `now` and `before` are the table's columns that hold the hash, or that a snapshot checks. */
export function causeOf(
  terms: HashTerms,
  write: Write,
  { added, removed, changed }: HashDifference,
  now: readonly Traced[],
  before: readonly Traced[],
): Location | undefined {
  const steps = stepsBehind(now);
  const formerSteps = stepsBehind(before);
  const departures = (from: readonly Traced[], to: readonly Traced[]): Suspects =>
    suspectsIn(firstDepartures(terms, from, to), firstDepartures(terms, to, from));
  const checked = write.model ? settingsOf(write.model, 'check_cols').map(({ value }) => value) : [];
  const checkedNames = checked.flatMap((value) => (value.kind === 'list' ? value.items : [value]));
  return blame(
    editsBehind(write, steps),
    { now: added.length > 0 ? checkedNames : [], before: [] },
    suspectsIn(added, removed),
    departures(stepsBehind(changed.map((each) => each.now)), stepsBehind(changed.map((each) => each.before))),
    suspectsIn(stepsBehind(added), stepsBehind(removed)),
    departures(steps, formerSteps),
    suspectsIn(steps, formerSteps),
    suspectsIn(steps, formerSteps, 'printed'),
  );
}
