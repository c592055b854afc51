// What a table that keeps history must hold. It is judged against a fresh build after each run.
import { distinctBy } from '../../base/distinct';
import { grouped } from '../../base/grouped';
import { DAY, timeOfText } from '../../analysis/time/calendar';
import { isYes } from '../../semantic/expr';
import type { Cell, Rows } from '../engine';
import type { HistoryShape } from '../subject';
import type { Contents, Difference, HistoryFault, Observation } from './outcome';
import { inOrder, positionsOf, projected, sameRows, without } from './rows';

type Row = readonly Cell[];

/** Later ends stand for "not yet". */
const OPEN_END = '2090';

const timeOf = (cell: Cell | undefined): number => timeOfText(cell ?? '');

const distinctRows = (rows: Rows): Rows => distinctBy(rows, (row) => JSON.stringify(row));

/** The versions of each key in one state of the table. */
class Versions {
  readonly byKey: ReadonlyMap<string, Row[]>;
  private readonly from: number;
  private readonly to: number;
  private readonly flag: number;

  constructor(
    readonly contents: Contents,
    private readonly shape: HistoryShape,
    private readonly tracked: readonly string[],
  ) {
    const key = positionsOf(contents, shape.key);
    [this.from = -1, this.to = -1, this.flag = -1] = positionsOf(
      contents,
      [shape.validFrom, shape.validTo, shape.currentFlag].map((each) => each ?? ''),
    );
    const chronological = contents.rows.toSorted(
      (a, b) => this.startOf(a).localeCompare(this.startOf(b)) || Number(this.isOpen(a)) - Number(this.isOpen(b)),
    );
    this.byKey = grouped(chronological, (row) => JSON.stringify(key.map((position) => row[position])));
  }

  get closesVersions(): boolean {
    return this.to >= 0 || this.flag >= 0;
  }

  of(key: string): Row[] {
    return this.byKey.get(key) ?? [];
  }

  currentOf(key: string): Row[] {
    const versions = this.of(key);
    if (this.closesVersions) return versions.filter((row) => this.isOpen(row));
    const latest = versions.at(-1);
    return versions.filter((row) => latest && this.startOf(row) === this.startOf(latest));
  }

  closedOf(key: string): Row[] {
    return this.closesVersions ? this.of(key).filter((row) => !this.isOpen(row)) : [];
  }

  /** Without the untracked columns, which every version of a type 6 dimension takes over from the current one. */
  settled(rows: Rows): Rows {
    const { validFrom, validTo, currentFlag } = this.shape;
    const keys = [...this.tracked, ...[validFrom, validTo, currentFlag].flatMap((key) => key ?? [])];
    return projected({ ...this.contents, rows }, keys);
  }

  valuesOf(rows: Rows): Rows {
    return projected({ ...this.contents, rows }, this.tracked);
  }

  /** The time between the end of each version and the start of the next. */
  gapsOf(key: string): number[] {
    const versions = this.from >= 0 && this.to >= 0 ? this.of(key) : [];
    return versions.slice(1).map((row, index) => timeOf(row[this.from]) - timeOf(versions[index]?.[this.to]));
  }

  private startOf(row: Row): string {
    return row[this.from] ?? '';
  }

  private isOpen(row: Row): boolean {
    if (this.to >= 0) return (row[this.to] ?? OPEN_END) >= OPEN_END;
    return isYes(row[this.flag] ?? '');
  }
}

export function judgeVersions(
  { states, references }: Observation,
  shape: HistoryShape,
  ignored: ReadonlySet<string>,
): Difference | undefined {
  const columns = references.at(-1)?.columns ?? [];
  const ofHistory = [shape.validFrom, shape.validTo, shape.currentFlag];
  const tracked = columns
    .map(({ key }) => key)
    .filter(
      (key) => shape.key.includes(key) || (shape.isTracked(key) && !ignored.has(key) && !ofHistory.includes(key)),
    );
  const tables = states.map((contents) => new Versions(contents, shape, tracked));
  const builds = references.map((contents) => new Versions(contents, shape, tracked));
  const table = tables.at(-1);
  const build = builds.at(-1);
  if (!table || !build) return undefined;

  for (const key of new Set([...build.byKey.keys(), ...table.byKey.keys()])) {
    const fault = faultOf(key, tables, builds, shape);
    if (!fault) continue;
    const shown = fault === 'current-differs' ? tracked : [...tracked, ...ofHistory.flatMap((each) => each ?? [])];
    const show = (of: Versions, rows: Rows): Rows => inOrder(projected({ ...of.contents, rows }, shown));
    const isOfCurrent = fault === 'current-differs';
    const stored = show(table, isOfCurrent ? table.currentOf(key) : table.of(key));
    const expected = isOfCurrent ? distinctRows(show(build, build.currentOf(key))) : [];
    const extra = without(stored, expected);
    return {
      kind: 'rows',
      fault,
      columns: shown.flatMap((each) => columns.find((column) => column.key === each) ?? []),
      types: positionsOf(build.contents, shown).map((position) => build.contents.types[position]),
      isRepeat: extra.length > 0 && without(extra.slice(0, 1), expected).length === 0,
      stored: extra,
      expected: without(expected, stored),
    };
  }
  return undefined;
}

function faultOf(
  key: string,
  tables: readonly Versions[],
  builds: readonly Versions[],
  { validFrom }: HistoryShape,
): HistoryFault | undefined {
  const table = tables.at(-1);
  const build = builds.at(-1);
  if (!table || !build) return undefined;
  // A fresh build may repeat a version that the table rightly has once.
  const wanted = distinctRows(build.valuesOf(build.currentOf(key)));
  // Only a table that closes its versions can say that a key is gone.
  const mayStay = wanted.length === 0 && !table.closesVersions;
  if (validFrom === undefined && !table.closesVersions && table.of(key).length > 1) return 'needless-version';
  if (!mayStay && !sameRows(table.valuesOf(table.currentOf(key)), wanted)) return 'current-differs';

  const held = builds.map((each) => each.valuesOf(each.of(key)));
  const changes = held.reduce((count, rows, index) => count + without(rows, held[index - 1] ?? []).length, 0);
  if (table.of(key).length > changes) return 'needless-version';
  if (
    tables.some(
      (each, index) =>
        without(each.settled(tables[index - 1]?.closedOf(key) ?? []), each.settled(each.of(key))).length > 0,
    )
  )
    return 'closed-version-changed';
  const gaps = table.gapsOf(key);
  if (gaps.some((gap) => gap < 0)) return 'periods-overlap';
  const wasGone = held.some(
    (rows, index) => rows.length === 0 && held.slice(0, index).some(({ length }) => length > 0),
  );
  // Many loads end a version on the day before the next begins.
  return !wasGone && gaps.some((gap) => gap > DAY) ? 'periods-gap' : undefined;
}
