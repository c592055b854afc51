import { once } from '../../base/query';
import { stepsOf } from '../../semantic/scripts/steps';
import type { Sql } from '../../semantic/sql';
import { tableNamed, type Table } from '../../semantic/table';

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
