import { Dict } from '../jinja/values/collections';
import { truth } from '../jinja/values/inspect';
import { str } from '../jinja/values/print';
import { bare, isStr, type Str } from '../jinja/values/text';
import type { Value } from '../jinja/values/value';
import { loadJson } from '../jinja/modules/json';
import { listed, type ConfigValues } from './config-merge';

export interface Hook {
  readonly when: 'pre' | 'post';
  readonly template: Str;
  readonly inTransaction: boolean;
}

/** A hook is SQL, a mapping with `sql` and `transaction`, or that mapping as JSON. */
export function hookOf(when: Hook['when'], written: Value): Hook {
  const hook = isStr(written) && /^\s*\{\s*"/.test(bare(written)) ? (loadJson(bare(written)) ?? written) : written;
  if (!(hook instanceof Dict)) return { when, template: str(hook), inTransaction: true };
  return {
    when,
    template: str(hook.get('sql') ?? ''),
    inTransaction: truth(hook.get('transaction') ?? true) !== false,
  };
}

export const hooksIn = (config: ConfigValues): Hook[] =>
  (['pre', 'post'] as const).flatMap((when) => listed(config.get(`${when}-hook`)).map((hook) => hookOf(when, hook)));
