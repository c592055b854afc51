import type { Dialect, DialectName } from './dialect';

/** Where an engine's values behave unlike most others'. */
interface ValueTraits {
  /** `NOT IN` passes over a NULL in its list. */
  readonly inSkipsNull?: boolean;
  /** A CTE that nothing reads must still name tables that exist. */
  readonly checksUnusedCtes?: boolean;
  /** A string does not stand for a date: the literal needs `DATE` before it. */
  readonly typedDateLiterals?: boolean;
  /** The calls that give one time throughout a transaction. */
  readonly transactionClocks?: readonly string[];
  /** How a time is cut down to a unit, where that is not `date_trunc('{unit}', {value})`. */
  readonly truncation?: string;
}

const TYPED = { typedDateLiterals: true };
const STANDARD_CLOCKS = ['now', 'current_timestamp', 'localtimestamp', 'transaction_timestamp'];

const TRAITS: Partial<Record<DialectName, ValueTraits>> = {
  postgres: { checksUnusedCtes: true, transactionClocks: STANDARD_CLOCKS },
  duckdb: { transactionClocks: STANDARD_CLOCKS },
  vertica: { transactionClocks: STANDARD_CLOCKS },
  redshift: { transactionClocks: ['now', 'sysdate'] },
  clickhouse: { inSkipsNull: true },
  bigquery: { truncation: 'date_trunc({value}, {unit})' },
  trino: TYPED,
  athena: TYPED,
  oracle: TYPED,
};

export const valueTraitsOf = ({ name }: Dialect): ValueTraits => TRAITS[name] ?? {};
