import { readdirSync, readFileSync } from 'node:fs';
import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';
import { describe, expect, test } from 'vitest';

// Small hosts with the traits of VS Code's grammars that matter to an injection. Set HOST_GRAMMARS to the
// `extensions` folder of a VS Code installation to run the same tests on its own SQL and YAML grammars.
const SMALL_HOSTS = [
  {
    scopeName: 'source.sql',
    patterns: [
      { name: 'comment.line.sql', begin: '--', end: '\\n' },
      { name: 'comment.block', begin: '/\\*', end: '\\*/' },
      { name: 'string.quoted.sql', match: '([\'"`]).*?\\1' },
      { name: 'keyword.other.sql', match: '\\b(?:select|from)\\b' },
    ],
  },
  {
    scopeName: 'source.yaml',
    patterns: [
      { name: 'string.quoted.yaml', begin: '"', end: '"' },
      { name: 'string.unquoted.block.yaml', begin: '\\|$', while: '^ ' },
      { name: 'entity.name.tag.yaml', match: '\\w+(?=:)' },
    ],
  },
];

const grammarsIn = (folder: string) => readdirSync(folder).map((name) => JSON.parse(readFileSync(`${folder}/${name}`, 'utf8')));

const { HOST_GRAMMARS } = process.env;
const hosts = HOST_GRAMMARS ? ['sql', 'yaml'].flatMap((name) => grammarsIn(`${HOST_GRAMMARS}/${name}/syntaxes`)) : SMALL_HOSTS;
const ours = grammarsIn('syntaxes');

await oniguruma.loadWASM(readFileSync('node_modules/vscode-oniguruma/release/onig.wasm'));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) => [...hosts, ...ours].find(({ scopeName }) => scopeName === scope),
  getInjections: () => ours.filter(({ injectionSelector }) => injectionSelector).map(({ scopeName }) => scopeName),
});

/** The innermost scope at the last place where `part` occurs. */
async function scopeOf(language: string, text: string, part: string) {
  const grammar = await registry.loadGrammar(`source.${language}`);
  let [state, scope] = [textmate.INITIAL, ''];
  for (const line of text.split('\n')) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    if (line.includes(part)) scope = tokens.find(({ endIndex }) => endIndex > line.lastIndexOf(part)).scopes.at(-1);
    state = ruleStack;
  }
  return scope;
}

describe('in SQL', () => {
  test.each([
    ["select * from {{ ref('a') }}", 'ref', /^entity.name.function.jinja/],
    ['{%- if a is none %}', 'if', /^keyword.control.jinja/],
    ['{{ a | upper }}', 'upper', /^support.function.filter.jinja/],
    ['{{ config(\n  enabled=true\n) }}', 'enabled', /^variable.parameter.jinja/],
    ["select '{{ var('day') }}'", 'var', /^entity.name.function.jinja/],
    ["select '{{ var('day') }} noon' from t", 'noon', /^string.*sql/],
    ["select '{{ var('day') }}' from t", 'from', /^keyword.*sql/],
    ["select 'a', {{ b }} from t", 'from', /^keyword.*sql/],
    ['select `{{ project }}.t`', 'project', /^variable.other.jinja/],
    ["-- it's {{ this }}\nselect 1", 'this', /^variable.other.jinja/],
    ["-- it's {{ this }}\nselect 1", 'select', /^keyword.*sql/],
    ['/* {{ this }} */', 'this', /^variable.other.jinja/],
    ["{# it's {{ off }}\nselect #}", 'select', /^comment.block.jinja/],
    ['{% raw %}{{ plain }}{% endraw %}', 'plain', /^meta.raw.jinja/],
    ["{{ f({'a': {'b': 1}}, last) }}", 'last', /^variable.other.jinja/],
    ["{{ f('}} {{ inner') }} from", 'inner', /^string.*jinja/],
    ["select '{{1,2},{3,4}}' from t", 'from', /^keyword.*sql/],
    ['{{ unclosed\n{{ a }} from t', 'from', /^keyword.*sql/],
  ])('%j at %s', async (text, part, scope) => expect(await scopeOf('sql', text, part)).toMatch(scope));
});

describe('in YAML', () => {
  test.each([
    ['schema: "{{ env_var(\'A\') }}"', 'env_var', /^entity.name.function.jinja/],
    ['hook: |\n  grant on {{ this }}\n', 'this', /^variable.other.jinja/],
    ['a: "${{ github.ref }}"', 'github', /^string.*yaml/],
    ['a: "{{ open"\nnext: 1', 'next', /^entity.name.tag.yaml/],
  ])('%j at %s', async (text, part, scope) => expect(await scopeOf('yaml', text, part)).toMatch(scope));
});
