// Which column to propose as the key or the time. Names are all that this goes by, so the user confirms the choice.

/** Only such a name can be part of another, as in `previous_status`. */
export const isPlain = (name: string): boolean => /^\w+$/.test(name);

function firstLike(names: readonly string[], likenesses: readonly RegExp[]): string | undefined {
  return likenesses.flatMap((likeness) => names.filter((name) => isPlain(name) && likeness.test(name)))[0];
}

export const keyAmong = (names: readonly string[]): string | undefined => firstLike(names, [/^id$/i, /_(id|key)$/i]);

const LIKE_EXAMPLE = new Map([
  ['updated_at', [/(updated|modified|changed)(_?(at|on|ts|time|date))?$/i, /(loaded|synced|ingested)/i, /_(at|ts)$/i]],
  ['loaded_at', [/loaded|synced|ingested/i, /_(at|ts)$/i]],
  ['event_date', [/(^|_)(date|day)$/i, /_on$/i]],
  ['change_id', [/^change_id$/i, /(^|_)(lsn|seq|sequence|offset)$/i]],
]);

/** The column that plays the part that the example does in a snippet. */
export const timeAmong = (names: readonly string[], example = 'updated_at'): string | undefined =>
  firstLike(names, LIKE_EXAMPLE.get(example) ?? []);
