// Keeps each maximum to the stored rows of the same feed.
import type { SharedWatermark } from '../../analysis/inputs/feeds';
import type { OwnBound } from '../../analysis/inputs/missed-rows';
import { comesAfter } from '../../analysis/inputs/routes';
import { relationsOf } from '../../analysis/predicates/flow';
import { encloses } from '../../base/source-file';
import { idiomsOf } from '../../dialects/idioms/of-dialect';
import { writtenAs, type Column } from '../../semantic/column';
import type { Literal } from '../../semantic/expr';
import { definitionOf } from '../../semantic/follow';
import type { SetOperation } from '../../semantic/relation';
import type { Write } from '../../semantic/write';
import { after, fixInEach } from '../fix-in';
import type { Fix } from '../rule';
import { templateTextOf } from './sql-text';
import { nameAmongSources } from './watch';

/** A written column that each arm of the union fills with a constant of its own. */
interface FeedColumn {
  readonly column: Column;
  readonly labels: readonly Literal[];
}

function feedColumnOf({ written }: Write, union: SetOperation): FeedColumn | undefined {
  for (const column of written.list) {
    const merged = definitionOf(column);
    if (merged.kind !== 'merged' || !union.columns.list.includes(merged)) continue;
    const values = merged.columns.map(definitionOf);
    const labels = values.filter((value): value is Literal => value.kind === 'literal' && value.form !== 'null');
    if (new Set(labels.map(({ value }) => value)).size === values.length) return { column, labels };
  }
  return undefined;
}

/** What tells the bound's subquery which feed a row is of: the arm's constant, or the row's own column after the union. */
function labelFor(write: Write, union: SetOperation, feed: FeedColumn, { route, bound }: OwnBound): string | undefined {
  const { sql } = write.lowered;
  if (!comesAfter(route, bound.condition.relation, union)) {
    const label = feed.labels[union.arms.findIndex((arm) => route.steps.includes(arm))];
    return label && templateTextOf(sql, label);
  }
  // An engine that needs a join of its own for an anti-join has no correlated subqueries.
  const source = bound.condition.sources.find((each) => route.steps.includes(each));
  if (!source?.alias || idiomsOf(sql.dialect).antiJoin !== undefined) return undefined;
  const column = nameAmongSources(write, [source], feed.column);
  return column && `${writtenAs(source.alias, sql.dialect)}.${column}`;
}

/** A feed that has no stored rows yet needs the watermark's fallback. */
export function watermarkForEachFeed(write: Write, { feeds, union }: SharedWatermark): Fix[] {
  const { sql } = write.lowered;
  const feed = union && feedColumnOf(write, union);
  if (!union || !feed) return [];
  const byComparison = new Map(feeds.map((own) => [own.bound.comparison, own]));
  const edits = [...byComparison.values()].flatMap((own) => {
    const { value, limit } = own.bound;
    const read = relationsOf(write).find((each) => each.kind === 'scan' && encloses(value, each));
    const label = labelFor(write, union, feed, own);
    if (!read || label === undefined || !limit.hasFallback) return [];
    return after(read, ` where ${writtenAs(feed.column, sql.dialect)} = ${label}`);
  });
  if (edits.length < byComparison.size) return [];
  return fixInEach(sql, { title: `Keep a watermark for each ${feed.column.name}`, safe: false }, edits);
}
