// Which edit, and which text in it, changed a hash.
import type { Location } from '../../base/source-file';
import { settingsOf } from '../../compile/config';
import { seedColumnsOf } from '../../project/seeds';
import { field } from '../../project/yaml/tree';
import { columnNamed } from '../columns/shape';
import { blame, editsReaching } from '../edits/blame';
import { editAt, type Edit } from '../edits/edit';
import type { Evidence } from '../edits/hunks';
import type { Comparison } from './comparison';
import type { Difference } from './difference';
import { isNode, type Owner } from './reading';
import type { Input } from './recipe';
import { isStored, partsOf, upstreamOf, type Value } from './values';

/** Where a value's own text was written, piece by piece, with the `{{ }}` that printed each if `sites` is set. */
function placesOf(value: Value, sites = false): Location[] {
  const { reading, of } = value;
  if (isStored(value)) {
    const { table, name } = value.of;
    if (table.node?.kind !== 'seed') return [];
    const types = settingsOf(table.node, 'column_types').flatMap((setting) => field(setting.value, name) ?? []);
    return [...types, columnNamed(seedColumnsOf(table.node) ?? [], name)?.location ?? []].flat();
  }
  const span = of.kind === 'selected' ? (of.item ?? of.expression) : 'key' in of ? undefined : of;
  const segments = span ? reading.names.sql.map.segmentsIn(span) : [];
  return segments.flatMap(({ piece, site }) =>
    sites && piece.location?.file !== site.file ? site : (piece.location ?? []),
  );
}

const evidence = (now: readonly Value[], before: readonly Value[], sites = false): Evidence => ({
  now: now.flatMap((value) => placesOf(value, sites)),
  before: before.flatMap((value) => placesOf(value, sites)),
});

/** The steps that give a value which the other side has nowhere, from parts that it does have. */
function firstDepartures(comparison: Comparison, steps: readonly Value[], others: readonly Value[]): Value[] {
  const keyOf = (value: Value): string => comparison.formOf(value, { asText: true }).key;
  const known = new Set(others.map(keyOf));
  return steps.filter((step) => !known.has(keyOf(step)) && partsOf(step).every((part) => known.has(keyOf(part))));
}

function editsBehind(owner: Owner, steps: readonly Value[]): Edit[] {
  if (isNode(owner)) return editsReaching(owner);
  const paths = new Set([owner.path, ...steps.map(({ reading }) => reading.owner.path)]);
  return [...paths].flatMap((path) => editAt(owner.workspace, path) ?? []);
}

/** `now` and `before` are the table's columns that hold the hash, or that a snapshot checks. */
export function causeOf(
  comparison: Comparison,
  owner: Owner,
  { added, removed, changed }: Difference,
  now: readonly Value[],
  before: readonly Value[],
): Location | undefined {
  const values = (inputs: readonly Input[]): Value[] => inputs.map(({ value }) => value);
  const [steps, formerSteps] = [upstreamOf(...now), upstreamOf(...before)];
  const departures = (from: readonly Value[], to: readonly Value[]): Evidence =>
    evidence(firstDepartures(comparison, from, to), firstDepartures(comparison, to, from));
  const checked = isNode(owner) ? settingsOf(owner, 'check_cols').map(({ value }) => value) : [];
  const checkedNames = checked.flatMap((value) => (value.kind === 'list' ? value.items : [value]));
  return blame(
    editsBehind(owner, steps),
    { now: added.length > 0 ? checkedNames : [], before: [] },
    evidence(values(added), values(removed)),
    departures(
      upstreamOf(...changed.map((each) => each.now.value)),
      upstreamOf(...changed.map((each) => each.before.value)),
    ),
    evidence(upstreamOf(...values(added)), upstreamOf(...values(removed))),
    departures(steps, formerSteps),
    evidence(steps, formerSteps),
    evidence(steps, formerSteps, true),
  );
}
