// The names that the text of a model or a macro may give to a table that it reads. It errs towards too many.
import { grouped } from '../../../base/grouped';
import { lastPartOf, plainName } from '../../../semantic/table';

const NAME = String.raw`(?:\{\{[^{}]*\}\}|[\p{L}\p{N}_$."\x60[\]-])+`;

const TABLE_LIST = new RegExp(String.raw`\b(?:from|join)\s+${NAME}(?:(?:\s+(?:as\s+)?\w+)?\s*,\s*${NAME})*`, 'giu');

/** Stands for a Jinja expression within a name. */
const TEMPLATED = '{}';

const CTE_HEAD = /([\p{L}\p{N}_$]+)["`\]]?\s+as\s*\(/giu;

/** Where the bracket that is open at `start` closes. */
function endOfBracket(text: string, start: number): number {
  let end = start;
  for (let depth = 1; depth > 0 && end < text.length; end++) {
    if (text[end] === '(') depth++;
    if (text[end] === ')') depth--;
  }
  return end;
}

/** The names after FROM and JOIN. A bare name is left out once a CTE has taken it. */
function namesAfterFrom(text: string): string[] {
  const mentions = [...text.matchAll(TABLE_LIST)].flatMap(({ 0: list, index }) => {
    const entries = list
      .replace(/^\w+\s+/, '')
      .replace(/\{\{[^{}]*\}\}/g, TEMPLATED)
      .split(/\s*,\s*/);
    return entries.map((entry) => ({ name: plainName(entry.split(/\s/)[0] ?? ''), index }));
  });
  const typed = mentions.filter(({ name }) => /\p{L}/u.test(lastPartOf(name)));
  if (typed.length === 0) return [];
  const heads = grouped(text.matchAll(CTE_HEAD), ({ 1: name = '' }) => name.toLowerCase());
  const cteEnds = new Map<string, number>();
  for (const { name } of typed) {
    const [head] = heads.get(name) ?? [];
    if (head && !cteEnds.has(name)) cteEnds.set(name, endOfBracket(text, head.index + head[0].length));
  }
  return typed.filter(({ name, index }) => index < (cteEnds.get(name) ?? Infinity)).map(({ name }) => name);
}

/** As `Table.name` has its last part. Undefined for a text that is no name. */
export const identifierIn = (text: string): string | undefined =>
  /^[\p{L}\p{N}_$."`[\]-]+$/u.test(text) ? lastPartOf(plainName(text)) : undefined;

const JINJA_TAG = /\{[{%][^]*?(?:[%}]\}|$)/g;

/** Their strings name a node or a setting, and no table. */
const CONFIG_TAG = /^\{\{-?\s*config\s*\(/;
const REFERENCE = /\b(?:ref|source)\s*\([^()]*\)/g;

const STRING = /'([^'\n]*)'|"([^"\n]*)"/g;

/** As in `{{ latest_of('main.orders') }}`, or the default of a var. */
function identifiersInJinjaStrings(text: string): string[] {
  const tags = (text.match(JINJA_TAG) ?? []).filter((tag) => !CONFIG_TAG.test(tag));
  return tags.flatMap((tag) =>
    [...tag.replace(REFERENCE, '').matchAll(STRING)].flatMap(
      ([, single, double]) => identifierIn(single ?? double ?? '') ?? [],
    ),
  );
}

/** The last parts of the names, some of which may be patterns. */
export const identifiersInModel = (text: string): string[] => [
  ...new Set([...namesAfterFrom(text).map(lastPartOf), ...identifiersInJinjaStrings(text)]),
];

const DEFAULT_OF_VAR = /\bvar\s*\(\s*["']\w+["']\s*,\s*(?:default\s*=\s*)?["']([^"'\n]*)["']/g;

/** Macros are full of strings, so only a var's default counts here. A name with a schema is told by that too, elsewhere. */
export function identifiersInMacros(text: string): string[] {
  const names = namesAfterFrom(text).filter((name) => !name.includes('.') || isPattern(lastPartOf(name)));
  const defaults = [...text.matchAll(DEFAULT_OF_VAR)].flatMap(([, value = '']) => identifierIn(value) ?? []);
  return [...new Set([...names.map(lastPartOf), ...defaults])];
}

/** As `orders_{{ region }}` gives. */
const isPattern = (identifier: string): boolean => identifier.includes(TEMPLATED);

function fitsPattern(identifier: string, pattern: string): boolean {
  const start = pattern.slice(0, pattern.indexOf(TEMPLATED));
  const end = pattern.slice(pattern.lastIndexOf(TEMPLATED) + TEMPLATED.length);
  return (
    identifier.startsWith(start) &&
    identifier.endsWith(end) &&
    pattern.split(TEMPLATED).every((part) => identifier.includes(part))
  );
}

/** Finds what mentions an identifier, outright or by a pattern. */
export class Mentions<Holder> {
  private readonly byIdentifier: ReadonlyMap<string, readonly Mention<Holder>[]>;
  private readonly patterns: readonly string[];

  constructor(holders: readonly Holder[], identifiersOf: (holder: Holder) => readonly string[]) {
    const mentions = holders.flatMap((holder) => identifiersOf(holder).map((identifier) => ({ holder, identifier })));
    this.byIdentifier = grouped(mentions, ({ identifier }) => identifier);
    this.patterns = [...this.byIdentifier.keys()].filter(isPattern);
  }

  of(identifier: string): Holder[] {
    const fitting = [identifier, ...this.patterns.filter((pattern) => fitsPattern(identifier, pattern))];
    return fitting.flatMap((each) => this.byIdentifier.get(each) ?? []).map(({ holder }) => holder);
  }
}

interface Mention<Holder> {
  readonly holder: Holder;
  readonly identifier: string;
}
