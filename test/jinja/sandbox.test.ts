import { expect, test } from 'vitest';
import { renderString } from './render-string';

const SUBJECTS = [
  "''",
  '[]',
  '{}',
  '1',
  '(1,)',
  'range',
  'range(1)',
  'namespace()',
  're',
  'datetime.date',
  'datetime.date.min',
  "''.upper",
  'm',
];
const HOST_NAMES = [
  'constructor',
  '__proto__',
  'prototype',
  'toString',
  '__class__',
  '__globals__',
  'length',
  'typeName',
  'call',
];

test.each(SUBJECTS)('%s has no property of the host', (subject) => {
  const probes = HOST_NAMES.flatMap((name) => [
    `s.${name}`,
    `s['${name}']`,
    `s | attr('${name}')`,
    `[s] | map(attribute='${name}') | first`,
  ]);
  const template = `{% set s = ${subject} %}${probes.map((probe) => `{{ (${probe}) is defined }}`).join('')}`;
  expect(renderString(template, { macros: '{% macro m() %}{% endmacro %}' }).text).toBe('False'.repeat(probes.length));
});

test.each(['{{ 1 | constructor }}', '{{ 1 is toString }}', '{{ process.exit() }}', '{{ globalThis.a }}'])(
  '%s finds nothing',
  (template) => {
    expect(renderString(template).errors[0].message).toMatch(/^No (filter|test) named|is undefined$/);
  },
);

const doubling = (first: string, step: string) =>
  `{% set ns = namespace(v=${first}) %}{% for i in range(99) %}{% set ns.v = ${step} %}{% endfor %}`;

test.each([
  ['{{ range(10**12) }}', 'range may hold'],
  ["{{ 'x' * 10**10 }}", 'text of more'],
  ['{{ [0] * 10**10 }}', 'collection of more'],
  ['{{ 10**(10**10) }}', 'integer of more'],
  ["{{ '%9999999999d' % 1 }}", 'text of more'],
  ["{{ '{:.9999999f}'.format(1.5) }}", 'integer of more'],
  ["{{ ('x' * 9999) | replace('x', 'y' * 9999) }}", 'text of more'],
  ["{% for i in range(99) %}{{ 'x' * 999999 }}{% endfor %}", 'text of more'],
  ['{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}', 'calls nest more'],
  ['{% for a in [1] recursive %}{{ loop([1]) }}{% endfor %}', 'calls nest more'],
  ['{% set r = range(99999) %}{% for a in r %}{% for b in r %}{% endfor %}{% endfor %}', 'steps'],
  ['{% set l = [1] %}{% for a in l %}{% do l.append(a) %}{% endfor %}', 'collection of more'],
  ['{% set l = [] %}{% do l.append(l) %}{{ l }}', 'nest too deep'],
  ['{{ itertools.permutations(range(99)) | list }}', 'steps'],
  ["{% set s = 'x' * 999999 %}{% for i in range(99999) %}{% do {s ~ i: 1} %}{% endfor %}", 'steps'],
  [doubling("'x'", 'ns.v ~ ns.v'), 'text of more'],
  [doubling('2', 'ns.v * ns.v'), 'integer of more'],
  [`${doubling('1', '[ns.v, ns.v]')}{{ ns.v }}`, /text of more|steps/],
])('%s ends at a limit', (template, message) => expect(renderString(template).errors[0].message).toMatch(message));

test.each([
  '{{ ' + '('.repeat(10_000),
  '{{ a' + '.a'.repeat(10_000),
  '{{ 1' + ' + 1'.repeat(10_000),
  '{{ ' + 'not '.repeat(10_000),
  '{% if a %}'.repeat(10_000),
])('deep nesting %# is refused', (template) =>
  expect(renderString(template).errors).toMatchObject([{ message: expect.stringContaining('nest more than') }]),
);

test('a pattern that would backtrack for ever gives its answer', () => {
  expect(renderString("{{ re.match('(a+)+$', 'a' * 5000 ~ 'b') }}").text).toBe('None');
});
