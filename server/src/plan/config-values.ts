import { holdsPlaceholder, Unknown } from '../base/unknown';
import type { Config } from '../compile/config';
import { isList, isMapping, listOf, type Data } from '../compile/data';

/** Python's truth of a config value. An unknown one counts as set. */
export const isSet = (data: Data | undefined): boolean =>
  isList(data) ? data.length > 0 : isMapping(data) ? data.size > 0 : Boolean(data);

export const isKnown = (data: Data | undefined): boolean =>
  listOf(data).every((item) => !(item instanceof Unknown || (typeof item === 'string' && holdsPlaceholder(item))));

/** A scalar as SQL text. */
export function textOf(data: Data | undefined): string | undefined {
  if (data instanceof Unknown) return data.placeholder;
  return typeof data === 'number' || (typeof data === 'string' && data !== '') ? String(data) : undefined;
}

/** For a switch that may be written as text. */
export const isSwitchedOn = (data: Data | undefined): boolean =>
  data === true || textOf(data)?.toLowerCase() === 'true';

export const textsOf = (data: Data | undefined): string[] => listOf(data).flatMap((item) => textOf(item) ?? []);

export const memberOf = (data: Data | undefined, key: string): Data | undefined =>
  isMapping(data) ? data.get(key) : undefined;

export const hasContract = (config: Config): boolean => isSet(memberOf(config.get('contract'), 'enforced'));
