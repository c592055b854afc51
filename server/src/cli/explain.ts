import { rulePage } from '../lint/rule-page';
import { RULES } from '../lint/rules';
import { suggestion } from '../project/spelling';
import { print } from './output';
import { UsageError } from './usage-error';

function pageOf(name: string): string {
  const rule = RULES.get(name.toLowerCase());
  if (!rule) throw new UsageError(`No rule is named ${name}.${suggestion(name, [...RULES.keys()])}`);
  return rulePage(rule);
}

function listOfRules(): string {
  const width = Math.max(...[...RULES.keys()].map((name) => name.length));
  return [...RULES.values()]
    .map(({ name, severity, summary }) => `${name.padEnd(width)}  ${severity.padEnd('warning'.length)}  ${summary}`)
    .join('\n');
}

export function run(names: string[]): Promise<number> {
  print(names.length === 0 ? listOfRules() : names.map(pageOf).join('\n').trimEnd());
  return Promise.resolve(0);
}
