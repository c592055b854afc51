// Where a finding on a refresh points.
import type { TableRefresh } from '../../../analysis/refresh/description';
import { hasTarget } from '../../../semantic/scripts/steps';
import { textAt, type Location, type Span } from '../../../base/source-file';
import { settingsOf } from '../../../compile/config';
import type { Node } from '../../../project/handles';
import { definitionOf } from '../../../project/nodes';
import { textOf, type Yaml } from '../../../project/yaml/tree';
import type { Place } from '../../rule';
import { placeOf, placeOfSpan } from '../scripts/reporting';

export const placeIn = (refresh: TableRefresh, span: Span): Place => placeOfSpan(refresh.names().sql, span);

/** The span's SQL on one line, for a message. */
export function quote(refresh: TableRefresh, { start, end }: Span): string {
  const text = refresh.names().sql.sql.slice(start, end).replace(/\s+/g, ' ');
  return text.length > 60 ? `${text.slice(0, 59)}…` : text;
}

const locationOf = ({ file, start, end }: Location): Location => ({ file, start, end });

function startOf(node: Node): Location {
  const definition = definitionOf(node);
  return { ...locationOf(definition), end: definition.start + textAt(definition).search(/\r?\n|$/) };
}

/** The strongest value of the first of these configs that is set, or the item of its list that `pick` chooses. */
export function placeOfConfig(
  node: Node,
  keys: readonly string[],
  pick?: (items: readonly Yaml[]) => Yaml | undefined,
): Place {
  const [setting] = keys.flatMap((key) => settingsOf(node, key).slice(-1));
  if (!setting) return { location: startOf(node) };
  const { value, origin } = setting;
  const location = locationOf((value.kind === 'list' ? pick?.(value.items) : undefined) ?? value);
  const isInMacro = origin === 'call' && location.file.path !== node.path;
  return isInMacro ? { location: startOf(node), cause: location } : { location };
}

export const placeOfKey = (node: Node, name: string): Place =>
  placeOfConfig(node, ['unique_key'], (items) => items.find((item) => textOf(item) === name));

/** The head of a statement, or what makes a model incremental if its own file says so. */
export function placeOfRefresh(refresh: TableRefresh): Place {
  const { model, step } = refresh;
  if (!model)
    return step && hasTarget(step) ? placeOf(step) : placeIn(refresh, step?.statement ?? { start: 0, end: 0 });
  const { location } = placeOfConfig(model, ['materialized']);
  return { location: location.file.path === model.path ? location : startOf(model) };
}
