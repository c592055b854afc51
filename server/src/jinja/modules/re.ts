import { fail } from '../errors';
import { invoke } from '../values/call';
import { unescapeString } from '../syntax/tokens';
import { Dict } from '../values/collections';
import { expectInt, expectStr, expectString } from '../values/convert';
import { lengthOfString, OnePass } from '../values/inspect';
import { defineFunction, defineObject, defineRoutines, methodOf, type Bound } from '../values/native';
import { repr } from '../values/print';
import { bare, concat, isStr, sliceText, type Str } from '../values/text';
import { NativeObject, Tuple, type Call, type Value } from '../values/value';
import { findMatches, FLAGS, type Spans } from './regex';

class Match extends NativeObject {
  readonly typeName = 're.Match';

  constructor(
    readonly subject: Str,
    private readonly spans: Spans,
    readonly groupNumbers: ReadonlyMap<string, number>,
  ) {
    super();
  }

  /** In UTF-16 units. */
  span(group: Value = 0): Spans[number] {
    return (
      this.spans[isStr(group) ? (this.groupNumbers.get(bare(group)) ?? -1) : expectInt(group)] ?? fail('no such group')
    );
  }

  /** In characters, as Python counts. */
  position(group: Value | undefined, edge: 0 | 1): number {
    const offset = this.span(group)[edge];
    return offset < 0 ? offset : lengthOfString(bare(this.subject).slice(0, offset));
  }

  group<Absent>(group: Value, absent: Absent): Str | Absent {
    const [start, end] = this.span(group);
    return start < 0 ? absent : sliceText(this.subject, start, end);
  }

  groups(absent: Value): Value[] {
    return this.spans.slice(1).map((_, index) => this.group(index + 1, absent));
  }

  /** A replacement string with its group references filled in. */
  expand(template: string): Str {
    return concat(
      template.split(/(\\g<\w+>|\\[1-9]\d?|\\.)/s).map((part, index) => {
        if (index % 2 === 0) return part;
        const name = /^\\(?:g<(\w+)>|([1-9]\d?))$/.exec(part)?.slice(1).join('');
        if (name !== undefined) return this.group(/^\d+$/.test(name) ? Number(name) : name, '');
        if (/[abfnrtv\\0]$/.test(part)) return unescapeString(part);
        return /[a-z]/i.test(part) ? fail(`bad escape ${part}`) : part;
      }),
    );
  }

  override item(key: Value): Value {
    return this.group(key, null);
  }

  override attribute(name: string): Value | undefined {
    return name === 'string' ? this.subject : methodOf(MATCH_METHODS, this, name);
  }

  override repr(): string {
    return `<re.Match object; span=(${this.position(0, 0)}, ${this.position(0, 1)}), match=${repr(this.item(0))}>`;
  }
}

const MATCH_METHODS = defineRoutines<Match>({
  computes: {
    group: [
      '*',
      (match, _, { args }) =>
        args.length > 1 ? new Tuple(args.map((group) => match.item(group))) : match.item(args[0] ?? 0),
    ],
    groups: ['default?', (match, [absent = null]) => new Tuple(match.groups(absent))],
    groupdict: [
      'default?',
      (match, [absent = null]) =>
        new Dict([...match.groupNumbers.keys()].map((name) => [name, match.group(name, absent)])),
    ],
    start: ['group?', (match, [group]) => match.position(group, 0)],
    end: ['group?', (match, [group]) => match.position(group, 1)],
    span: ['group?', (match, [group]) => new Tuple([match.position(group, 0), match.position(group, 1)])],
    expand: ['template', (match, [template]) => match.expand(expectString(template))],
  },
});

class Pattern extends NativeObject {
  readonly typeName = 're.Pattern';

  constructor(
    private readonly source: string,
    private readonly flags: number,
  ) {
    super();
  }

