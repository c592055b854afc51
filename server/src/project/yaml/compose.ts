import { EVENT_ID, getScalarValue, SCALAR_STYLE, YAMLException, type Event, type ScalarEvent } from 'js-yaml';
import type { SourceFile } from '../../base/source-file';
import type { Reindented } from './loose-indentation';
import { resolvePlain } from './scalar';
import { entriesOf, textOf, type Yaml, type YamlEntry, type YamlScalar } from './tree';

/** How many values the aliases of one file may stand for. A long text counts as several. */
const ALIAS_LIMIT = 1_000_000;
const CHARACTERS_PER_VALUE = 64;

/** Builds the tree from the parser's events. Throws a YAMLException for what the parser does not check. */
export function compose(
  file: SourceFile,
  { text, originalOffset }: Reindented,
  events: readonly Event[],
  isStripped: boolean,
): Yaml | undefined {
  const anchors = new Map<string, { value: Yaml; weight: number }>();
  const strippedLength = text.trimEnd().length;
  let next = 1;
  let reached = 0;
  let weight = 0;
  let aliasedWeight = 0;

  const fail = (message: string): never => YAMLException.throwAt(text, reached, message);
  const closes = (): boolean => events[next]?.type === EVENT_ID.POP && ++next > 0;

  function read(): Yaml {
    const event = events[next++];
    if (!event || !('anchorStart' in event)) return fail('a value is missing');
    const anchor = event.anchorStart < 0 ? undefined : text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) {
      reached = event.anchorEnd;
      return readAlias(anchor ?? '');
    }
    const weightBefore = weight++;
    let value: Yaml;
    if (event.type === EVENT_ID.SCALAR) value = readScalar(event);
    else {
      const start = originalOffset((reached = event.start));
      value =
        event.type === EVENT_ID.SEQUENCE
          ? { kind: 'list', items: readItems(), file, start, end: endAfter(event.start, '[', ']') }
          : { kind: 'map', entries: readEntries(), file, start, end: endAfter(event.start, '{', '}') };
    }
    if (anchor !== undefined) anchors.set(anchor, { value, weight: weight - weightBefore });
    return value;
  }

  function readAlias(name: string): Yaml {
    const anchor = anchors.get(name) ?? fail(`no anchor &${name} is complete before this alias`);
    weight += anchor.weight;
    aliasedWeight += anchor.weight;
    if (aliasedWeight > ALIAS_LIMIT) fail(`its aliases expand to more than ${ALIAS_LIMIT.toLocaleString('en')} values`);
    return anchor.value;
  }

  function readScalar(event: ScalarEvent): YamlScalar {
    // dbt strips a file before it reads it, so a block of text at the very end has no last line break.
    const lacksLastBreak = event.valueEnd >= strippedLength && (isStripped || !text.includes('\n', strippedLength));
    const written = lacksLastBreak ? getScalarValue(text, event).trimEnd() : getScalarValue(text, event);
    weight += written.length / CHARACTERS_PER_VALUE;
    const start = originalOffset(event.valueStart < 0 ? reached : event.valueStart);
    if (event.valueStart >= 0) reached = event.valueEnd;
    const end = originalOffset(reached);
    const isPlain = event.style === SCALAR_STYLE.PLAIN;
    if (event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED) reached++;
    const isText = event.tagStart < 0 ? !isPlain : text.slice(event.tagStart, event.tagEnd) === '!!str';
    const { value, type } = isText ? { value: written, type: undefined } : resolvePlain(written);
    return { kind: 'scalar', value, type, file, start, end };
  }

  function readItems(): Yaml[] {
    const items = [];
    while (!closes()) items.push(read());
    return items;
  }

  function readEntries(): Map<string, YamlEntry> {
    const own = new Map<string, YamlEntry>();
    const merges: Yaml[] = [];
    while (!closes()) {
      const key = read();
      if (key.kind !== 'scalar') return fail('a key cannot be a list or a mapping; if this is Jinja, put it in quotes');
      const value = read();
      if (key.value !== '<<') own.set(textOf(key) ?? 'None', { key, value });
      else merges.push(value);
    }
    if (merges.length === 0) return own;
    const merged = merges.flatMap((value) => (value.kind === 'list' ? value.items.toReversed() : value));
    if (merged.some(({ kind }) => kind !== 'map')) fail('only mappings can be merged with <<');
    return new Map([...merged.flatMap((map) => [...entriesOf(map)]), ...own]);
  }

  /** The events do not say where a bracket closes. */
  function endAfter(start: number, open: string, close: string): number {
    if (text[start] === open) reached = text.indexOf(close, reached) + 1 || reached;
    return originalOffset(reached);
  }

  if (events.length === 0) return undefined;
  const root = read();
  if (events.length > next + 1) fail('a second document follows, and dbt reads only files with one');
  return root.kind === 'scalar' && root.value === null ? undefined : root;
}
