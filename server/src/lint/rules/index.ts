import type { RuleSet, RuleText } from '../rule';

export const RULE_SETS: readonly RuleSet[] = [];

export const RULES: ReadonlyMap<string, RuleText> = new Map(
  RULE_SETS.flatMap((set) => set.rules).map((rule) => [rule.name, rule]),
);