  /** A `most` of 0 is no limit. */
  matches(subject: Value | undefined, most = 0, how: Parameters<typeof findMatches>[3] = 'find'): Match[] {
    const text = expectStr(subject, 'the text to search');
    const { found, groupNumbers } = findMatches(this.source, this.flags, bare(text), how, most || Infinity);
    return found.map((spans) => new Match(text, spans, groupNumbers));
  }

  override attribute(name: string): Value | undefined {
    return name === 'pattern' ? this.source : methodOf(PATTERN_METHODS, this, name);
  }
}

/** The text between the matches, with what `inPlaceOf` gives for each. */
function around<Part>(
  subject: Value | undefined,
  matches: readonly Match[],
  inPlaceOf: (match: Match) => Part[],
): (Str | Part)[] {
  const text = expectStr(subject);
  const before = (index: number, end?: number) => sliceText(text, matches[index - 1]?.span()[1] ?? 0, end);
  return [
    ...matches.flatMap((match, index) => [before(index, match.span()[0]), ...inPlaceOf(match)]),
    before(matches.length),
  ];
}

function substitute(pattern: Pattern, [replacement = null, subject, most = 0]: Bound, call: Call): [Str, number] {
  const matches = pattern.matches(subject, expectInt(most));
  const replace = (match: Match) =>
    isStr(replacement) ? match.expand(bare(replacement)) : expectStr(invoke(replacement, [match], undefined, call));
  return [concat(around(subject, matches, (match) => [replace(match)])), matches.length];
}

function findAllItem(match: Match): Value {
  const groups = match.groups('');
  return groups.length > 1 ? new Tuple(groups) : (groups[0] ?? match.item(0));
}

const PATTERN_METHODS = defineRoutines<Pattern>({
  computes: {
    search: ['string', (pattern, [subject]) => pattern.matches(subject, 1)[0] ?? null],
    match: ['string', (pattern, [subject]) => pattern.matches(subject, 1, 'lookingAt')[0] ?? null],
    fullmatch: ['string', (pattern, [subject]) => pattern.matches(subject, 1, 'matches')[0] ?? null],
    findall: ['string', (pattern, [subject]) => pattern.matches(subject).map(findAllItem)],
    finditer: ['string', (pattern, [subject]) => new OnePass(pattern.matches(subject))],
    split: [
      'string maxsplit?',
      (pattern, [subject, most = 0]) =>
        around(subject, pattern.matches(subject, expectInt(most)), (match) => match.groups(null)),
    ],
    sub: ['repl string count?', (pattern, args, call) => substitute(pattern, args, call)[0]],
    subn: ['repl string count?', (pattern, args, call) => new Tuple(substitute(pattern, args, call))],
  },
});

const patternOf = (pattern: Value | undefined, flags: Value = 0): Pattern =>
  pattern instanceof Pattern ? pattern : new Pattern(expectString(pattern, 'a pattern'), expectInt(flags));

/** Each method of a pattern is also a function that takes the pattern first and the flags last. */
const FUNCTIONS = Array.from(PATTERN_METHODS.values(), ({ name, parameters, body }): [string, Value] => [
  name,
  defineFunction(name, ['pattern', ...parameters, 'flags?'], (args, call) =>
    body(patternOf(args[0], args.at(-1)), args.slice(1, -1), call),
  ),
]);

export const RE_MODULE = defineObject('module', {
  ...Object.fromEntries(FUNCTIONS),
  ...FLAGS,
  I: FLAGS.IGNORECASE,
  M: FLAGS.MULTILINE,
  S: FLAGS.DOTALL,
  U: FLAGS.UNICODE,
  X: FLAGS.VERBOSE,
  A: FLAGS.ASCII,
  NOFLAG: 0,
  compile: defineFunction('compile', ['pattern', 'flags?'], ([pattern, flags]) => patternOf(pattern, flags)),
  escape: defineFunction('escape', ['pattern'], ([text]) =>
    expectString(text).replace(/[()[\]{}?*+\-|^$\\.&~# \t-\r]/g, '\\$&'),
  ),
});
