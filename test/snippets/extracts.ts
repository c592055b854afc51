// Three extracts of one source, and the rows that each pattern promises after the second and after the third.
// A row is its values with spaces between them. NULL is a dash, and a day of January 2024 is d1, d2 and so on.

export const EXTRACTS = [
  ['1 new Ann d1', '2 new - d1', '3 new Cy d1'],
  // 1 changes, 2 gains a value, 3 is deleted, and 4 is new.
  ['1 paid Ann d3', '2 new Bo d3', '4 - Di d3'],
  // 1 is an old version that came late, 2 loses its value, 3 is back, 5 is late, and 6 has the watermark's own time.
  ['1 stale Ann d2', '2 new - d4', '3 back Cy d4', '4 - Di d3', '5 late Ed d2', '6 tie Flo d3'],
] as const;

const [FIRST, SECOND, THIRD] = EXTRACTS;

function literalOf(word: string) {
  if (word === '-') return 'null';
  if (/^d\d$/.test(word)) return `'2024-01-0${word[1]} 00:00:00'`;
  return /^\d+$/.test(word) ? word : `'${word}'`;
}

export const valuesOf = (rows: readonly string[]) =>
  rows.map((row) => `(${row.split(' ').map(literalOf).join(', ')})`).join(', ');

const wordOf = (cell: unknown) => String(cell ?? '-').replace(/^2024-01-0(\d)([ T]00:00:00(\.0+)?)?$/, 'd$1');

export const rowsOf = (rows: unknown[][]) => rows.map((row) => row.map(wordOf).join(' ')).sort();

export interface Promised {
  /** `TARGET` stands for the table that was loaded. */
  readonly query: string;
  readonly second: readonly string[];
  readonly third: readonly string[];
}

const COLUMNS = 'id, status, name, updated_at';
const promise = (second: readonly string[], third: readonly string[], columns = COLUMNS, suffix = ''): Promised => ({
  query: `select ${columns} from TARGET${suffix}`,
  second: second.toSorted(),
  third: third.toSorted(),
});
const without = (rows: readonly string[], ...ids: number[]) => rows.filter((row) => !ids.includes(parseInt(row)));

const KEPT_SECOND = [...SECOND, '3 new Cy d1'];
const NEWEST = ['1 paid Ann d3', ...without(THIRD, 1)];
const VERSIONS_SECOND = [...FIRST, ...SECOND];
const VERSIONS_THIRD = [...VERSIONS_SECOND, ...without(THIRD, 4)];

export const COPY = promise(SECOND, THIRD);
export const NEWEST_OF_EACH_KEY = promise(KEPT_SECOND, NEWEST);
export const LAST_SEEN = promise(KEPT_SECOND, THIRD);
export const NEWEST_PAST_THE_WATERMARK = promise(KEPT_SECOND, without(NEWEST, 5));
export const FIRST_SEEN = promise([...FIRST, '4 - Di d3'], [...FIRST, ...without(THIRD, 1, 2, 3)]);
export const FIRST_PAST_THE_WATERMARK = promise(FIRST_SEEN.second, without(FIRST_SEEN.third, 5));
export const EVERY_VERSION = promise(VERSIONS_SECOND, VERSIONS_THIRD);

export const flagged = (third: readonly string[]) =>
  promise(
    ['1 paid false', '2 new false', '3 new true', '4 - false'],
    [...third, '2 new false', '3 back false', '4 - false', '5 late false', '6 tie false'],
    'id, status, is_deleted',
  );

const TOMBSTONES_SECOND = [
  ...['1 1 new Ann false', '1 2 paid Ann false', '2 1 new - false', '2 2 new Bo false'],
  ...['3 1 new Cy false', '3 2 new Cy true', '4 1 - Di false'],
];
export const TOMBSTONES = promise(
  TOMBSTONES_SECOND,
  [
    ...TOMBSTONES_SECOND,
    ...['1 3 stale Ann false', '2 3 new - false', '3 3 back Cy false', '5 1 late Ed false', '6 1 tie Flo false'],
  ],
  'id, row_number() over (partition by id order by loaded_at), status, name, is_deleted',
);

export const TYPE_0 = promise(
  ['1 paid new', '2 new new', '3 new new', '4 - -'],
  ['1 paid new', '2 new new', '3 back new', '4 - -', '5 late late', '6 tie tie'],
  'id, status, original_status',
);

