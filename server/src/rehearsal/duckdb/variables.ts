// The numbers that differ from run to run. DuckDB binds a statement that has parameters anew at each use, which costs
// more than running it on a few rows. So each is held in a sequence, which a statement reads as it runs.

const VARIABLES = ['run', 'copy', 'clock', 'first_clock', 'batch_start', 'batch_end', 'by_zero'] as const;

export type Variable = (typeof VARIABLES)[number];

const LEAST = Number.MIN_SAFE_INTEGER;

export const VARIABLE_DEFINITIONS = VARIABLES.map((name) => `create sequence "${name}" minvalue ${LEAST}`);

export const numberVariable = (name: Variable): string => `currval('${name}')`;

/** It is set to a number of milliseconds. */
export const timeVariable = (name: Variable): string => `make_timestamp_ms(${numberVariable(name)})`;

export const assignment = (name: Variable, value: number): string => `select setval('${name}', ${value})`;

/** DuckDB takes `currval` to be volatile, and allows nothing volatile in a window. There the variables are parameters. */
export const withVariablesAsParameters = (sql: string): string =>
  VARIABLES.reduce((text, name) => text.split(numberVariable(name)).join(`cast($${name} as bigint)`), sql);

/** Of printed SQL. */
export const readsClock = (sql: string): boolean => sql.includes(numberVariable('clock')) || sql.includes('$clock');
