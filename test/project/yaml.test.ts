// Expected values are those of PyYAML's CSafeLoader, which dbt uses.
import fc from 'fast-check';
import { dump } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { textAt } from '../../server/src/base/source-file';
import { parseYaml } from '../../server/src/project/yaml/parse';
import { field, itemsOf, type Yaml } from '../../server/src/project/yaml/tree';

const parse = (text: string) => parseYaml({ path: '/a.yml', text });

function plain(yaml: Yaml | undefined): unknown {
  if (yaml?.kind === 'list') return yaml.items.map(plain);
  if (yaml?.kind === 'map') return Object.fromEntries([...yaml.entries].map(([key, { value }]) => [key, plain(value)]));
  return yaml?.value;
}

const partsOf = (yaml: Yaml): Yaml[] => [
  yaml,
  ...(yaml.kind === 'map'
    ? [...yaml.entries.values()].flatMap(({ key, value }) => [key, value])
    : itemsOf(yaml)
  ).flatMap(partsOf),
];

describe('scalars', () => {
  it.each([
    ['yes', true],
    ['Off', false],
    ['y', 'y'],
    ['n', 'n'],
    ['tRue', 'tRue'],
    ['~', null],
    ['', null],
    ['"no"', 'no'],
    ['010', 8],
    ['09', '09'],
    ['0x1F', 31],
    ['0b11', 3],
    ['1_000', 1000],
    ['1:30', 90],
    ['-7', -7],
    ['0', 0],
    ['0o7', '0o7'],
    ['12345678901234567890', 12345678901234567890n],
    ['1e3', '1e3'],
    ['1.5e+3', 1500],
    ['.5', 0.5],
    ['-.inf', -Infinity],
    ['1.2.3', '1.2.3'],
    ['!!str 1', '1'],
    ['2024-1-2 3:04:05.50Z', '2024-01-02 03:04:05.500000+00:00'],
  ])('reads %s', (written, value) => {
    expect(plain(parse(`a: ${written}`).root)).toEqual({ a: value });
  });

  it('drops the line break of a block that ends the file, as dbt strips the file', () => {
    expect(plain(parse('a: |\n  x\nb: |\n  y\n').root)).toEqual({ a: 'x\n', b: 'y' });
  });
});

it('lets own keys beat merged ones, and earlier merges beat later ones', () => {
  const { root } = parse('a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}');
  expect(plain(field(root, 'c'))).toEqual({ x: 3, y: 1, z: 2 });
});

it.each(['\n', '\r\n'])('reads quotes and brackets that continue at any indentation', (newline) => {
  const text = `m:\n  - note: |\n      "open\n    d: "one\ntwo"\n    v: ['it''s ]', # ]\n'b'\n]\n    last: here\n`;
  const { root, error } = parse(text.replaceAll('\n', newline));
  expect(error).toBeUndefined();
  expect(plain(root)).toEqual({ m: [{ note: '"open\n', d: 'one two', v: ["it's ]", 'b'], last: 'here' }] });
  expect(textAt(field(itemsOf(field(root, 'm'))[0], 'last')!)).toBe('here');
});

it('locates values', () => {
  const { root } = parse('é😀: "quoted"\nlist: [a, {b: c}] # end');
  expect(partsOf(root!).slice(1).map(textAt)).toEqual([
    'é😀',
    'quoted',
    'list',
    '[a, {b: c}]',
    'a',
    '{b: c}',
    'b',
    'c',
  ]);
});

describe('a broken file', () => {
  it.each([
    ['an open bracket', 'a: 1\nb: [x, y\nc: 3\n', 2],
    ['an open quote', 'a: 1\nb: "x\nc: 3\n', 2],
    ['a tab', 'a: 1\nb:\n\tx: 1\nc: 3\n', 3],
    ['a half-typed key', 'a: 1\nb\nc: 3\n', 2],
    ['Jinja without quotes', 'a: 1\nb: {{ x }}\nc: 3\n', 2],
    ['an alias with no anchor', 'a: 1\nb: *x\nc: 3\n', 2],
  ])('with %s has an error on that line, and keeps the rest', (_, text, line) => {
    const { root, error } = parse(text);
    expect(text.slice(0, error?.location.start).split('\n')).toHaveLength(line);
    expect(plain(root)).toMatchObject({ a: 1, c: 3 });
  });

  it('is refused when its aliases multiply', () => {
    const levels = Array.from(
      { length: 30 },
      (_, level) => `l${level + 1}: &l${level + 1} [${`*l${level}, `.repeat(9)}]`,
    );
    expect(parse(['l0: &l0 x', ...levels].join('\n')).error?.message).toContain('more than 1,000,000 values');
  });

  it('is refused when it nests without end', () => {
    expect(parse(`a: ${'['.repeat(10_000)}`).error).toBeDefined();
    expect(parse('a: &a [*a]').error?.message).toContain('no anchor &a');
  });
});

it('never throws, and keeps every span inside the file', () => {
  const damaged = fc
    .tuple(
      fc.jsonValue(),
      fc.integer({ min: -1, max: 2 }),
      fc.nat(),
      fc.constantFrom('', '"', '[', '\n', ': ', '*', '\t', '{', '---\n'),
    )
    .map(([value, flowLevel, at, typed]) => {
      const text = dump(value, { flowLevel });
      return text.slice(0, at % text.length) + typed + text.slice((at % text.length) + 1);
    });
  fc.assert(
    fc.property(damaged, (text) => {
      const { root, error } = parse(text);
      for (const { start, end } of [...(root ? partsOf(root) : []), ...(error ? [error.location] : [])]) {
        expect(0 <= start && start <= end && end <= text.length).toBe(true);
      }
    }),
    { numRuns: 500 },
  );
});
