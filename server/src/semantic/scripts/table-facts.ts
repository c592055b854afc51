// What DDL anywhere in the workspace says of a table.
import { isDeepStrictEqual } from 'node:util';
import { grouped } from '../../base/grouped';
import { once, query, queryBy } from '../../base/query';
import type { Dialect } from '../../dialects/dialect';
import type { Script } from '../../project/handles';
import { scriptFileOf, scriptsOf } from '../../project/scripts';
import type { Workspace } from '../../project/workspace';
import { sqlOfScript, type Sql } from '../sql';
import { hasFixedName, lastPartOf } from '../table';
import { tablesDeclaredIn, type TableFacts } from './declared-tables';

export { lastPartOf };

const factsByNameIn = once((sql: Sql) => grouped(tablesDeclaredIn(sql), ({ key }) => lastPartOf(key)));

const sharedFactsOf = query(
  (script: Script): readonly TableFacts[] =>
    /create|alter/i.test(scriptFileOf(script).text)
      ? tablesDeclaredIn(sqlOfScript(script)).filter(({ temporary, key }) => !temporary && hasFixedName(key))
      : [],
  isDeepStrictEqual,
);

const factsByName = query((workspace: Workspace) =>
  grouped(scriptsOf(workspace).flatMap(sharedFactsOf), ({ key }) => lastPartOf(key)),
);

const factsNamed = queryBy(
  (workspace: Workspace, name: string): readonly TableFacts[] => factsByName(workspace).get(name) ?? [],
  isDeepStrictEqual,
);

/** `orders` may be `sales.orders`, but `archive.orders` is not. */
export const mayBeSameTable = (a: string, b: string): boolean => a === b || a.endsWith(`.${b}`) || b.endsWith(`.${a}`);

function matching(candidates: readonly TableFacts[], key: string): readonly TableFacts[] {
  const exact = candidates.filter((facts) => facts.key === key);
  const near = exact.length > 0 ? exact : candidates.filter((facts) => mayBeSameTable(facts.key, key));
  return new Set(near.map((facts) => facts.key)).size === 1 ? near : [];
}

const fitsDialect =
  (dialect: Dialect) =>
  (facts: TableFacts): boolean =>
    facts.dialect === dialect.name || facts.dialect === 'generic' || dialect.name === 'generic';

/** By the DDL of this SQL first, and then of the workspace's scripts for the same engine. */
export function tableFactsOf(workspace: Workspace, sql: Sql, key: string, followLike = true): TableFacts | undefined {
  const own = matching(factsByNameIn(sql).get(lastPartOf(key)) ?? [], key);
  const others = own[0]?.temporary
    ? []
    : factsNamed(workspace, lastPartOf(key)).filter(({ path }) => path !== sql.map.source.file.path);
  const found = [...own, ...matching(others.filter(fitsDialect(sql.dialect)), key)];
  const like = found.find((facts) => facts.like)?.like;
  const original = like && followLike ? tableFactsOf(workspace, sql, like, false) : undefined;
  return found.length > 0 ? [...found, ...(original ? [original] : [])].reduce(completed) : undefined;
}

/** By the DDL of this SQL alone. */
export const ownTableFactsOf = (sql: Sql, key: string): TableFacts | undefined =>
  matching(factsByNameIn(sql).get(lastPartOf(key)) ?? [], key)[0];

const orElse = <Item>(first: readonly Item[], second: readonly Item[]): readonly Item[] =>
  first.length > 0 ? first : second;

const completed = (first: TableFacts, second: TableFacts): TableFacts => ({
  ...first,
  dialect: first.dialect === 'generic' ? second.dialect : first.dialect,
  columns: first.columns ?? second.columns,
  engine: first.engine ?? second.engine,
  layout: first.layout ?? second.layout,
  partitionedBy: orElse(first.partitionedBy, second.partitionedBy),
  uniqueKeys: orElse(first.uniqueKeys, second.uniqueKeys),
});
