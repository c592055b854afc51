import type { Dialect } from '../dialect';
import { idiomsOf } from './of-dialect';

/** A table as SQL names it. */
export interface WrittenName {
  /** What stands before its own name, with the last dot: `analytics.`. May be empty. */
  readonly qualifier: string;
  /** Its own name with a suffix, inside the quotes if it has them. */
  readonly suffixed: (suffix: string) => string;
}

/** The statements around a load that builds a table aside and then swaps it in. */
interface SwapSteps {
  /** The table to load. */
  readonly aside: string;
  readonly before: string;
  readonly after: string;
}

const lines = (...statements: (string | undefined)[]): string => statements.filter(Boolean).join('\n');

/** Nothing where the engine has no transaction that spans statements, or opens one by itself. */
export function beginStatement(dialect: Dialect): string {
  const begin = dialect.transactions?.begin;
  return begin === undefined ? '' : lines(idiomsOf(dialect).abortOnError, `${begin};`);
}

export const commitStatement = ({ transactions }: Dialect): string =>
  transactions?.begin !== undefined || transactions?.implicit ? 'COMMIT;' : '';

/** Nothing where the engine gathers them by itself. */
export const statisticsStatement = ({ statistics }: Dialect, table: string): string =>
  statistics ? `${statistics.statement.replace('{table}', () => table)};` : '';

/** Creates an empty table like another. */
export function createLikeStatement(dialect: Dialect, table: string, like: string): string {
  if (dialect.createLike === undefined) return idiomsOf(dialect).createAs(table, `SELECT * FROM ${like} WHERE 1 = 0`);
  return `${dialect.createLike.replace(/\{(new|table)\}/g, (_, which) => (which === 'new' ? table : like))};`;
}

export function renameStatement(dialect: Dialect, name: WrittenName, fromSuffix: string, toSuffix: string): string {
  const from = name.qualifier + name.suffixed(fromSuffix);
  const to = name.suffixed(toSuffix);
  switch (dialect.swap) {
    case 'sp-rename':
      // The procedure would take brackets around the new name as part of it.
      return `EXEC sp_rename '${from.replaceAll("'", "''")}', '${to.replace(/^[["]|[\]"]$/g, '').replaceAll("'", "''")}';`;
    case 'exchange':
    case 'rename-table':
      return `RENAME TABLE ${from} TO ${name.qualifier}${to};`;
    case 'swap-with':
    case 'alter-rename-qualified':
      return `ALTER TABLE ${from} RENAME TO ${name.qualifier}${to};`;
    default:
      return `ALTER TABLE ${from} RENAME TO ${to};`;
  }
}

function exchange(dialect: Dialect, name: WrittenName): string {
  const [table, aside, old] = ['', '__new', '__old'].map((suffix) => name.qualifier + name.suffixed(suffix)) as [
    string,
    string,
    string,
  ];
  switch (dialect.swap) {
    case 'exchange':
      return `EXCHANGE TABLES ${aside} AND ${table};\nDROP TABLE ${aside};`;
    case 'swap-with':
      return `ALTER TABLE ${table} SWAP WITH ${aside};\nDROP TABLE ${aside};`;
    case 'rename-table':
      return `RENAME TABLE ${table} TO ${old}, ${aside} TO ${table};\nDROP TABLE ${old};`;
    default: {
      const renames = lines(
        renameStatement(dialect, name, '', '__old'),
        renameStatement(dialect, name, '__new', ''),
        `DROP TABLE ${old};`,
      );
      const atomic = dialect.transactions?.ddl === 'rolls-back';
      return atomic ? lines(beginStatement(dialect), renames, commitStatement(dialect)) : renames;
    }
  }
}

export function swapSteps(dialect: Dialect, name: WrittenName): SwapSteps {
  const aside = name.qualifier + name.suffixed('__new');
  return {
    aside,
    before: lines(
      idiomsOf(dialect).dropIfExists(aside),
      createLikeStatement(dialect, aside, name.qualifier + name.suffixed('')),
    ),
    after: lines(statisticsStatement(dialect, aside), exchange(dialect, name)),
  };
}
