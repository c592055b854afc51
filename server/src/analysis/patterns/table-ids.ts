import { once } from '../../base/query';
import { stepsOf } from '../scripts/steps';
import type { Sql } from '../sql-of';
import { tableNamed, type Table } from '../tables';

const keysByWrittenName = once(
  (sql: Sql) =>
    new Map(
      stepsOf(sql)
        .flatMap(({ target, reads }) => (target ? [target, ...reads] : reads))
        .map(({ key, name }) => [tableNamed(sql, name).name, key]),
    ),
);

/** A node's id, or the key that a script's steps know the table by. */
export const idIn = (sql: Sql, { node, name }: Table): string => node?.id ?? keysByWrittenName(sql).get(name) ?? name;
