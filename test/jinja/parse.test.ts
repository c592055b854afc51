import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { touches } from '../../server/src/base/source-file';
import { parseTemplate } from '../../server/src/jinja/syntax/parse';
import { walk } from '../../server/src/jinja/syntax/walk';
import answers from './jinja2-answers.json';
import { renderString } from './render-string';

const parse = (text: string) => parseTemplate({ path: '/a.sql', text });

function childrenOf(parent) {
  const children = [];
  walk([parent], (node) => {
    if (node !== parent) children.push(node);
    return node === parent;
  });
  return children;
}

/** The nodes around a cursor, outermost first. Between two nodes, the later one wins unless it is text. */
function nodesAt(nodes, offset: number) {
  const around = nodes.filter((node) => touches(node, offset));
  const node = around.findLast((candidate) => candidate.kind !== 'text') ?? around[0];
  return node ? [node, ...nodesAt(childrenOf(node), offset)] : [];
}

/** The kind and text of each node around the cursor mark. */
function around(marked: string) {
  const text = marked.replace('‸', '');
  return nodesAt(parse(text).body, marked.indexOf('‸')).map(
    ({ kind, start, end }) => `${kind} ${text.slice(start, end)}`,
  );
}

const problemsIn = (text: string) =>
  parse(text).errors.map(({ message, start, end }) => [text.slice(start, end), message]);

describe('half-typed tags', () => {
  test('an open string ends with its line, and the SQL after it is text again', () => {
    const text = "from {{ ref('ord‸\nwhere a = 'x' and {{ b }}";
    expect(around(text)).toEqual(["output {{ ref('ord", "call ref('ord", "string 'ord"]);
    expect(parse(text).body.map(({ kind }) => kind)).toEqual(['text', 'output', 'text', 'output']);
  });

  test('an open string ends before the brackets that the editor closed', () => {
    expect(around("{{ source('a', 'b‸) }} where c = 'd'").slice(1)).toEqual(["call source('a', 'b)", "string 'b"]);
  });

  test('an open call reaches to the end of the tag', () => {
    expect(around('{{ config(a=1, ‸ }}').at(-1)).toBe('call config(a=1,  ');
  });

  test('a dot with no name is an attribute', () => {
    expect(around('{{ utils.‸ }}').at(-1)).toBe('attribute utils.');
  });

  test('an unclosed block ends with the block around it', () => {
    const text = '{% for a in b %}{% if a %}‸x{% endfor %}y';
    expect(around(text).slice(0, 2)).toEqual(['for {% for a in b %}{% if a %}x{% endfor %}', 'if {% if a %}x']);
  });
});

test.each([
  ['{{ a b }}', 'b', "Expected '}}', but found 'b'."],
  ['{{ f(a b) }}', 'b', "Expected ',' or ')', but found 'b'."],
  ["{{ f('a) }} {{ g('b') }}", "'a", 'This string has no closing quote.'],
  ['{{ a\n\nselect 1', '{{', 'This tag has no closing }}.'],
  ['{% if a %}x', '{% if a %}', 'This block has no {% endif %}.'],
  ['x{% endfor %}', '{% endfor %}', 'No open block takes {% endfor %} here.'],
  ['{% sett a = 1 %}', 'sett', "'sett' is not a Jinja tag, and no {% endsett %} follows it."],
])('%j has one error', (text, place, message) => expect(problemsIn(text)).toEqual([[place, message]]));

test('a tag that Jinja lacks is a block when its end tag follows', () => {
  const { body, errors } = parse("{% recipe soup(salt=1), pot='big' %}stir{% endrecipe %}");
  expect(errors).toEqual([]);
  expect(body).toMatchObject([
    {
      tag: { name: 'recipe' },
      name: { name: 'soup' },
      parameters: [{ name: { name: 'salt' } }],
      options: [{ keyword: { name: 'pot' }, value: { value: 'big' } }],
      bodySpan: { start: 36, end: 40 },
    },
  ]);
});

test('spliced and cut templates parse and render, with every span inside the file', () => {
  const cut = fc
    .tuple(fc.constantFrom(...Object.values(answers).flatMap(Object.keys)), fc.nat(150), fc.nat(150))
    .map(([text, start, length]) => text.slice(start % 3 ? 0 : start, start + length));
  const noise = fc.constantFrom(...`{{ }} {% %} {# #} ' " \\ ( [ { } - \r\n 😀 u`.split(' '));
  fc.assert(
    fc.property(fc.array(fc.oneof(cut, noise), { maxLength: 6 }), (parts) => {
      const text = parts.join('');
      const { body, errors, tags } = parse(text);
      const spans = [...errors, ...tags];
      walk(body, (node) => spans.push(node));
      const rendered = renderString(text);
      spans.push(
        ...rendered.errors.map(({ location }) => location),
        ...rendered.map.segments.map((segment) => rendered.map.originOf(segment).location),
      );
      expect(spans.filter(({ start, end }) => !(start >= 0 && start <= end && end <= text.length))).toEqual([]);
      expect(rendered.map.segments.map(({ piece }) => piece.text).join('')).toBe(rendered.text);
    }),
    { numRuns: 2000 },
  );
});
