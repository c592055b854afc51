import type { IncrementalFacts, LoadMethod, PredicateUse } from '../dialects/adapters/incremental-facts';
import type { Config } from '../compile/config';
import { isSet, textsOf } from './config-values';

/** The config has two names, and the older one wins. */
export const predicatesKeyIn = (config: Config, use?: PredicateUse): string =>
  isSet(config.get('predicates')) && !use?.ignoresOldName ? 'predicates' : 'incremental_predicates';

/** None where the load ignores them. */
export function predicatesFor(config: Config, facts: IncrementalFacts, load: LoadMethod): string[] {
  const use = facts.predicates[load];
  return use ? textsOf(config.get(predicatesKeyIn(config, use))) : [];
}
