// What is known of a moment's columns beyond the SQL at hand: from the target's own definition, parents and types.
import { isDeepStrictEqual } from 'node:util';
import { once } from '../../../base/query';
import type { Node } from '../../../project/handles';
import type { Expression } from '../../../sql/tree';
import type { Column } from '../../columns/column';
import { columnQuery, outputColumn } from '../../columns/column-query';
import { factsOfColumn } from '../../columns/facts';
import { linkId } from '../../columns/lineage';
import type { Names } from '../../columns/names';
import { coarseType, type CoarseType } from '../../columns/types';
import { writtenColumn, type TableRefresh } from '../description';
import { grainByName } from './column-names';
import { coarser, common, type Grain } from './grain';
import { MomentReader, type Moment, type TableColumn } from './moment';

interface Timeline {
  readonly grain: Grain | undefined;
  /** Only the column's name speaks for that grain. */
  readonly isPresumed: boolean;
  /** The ids of the columns that it is made of, in every table on the way. */
  readonly roots: readonly string[];
  /** There may be more roots than those. */
  readonly hasUnknownPart?: boolean | undefined;
}

const MOST_ROOTS = 50;

const readerOf = once((refresh: TableRefresh): MomentReader => {
  const { model, partitioning } = refresh;
  const [name] = partitioning?.dataType ? partitioning.expressions : [];
  if (!model || name === undefined) return new MomentReader(refresh.names());
  // dbt-bigquery declares it as the greatest value of the partitioning column.
  const column = { name, key: name.toLowerCase(), table: { name: model.name, node: model, isThis: true } };
  const greatest: Moment = { base: 'lookup', columns: [column], days: 0, isExact: true };
  return new MomentReader(refresh.names(), new Map([['_dbt_max_partition', greatest]]));
});

export const momentOf = (refresh: TableRefresh, value: Column | Expression): Moment => readerOf(refresh).of(value);

function byType(name: string, type: CoarseType | undefined): Omit<Timeline, 'roots'> {
  const named = grainByName(name);
  if (type === 'date') return { grain: coarser(named ?? 'day', 'day'), isPresumed: false };
  if (type === 'timestamp')
    return { grain: named ?? 'instant', isPresumed: named !== undefined && named !== 'instant' };
  return { grain: named, isPresumed: true };
}

function along(moment: Moment, lines: readonly Timeline[]): Timeline {
  const { floor, ceiling, isExact } = moment;
  const roots = [...new Set(lines.flatMap((line) => line.roots))].slice(0, MOST_ROOTS);
  const [first, ...rest] = lines.map((line) => line.grain);
  const own = isExact ? rest.reduce((a, b) => a && b && common(a, b), first) : undefined;
  const raised = own && floor ? coarser(own, floor) : (own ?? floor);
  const grain = raised && ceiling ? common(raised, ceiling) : raised;
  const hasUnknownPart = [moment, ...lines].some((each) => each.hasUnknownPart);
  return { grain, roots, hasUnknownPart, isPresumed: grain !== floor && lines.some(({ isPresumed }) => isPresumed) };
}

function timelineInTable(names: Names, column: TableColumn & { dataType?: string | undefined }): Timeline {
  const node = column.table.isThis ? undefined : names.nodeBehind(column.table);
  const line = node
    ? timelineOfColumn(node, column.key)
    : { ...byType(column.name, coarseType(column.dataType ?? '')), roots: [] };
  return { ...line, roots: [linkId(column), ...line.roots] };
}

const timelineOfColumn: (node: Node, key: string) => Timeline = columnQuery((node, key): Timeline => {
  const output = outputColumn(node, key);
  const moment = output && new MomentReader(output.names).of(output.column);
  const line =
    moment &&
    along(
      moment,
      moment.columns.map((column) => timelineInTable(output.names, column)),
    );
  if (line?.grain && !line.isPresumed) return line;
  const typed = byType(key, factsOfColumn(node, key).type);
  return { ...(typed.grain ? typed : (line ?? typed)), roots: line?.roots ?? [], hasUnknownPart: line?.hasUnknownPart };
}, isDeepStrictEqual);

/** What the refresh puts into a column of its target. */
export function storedMomentOf(refresh: TableRefresh, name: string): Moment | undefined {
  const column = writtenColumn(refresh, name);
  return column && momentOf(refresh, column);
}

function timelineInTarget(refresh: TableRefresh, column: TableColumn): Timeline {
  const names = refresh.names();
  const { partitioning, model } = refresh;
  const stored = storedMomentOf(refresh, column.name);
  const line =
    stored &&
    along(
      stored,
      stored.columns.map((each) => timelineInTable(names, each)),
    );
  if (line?.grain && !line.isPresumed) return line;
  const partitionType =
    partitioning?.expressions[0]?.toLowerCase() === column.name.toLowerCase() && partitioning.dataType;
  const declared = model
    ? byType(column.name, factsOfColumn(model, column.key).type ?? coarseType(partitionType || ''))
    : timelineInTable(names, column);
  return { ...(declared.isPresumed && line?.grain ? line : declared), roots: line?.roots ?? [] };
}

/** Each arm of a union may have its own watermark, and the target's column is made of all the arms. */
const targetTimelinesOf = once<TableRefresh, Map<string, Timeline>>(() => new Map());

function rememberedTimelineInTarget(refresh: TableRefresh, column: TableColumn): Timeline {
  const known = targetTimelinesOf(refresh);
  const line = known.get(column.key) ?? timelineInTarget(refresh, column);
  known.set(column.key, line);
  return line;
}

export const timelineOf = (refresh: TableRefresh, moment: Moment): Timeline =>
  along(
    moment,
    moment.columns.map((column) =>
      refresh.isTarget(column.table)
        ? rememberedTimelineInTarget(refresh, column)
        : timelineInTable(refresh.names(), column),
    ),
  );
