// Lists as users write them: items of a select, arguments of a call, or names in Jinja or YAML.
import type { TextEdit } from '../../../base/edit';
import { startOfLine } from '../../../base/lines';
import { overlaps, textAt, type Location, type Span } from '../../../base/source-file';
import type { Expr } from '../../../semantic/expr';
import type { Sql } from '../../../semantic/sql';
import { findIn } from '../../../semantic/walk';

export interface FileEdit extends Location, TextEdit {}

export const replaced = ({ file, start, end }: Location, text: string): FileEdit => ({ file, start, end, text });

export const insertedAfter = (place: Location, text: string): FileEdit =>
  replaced({ ...place, start: place.end }, text);

export const insertedBefore = (place: Location, text: string): FileEdit =>
  replaced({ ...place, end: place.start }, text);

export function withQuotes({ file, start, end }: Location): Location {
  const isQuoted = /['"]/.test(file.text.charAt(start - 1)) && file.text[start - 1] === file.text[end];
  return isQuoted ? { file, start: start - 1, end: end + 1 } : { file, start, end };
}

const lineBefore = ({ file, start }: Location): string => file.text.slice(startOfLine(file.text, start), start);

/** What parts a new item from this one: a comma, or a line of its own. */
export function separatorAt(item: Location): string {
  const lead = lineBefore(item);
  if (/^\s*- +$/.test(lead)) return `\n${lead}`;
  return /^\s*$/.test(lead) ? `,\n${lead}` : ', ';
}

/** Names in the quotes of the item, and parted as it is from its neighbours. */
export function namesLike(item: Location, names: readonly string[]): string {
  const quote = /^['"]/.exec(textAt(item))?.[0] ?? '';
  return names.map((name) => quote + name + quote).join(separatorAt(item));
}

/** Takes each item out together with one separator. At least one item must stay. */
export function removals<Item extends Span>(items: readonly Item[], goes: (item: Item) => boolean): Item[] {
  const sorted = items.toSorted((a, b) => a.start - b.start);
  const firstKept = sorted.findIndex((item) => !goes(item));
  return sorted.flatMap((item, index) => {
    if (!goes(item)) return [];
    return index < firstKept
      ? [{ ...item, end: sorted[index + 1]?.start ?? item.end }]
      : [{ ...item, start: sorted[index - 1]?.end ?? item.start }];
  });
}

function isList(places: readonly Location[], notBetween: RegExp): boolean {
  const sorted = places.toSorted((a, b) => a.start - b.start);
  return sorted.every((place, index) => {
    const last = sorted[index - 1];
    if (!last) return true;
    return (
      last.file === place.file &&
      !overlaps(last, place) &&
      !notBetween.test(place.file.text.slice(last.end, place.start))
    );
  });
}

/** The string in which a template was given the name of the column that the expression reads. */
function nameBehind({ map }: Sql, expr: Expr): Location | undefined {
  const start = findIn(expr, 'column')[0]?.nameSpan.start ?? -1;
  const location = map.segments.find((segment) => segment.start <= start && start < segment.end)?.piece.location;
  return location && withQuotes(location);
}

/** Where each span stands, if they are written out one after another in the model's own file. */
export function writtenOut(sql: Sql, spans: readonly Span[]): Location[] | undefined {
  const sites = spans.map((span) => sql.map.originOf(span).site);
  const isOnce = sites.every((site) => sql.map.outputOf(site).length === 1);
  return isOnce && isList(sites, /\{%/) ? sites : undefined;
}

/** Where the name of each expression's column stands, if a template makes them all from one list of names. */
export function writtenAsNames(sql: Sql, exprs: readonly Expr[]): Location[] | undefined {
  const names = exprs.flatMap((expr) => nameBehind(sql, expr) ?? []);
  return names.length === exprs.length && isList(names, /^[^#]*[\w[\]{}]/) ? names : undefined;
}
