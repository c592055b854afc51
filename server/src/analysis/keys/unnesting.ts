// Unnesting, which makes several rows of one.
import type { Call, Expr } from '../../semantic/expr';
import { definitionOf, sourcesAmong, type Value } from '../../semantic/follow';
import type { Project, Relation, Source, Unnest } from '../../semantic/relation';
import { exprsOf, findIn } from '../../semantic/walk';

const generatorsOf = (expr: Expr): Call[] =>
  findIn(expr, 'call').filter(({ definition }) => definition?.role === 'generator');

/** The calls of a select list that give a row for each element. */
export const generatorsIn = (relation: Relation): Call[] =>
  relation.kind === 'project' ? exprsOf(relation).flatMap(generatorsOf) : [];

const unnestsColumn = (source: Source): source is Unnest =>
  source.kind === 'unnest' && (source.modifiers.includes('array') || generatorsOf(source.expr).length > 0);

export const unnestsJoinedIn = ({ sources }: Project): Unnest[] => sources.slice(1).filter(unnestsColumn);

/** Elements that are selected whole are no structs, so a bare name is not one of their fields. */
const isSelectedWhole = (select: Project, { alias }: Unnest): boolean =>
  exprsOf(select).some((expr) => expr.kind === 'column' && expr.column.key === alias?.key);

/** What the select unnests, unless the elements have a part in any of the `used` values. */
export function unusedUnnestingIn(select: Project, used: ReadonlySet<Value>): Expr | undefined {
  const unnests = unnestsJoinedIn(select);
  const mayUseFields = [...used].some((value) => definitionOf(value).kind === 'unresolved');
  if (mayUseFields && !unnests.every((unnest) => isSelectedWhole(select, unnest))) return undefined;
  const usedSources = sourcesAmong(used);
  if (unnests[0] && !unnests.some((unnest) => usedSources.has(unnest))) return unnests[0].expr;
  const generators = generatorsIn(select);
  return generators.some((call) => used.has(call)) ? undefined : generators[0];
}
