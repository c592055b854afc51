// The edits that a table's action goes back to.
import { distinctBy } from '../../../base/distinct';
import { queryBy } from '../../../base/query';
import { locate, startKeyOf, type Location, type Span } from '../../../base/source-file';
import { declarationOf } from '../../../project/declaration';
import type { Node, Script } from '../../../project/handles';
import { definitionOf } from '../../../project/nodes';
import { fileAt } from '../../../project/workspace';
import type { ColumnName } from '../../../semantic/column';
import { writesInAnyBranch } from '../../../semantic/date-branches';
import { columnNamed } from '../../../semantic/declared-columns';
import { upstreamOf } from '../../../semantic/follow';
import { loweredOf } from '../../../semantic/lowered';
import { hasSql } from '../../../semantic/sql';
import { exprsOf, relationsUnder } from '../../../semantic/walk';
import { outputOf, type Output } from '../../terms/meaning';
import { blame, textBehind } from '../blame';
import { placeOfColumnEdit } from '../column-blame';
import type { Origin } from '../content/difference';
import { editAt, editsAndRemovalsOf } from '../edit';
import type { Suspects } from '../hunks';
import { nodesTouchedBy } from '../reach';
import { placeOfSettingEdit } from '../setting-change';
import { twinOf, twinOfScript } from '../twins';
import { varsBehind } from '../var-evidence';
import { anyOfReasons, type ImpactVerdict } from './verdict';

function spansOfColumn({ written }: Output, name: ColumnName): Span[] {
  const column = written.find(name);
  return [...upstreamOf(column ? [column] : [])].flatMap((value) => (value.kind === 'computed' ? value.expr : []));
}

/** The conditions, groups and tables, and then the columns that those read. */
function spansOfRows({ rows }: Output): Span[] {
  const relations = [...relationsUnder(rows ? [rows] : [])].filter(({ kind }) => kind !== 'project');
  const exprs = relations.flatMap(exprsOf);
  const behind = [...upstreamOf(exprs)].flatMap((value) => (value.kind === 'computed' ? value.expr : []));
  return [...exprs, ...relations.filter(({ kind }) => kind === 'scan'), ...behind];
}

/** From the narrowest text that can have changed the part to the widest. */
function suspectsOf({ part }: Origin, now: readonly Output[], before: readonly Output[]): Suspects[] {
  const narrow = (output: Output): Span[] => {
    if (part.kind === 'whole') return [];
    return part.kind === 'column' ? spansOfColumn(output, part.column) : spansOfRows(output);
  };
  const wide = ({ statement, lowered }: Output): Span[] => [statement ?? { start: 0, end: lowered.sql.sql.length }];
  return [narrow, wide].map((spansOf) => {
    const textOf = (outputs: readonly Output[]): Location[] =>
      outputs.flatMap((output) => textBehind(output.lowered.sql.map, spansOf(output)));
    return { now: textOf(now), before: textOf(before) };
  });
}

function placeInScript(script: Script, origin: Origin): Location {
  const edit = editAt(script.workspace, script.path);
  const twin = twinOfScript(script);
  const suspects = twin ? suspectsOf(origin, writesInAnyBranch(script), writesInAnyBranch(twin)) : [];
  return blame(edit ? [edit] : [], ...suspects) ?? locate(fileAt(script.workspace, script.path), { start: 0, end: 0 });
}

function placeInNode(node: Node, origin: Origin): Location | undefined {
  const { part } = origin;
  const twin = twinOf(node);
  const { file, start } = definitionOf(node);
  if (!twin) return { file, start, end: start };
  if (part.kind === 'config') return placeOfSettingEdit(node, part.keys);
  if (part.kind === 'column' && (part.what === 'added' || part.what === 'removed')) {
    const place = placeOfColumnEdit(node, part.what, part.column);
    if (place) return place;
  }
  const touching = editsAndRemovalsOf(node.workspace).filter((edit) => nodesTouchedBy(edit).includes(node));
  const edits = touching.toSorted((a, b) => nodesTouchedBy(a).length - nodesTouchedBy(b).length);
  const declared = (each: Node): Location[] => {
    const column =
      part.kind === 'column' && part.what === 'retyped'
        ? columnNamed(declarationOf(each).columns, part.column.name)
        : undefined;
    return column ? [column.properties] : [];
  };
  const runs = part.kind === 'increment' ? (['incremental'] as const) : (['first', 'incremental'] as const);
  const outputsOf = (each: Node): Output[] => (hasSql(each) ? runs.map((run) => outputOf(loweredOf(each, run))) : []);
  const inSql = suspectsOf(origin, outputsOf(node), outputsOf(twin));
  const places = inSql.flatMap(({ now, before }) => [...now, ...before]);
  const vars = { now: varsBehind(node, places), before: varsBehind(twin, places) };
  const whole = { now: [definitionOf(node)], before: [definitionOf(twin)] };
  return blame(
    edits,
    ...inSql.slice(0, 1),
    { now: declared(node), before: declared(twin) },
    vars,
    ...inSql.slice(1),
    whole,
  );
}

const placeOfOrigin = (origin: Origin): Location | undefined =>
  'id' in origin.owner ? placeInNode(origin.owner, origin) : placeInScript(origin.owner, origin);

/** Many tables go back to one origin, so its place is worked out once for each version of the files. */
const rememberedPlaceOf = queryBy(
  (owner: Origin['owner'], part: string) => placeOfOrigin({ owner, part: JSON.parse(part) as Origin['part'] }),
  { retain: true },
);

/** Each edited place once. */
export function causesOf(verdict: ImpactVerdict): Location[] {
  const origins = anyOfReasons(verdict)?.origins ?? [];
  return distinctBy(
    origins.flatMap(({ owner, part }) => rememberedPlaceOf(owner, JSON.stringify(part)) ?? []),
    startKeyOf,
  );
}