export const TYPE_3 = promise(
  ['1 paid Ann new', '2 new Bo -', '3 new Cy -', '4 - Di -'],
  ['1 paid Ann new', '2 new - -', '3 back Cy new', '4 - Di -', '5 late Ed -', '6 tie Flo -'],
  'id, status, name, previous_status',
);

const CLOSED_SECOND = ['1 new Ann d1 d3', '2 new - d1 d3'];
const CLOSED_THIRD = [...CLOSED_SECOND, '2 new Bo d3 d4', '3 new Cy d1 d4'];
const stillOpen = (rows: readonly string[]) => rows.map((row) => `${row} -`);

export const periods = (from: string, to: string) =>
  promise(
    [...CLOSED_SECOND, ...stillOpen(KEPT_SECOND)],
    [...CLOSED_THIRD, ...stillOpen(NEWEST)],
    `id, status, name, ${from}, ${to}`,
  );

export const CURRENT_ROWS = promise(KEPT_SECOND, NEWEST, 'id, status, name, valid_from', ' where is_current');
export const HISTORY = promise(CLOSED_SECOND, CLOSED_THIRD, 'id, status, name, valid_from, valid_to', '_history');

export const TYPE_6 = promise(
  ['1 new paid', '1 paid paid', '2 new new', '2 new new', '3 new new', '4 - -'],
  [
    ...['1 new paid', '1 paid paid', '2 new new', '2 new new', '2 new new'],
    ...['3 new back', '3 back back', '4 - -', '5 late late', '6 tie tie'],
  ],
  'id, status, current_status',
);

const DIFFS_SECOND = ['I 1 new Ann', 'I 2 new -', 'I 3 new Cy', 'U 1 paid Ann', 'U 2 new Bo', 'D 3 new Cy', 'I 4 - Di'];
export const DIFFS = promise(
  DIFFS_SECOND,
  [...DIFFS_SECOND, 'U 1 stale Ann', 'U 2 new -', 'I 3 back Cy', 'I 5 late Ed', 'I 6 tie Flo'],
  'operation, id, status, name',
);

/** With no timestamp to go by, the late version of 1 counts as a change. */
export const CHECKED = promise(
  ['1 new Ann false', '1 paid Ann true', '2 new - false', '2 new Bo true', '3 new Cy true', '4 - Di true'],
  [
    ...['1 new Ann false', '1 paid Ann false', '1 stale Ann true', '2 new - false', '2 new Bo false', '2 new - true'],
    ...['3 new Cy false', '3 back Cy true', '4 - Di true', '5 late Ed true', '6 tie Flo true'],
  ],
  'id, status, name, dbt_valid_to is null',
);

export const HUB = promise(
  ['1 d1', '2 d1', '3 d1', '4 d3'],
  ['1 d1', '2 d1', '3 d1', '4 d3', '5 d2', '6 d3'],
  'id, load_date',
);

/** Links each id with its name, which 2 lacks at first. */
export const LINK = promise(['d1', 'd1', 'd3', 'd3'], ['d1', 'd1', 'd3', 'd3', 'd2', 'd3'], 'load_date');

const withoutIds = (rows: readonly string[]) => rows.map((row) => row.slice(2));
export const SATELLITE = promise(
  withoutIds(VERSIONS_SECOND),
  withoutIds(VERSIONS_THIRD.filter((row) => !row.includes('stale'))),
  'status, name, load_date',
);

export const inTable = ({ query, ...rows }: Promised, suffix: string): Promised => ({
  ...rows,
  query: query.replace('TARGET', `TARGET${suffix}`),
});

/** A change log: each entry is an id, a status, a name, its number and its operation. */
export const LOG_BATCHES = [
  ['1 new Ann 1 I', '1 paid Ann 2 U', '2 new - 3 I', '3 new Cy 4 I', '3 new Cy 5 D'],
  // Entries are out of order, and those numbered 8 and 10 are late.
  ['2 new - 7 D', '2 sent Bo 6 U', '1 - Ann 9 U', '3 back Cy 11 I'],
  ['1 stale Ann 8 U', '3 new Cy 10 D', '4 new Di 12 I'],
];
export const LOG_APPLIED = promise(['1 - Ann', '3 back Cy'], ['1 - Ann', '3 back Cy', '4 new Di'], 'id, status, name');
