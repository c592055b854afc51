import { Unknown } from '../../base/unknown';
import type { Adapter } from '../../dialects/adapters/adapter';
import { DBT_STRATEGIES, type IncrementalFacts, type Load, type Strategy } from '../../dialects/adapters/incremental';
import type { Macro, Node } from '../../project/handles';
import { profileOf } from '../../project/profile';
import { scalarOf } from '../../project/yaml/tree';
import { configOf } from '../config';
import { findMacro } from '../macro-lookup';
import { isKnown, isSet, textOf } from './config-values';
import { overrideOf } from './overrides';
import type { Partitioning } from './refresh';

/** Why dbt refuses to run a strategy. */
interface StrategyFault {
  readonly kind:
    'no-such-strategy' | 'needs-key' | 'forbids-key' | 'needs-partitioning' | 'needs-format' | 'needs-config';
  /** The config to set or remove. */
  readonly key: string;
  readonly message: string;
}

export interface StrategyInForce {
  /** As configured, or else the adapter's default. Undefined where it is not known. */
  readonly name: string | undefined;
  readonly isDefault: boolean;
  /** What it does when it has all that it uses. `effect` differs where, say, a merge has no key. */
  readonly intended?: Load;
  readonly effect: Load | 'fails' | 'unknown';
  readonly fault?: StrategyFault;
  /** The user's macro that writes its SQL. */
  readonly macro?: Macro;
}

interface Settings {
  readonly adapter: Adapter;
  readonly facts: IncrementalFacts;
  readonly keys: readonly string[] | undefined;
  readonly partitioning: Partitioning | undefined;
  readonly predicates: readonly string[];
}

type Outcome = Omit<StrategyInForce, 'name' | 'isDefault'>;

const UNKNOWN: Outcome = { effect: 'unknown' };

const fails = (kind: StrategyFault['kind'], key: string, message: string): Outcome => ({
  effect: 'fails',
  fault: { kind, key, message },
});

const strategyMacroName = (strategy: string): string => `get_incremental_${strategy.replace('+', '_')}_sql`;

function defaultName(node: Node, { facts, keys }: Settings): string | undefined {
  if (facts.defaultWithoutKey && !keys?.length) return keys && facts.defaultWithoutKey;
  const { profileDefault } = facts;
  if (!profileDefault) return facts.defaultStrategy;
  const profile = profileOf(node.project);
  const setting = scalarOf(profile.fields.get(profileDefault.field));
  if (profile.origin.kind !== 'profile' || setting instanceof Unknown) return undefined;
  return setting ? profileDefault.strategy : facts.defaultStrategy;
}

function applied(strategy: Strategy, subject: string, { facts, keys, partitioning, predicates }: Settings): Outcome {
  const { load: intended, withKey, withoutKey, withoutPartitioning } = strategy;
  const unlessEmpty = (load: Load): Load => (load === 'replace-where' && predicates.length === 0 ? 'append' : load);
  if (!keys && (withKey ?? withoutKey)) return { intended, ...UNKNOWN };
  if (withKey && keys?.length)
    return { intended, ...fails('forbids-key', 'unique_key', `${subject} refuses a \`unique_key\`.`) };
  if (withoutKey && !keys?.length) {
    return {
      intended,
      ...(withoutKey === 'fails'
        ? fails('needs-key', 'unique_key', `${subject} needs a \`unique_key\`.`)
        : { effect: unlessEmpty(withoutKey) }),
    };
  }
  if (withoutPartitioning && !partitioning) {
    const [key = 'partition_by'] = facts.partitionKeys;
    return {
      intended,
      ...(withoutPartitioning === 'fails'
        ? fails('needs-partitioning', key, `${subject} needs \`${key}\`.`)
        : { effect: withoutPartitioning }),
    };
  }
  return { intended, effect: unlessEmpty(intended) };
}

function outcomeOf(node: Node, name: string, isDefault: boolean, settings: Settings): Outcome {
  const { adapter, facts } = settings;
  const config = configOf(node);
  if (facts.appendSwitch && isSet(config.get(facts.appendSwitch))) {
    return isKnown(config.get(facts.appendSwitch)) ? { intended: 'append', effect: 'append' } : UNKNOWN;
  }
  const listed = facts.strategies.get(name);
  // The same short cut is taken with no key, before the strategy's name is checked.
  if (facts.appendSwitch && !listed && !settings.keys?.length) return settings.keys ? { effect: 'append' } : UNKNOWN;
  if (facts.customStrategies && (listed ?? !DBT_STRATEGIES.includes(name))) {
    const macro =
      (isDefault ? overrideOf(node, adapter, strategyMacroName('default')) : undefined) ??
      (listed
        ? overrideOf(node, adapter, strategyMacroName(name))
        : findMacro(node.package, undefined, strategyMacroName(name)));
    if (macro) return { ...UNKNOWN, macro };
  }
  if (!listed)
    return fails('no-such-strategy', 'incremental_strategy', `dbt-${adapter.name} has no strategy \`${name}\`.`);

  const subject = `The strategy \`${name}\` of dbt-${adapter.name}`;
  const missing = name === 'microbatch' && ['event_time', 'batch_size', 'begin'].find((key) => !isSet(config.get(key)));
  if (missing) return fails('needs-config', missing, `${subject} needs \`${missing}\`.`);
  if (!facts.format) return applied(listed, subject, settings);

  // A catalog integration decides the format, in a file that we do not read.
  const { key } = facts.format;
  const format =
    textOf(config.get(key))?.toLowerCase() ?? (config.has('catalog_name') ? undefined : facts.format.default);
  if ((listed.formats ?? listed.onFormat) && (format === undefined || !isKnown(format))) return UNKNOWN;
  if (format && listed.formats?.includes(format) === false) {
    return fails('needs-format', key, `${subject} needs \`${key}\` to be ${listed.formats.join(' or ')}.`);
  }
  return applied(
    listed.onFormat && listed.onFormat.format === format ? listed.onFormat.strategy : listed,
    subject,
    settings,
  );
}

export function strategyOf(node: Node, settings: Settings): StrategyInForce {
  const configured = settings.facts.readsOnlyKey ? undefined : configOf(node).get('incremental_strategy');
  const isDefault = !isSet(configured) || configured === 'default';
  const name = isDefault ? defaultName(node, settings) : isKnown(configured) ? textOf(configured) : undefined;
  return { name, isDefault, ...(name === undefined ? UNKNOWN : outcomeOf(node, name, isDefault, settings)) };
}
