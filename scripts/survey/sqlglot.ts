import type { DialectName } from '../../server/src/dialects/dialect';

/** Three engines have no grammar in sqlglot, and borrow that of the one they descend from. */
const GRAMMARS: Partial<Record<DialectName, string>> = {
  generic: '',
  sqlserver: 'tsql',
  netezza: 'postgres',
  vertica: 'postgres',
  impala: 'hive',
};

export const sqlglotDialect = (name: DialectName): string => GRAMMARS[name] ?? name;
