import { Unknown } from '../base/unknown';
import { toData } from '../jinja/values/convert';
import type { Value } from '../jinja/values/value';

/** A config value. It holds no location, so it outlives edits that only move it. */
export type Data = string | number | boolean | null | Unknown | readonly Data[] | ReadonlyMap<string, Data>;

export const isList = (data: Data | undefined): data is readonly Data[] => Array.isArray(data);

export const isMapping = (data: Data | undefined): data is ReadonlyMap<string, Data> => data instanceof Map;

/** A list as it is, one value as a list of one, and nothing as an empty list. */
export const listOf = (data: Data | undefined): readonly Data[] =>
  isList(data) ? data : data === undefined || data === null ? [] : [data];

export function sameData(a: Data | undefined, b: Data | undefined): boolean {
  if (a === b) return true;
  if (a instanceof Unknown) return b instanceof Unknown && a.label === b.label && a.reason === b.reason;
  if (isList(a)) return isList(b) && a.length === b.length && a.every((item, index) => sameData(item, b[index]));
  if (!isMapping(a) || !isMapping(b) || a.size !== b.size) return false;
  for (const [key, value] of a) if (!sameData(value, b.get(key))) return false;
  return true;
}

export const unlocated = ({ cause, label, reason }: Unknown): Unknown => new Unknown(cause, label, reason);

function withoutLocations(data: Data): Data {
  if (data instanceof Unknown) return unlocated(data);
  if (isList(data)) return data.map(withoutLocations);
  return isMapping(data) ? new Map([...data].map(([key, item]) => [key, withoutLocations(item)])) : data;
}

export const dataOf = (value: Value): Data => withoutLocations(toData(value));
