import { query } from '../base/query';
import type { Node } from '../project/handles';
import type { Reference } from './context/context';
import { parentsOf } from './graph';
import { parsed } from './parsed';
import { resolve, type Resolution } from './resolution';
import { tellingRunsOf } from './runs';

export interface ResolvedReference extends Reference {
  readonly resolution: Resolution;
  /** A run reaches this `ref`, but dbt saw no such dependency when it parsed, so that run fails. */
  readonly hidden: boolean;
}

const identity = ({ target, location, call }: Reference): string =>
  `${Object.values(target).join()} ${location.file.path} ${location.start} ${call.start}`;

/** Every reference that the parse, either run or a hook reaches, once for each place. */
export const referencesOf = query((node: Node): readonly ResolvedReference[] => {
  const { references, complete } = parsed(node);
  const found = new Map<string, ResolvedReference>();
  function add(reference: Reference, isCertain: boolean): void {
    const key = identity(reference);
    if (found.has(key)) return;
    const resolution = resolve(node, reference.target);
    const isUnseen =
      resolution.kind === 'found' && reference.target.kind === 'ref' && !parentsOf(node).includes(resolution.node);
    found.set(key, { ...reference, resolution, hidden: isCertain && isUnseen });
  }
  for (const reference of references) add(reference, false);
  for (const { references } of tellingRunsOf(node)) {
    for (const reference of references) add(reference, complete && !reference.assumed);
  }
  return [...found.values()];
});
