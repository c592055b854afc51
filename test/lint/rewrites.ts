// Ways to write a project's SQL otherwise, which leave its meaning as it is.
import { nodesOf } from '../../server/src/project/nodes';
import { projectsOf } from '../../server/src/project/projects';
import { scriptsOf } from '../../server/src/project/scripts';
import { loweredOf, loweredScript } from '../../server/src/semantic/lowered';
import { hasSql } from '../../server/src/semantic/sql';
import { timeUnitNamed } from '../../server/src/semantic/time-unit';
import { workspaceOfExample } from '../support/lint';

const TOKEN = new RegExp(
  [
    /\{%-?\s*set \w+\s*-?%\}[^]*?endset\s*-?%\}/,
    /\{\{(?:'[^']*'|"[^"]*"|[^'"])*?\}\}|\{%[^]*?%\}|\{#[^]*?#\}|\$\{.*?\}/,
    /--.*\n?|\/\*[^]*?\*\/|\nGO\b\n?/,
    /'(?:\{\{.*?\}\}|[^'])*'|"[^"]*"/,
    /\s+?(?=\nGO\b)|\s+|[:@]?\w+|[^]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** Picks one of the choices. */
type Pick = <Choice>(choices: readonly Choice[]) => Choice;

const mapFiles = (files, change) =>
  files && Object.fromEntries(Object.entries(files).map(([name, text]) => [name, change(text, name)]));

const mapExample = (example, change) => ({
  ...example,
  files: mapFiles(example.files, change),
  edit: mapFiles(example.edit, change),
});

const mapSql = (example, change) =>
  mapExample(example, (text, name) => (name.endsWith('.sql') ? change(text, name) : text));

const mapTokens = (example, change) =>
  mapSql(example, (text) =>
    (text.match(TOKEN) ?? []).map((token, index, tokens) => change(token, index, tokens)).join(''),
  );

const isSpace = (token) => token.trim() === '';

/** They quote the file's own SQL, and words that rules could look for. */
const withComments = (example, pick: Pick) =>
  mapTokens(example, (token, index, tokens) => {
    if (!isSpace(token)) return token;
    const own = tokens
      .filter((each) => !/^(?:\{[{%#]|--|\/\*|\n?GO|'.*\{\{)/.test(each))
      .join('')
      .replace(/\s+/g, ' ');
    const text = pick([own, 'create table', 'optimize table t final', 'null as id', 'is_incremental', 'delete from t']);
    // White-space control would join the next line to a line comment.
    const mayEndLine = !/^\{[{%]-/.test(tokens[index + 1] ?? '');
    return pick([token, `${token}/* ${text} */ `, mayEndLine ? `${token}-- ${text}\n` : token]);
  });

const laidOut = (example, pick: Pick) =>
  mapTokens(example, (token) => {
    if (isSpace(token)) return pick([' ', '\n', '\n\t', '   ', '\r\n  ']);
    return token === ',' || token === ')' ? pick([token, ` ${token}`, `\n${token} `]) : token;
  });

const KEYWORD = /^(?:select|from|where|and|or|not|in|as|on|join|left|group|by|insert|into|is|null|with)$/;

/** Names keep their case on ClickHouse and MySQL. */
function inOtherCase(example, pick: Pick) {
  const changes = ['clickhouse', 'mysql'].includes(example.engine) ? KEYWORD : /^[a-z]\w*$/;
  return mapTokens(example, (token) => (changes.test(token) ? pick([token, token.toUpperCase()]) : token));
}

const TABLE = String.raw`\{\{ (?:ref|source|this)[^}]*\}\}`;

/** Aliases get other names, and a table that no column is qualified by gets one. */
const withOtherAliases = (example) =>
  mapSql(example, (text) => {
    const written = text.matchAll(
      new RegExp(String.raw`(?:${TABLE}|(?:from|join|into|update) \w+|\))(?: as)? (\w+)\b`, 'g'),
    );
    const ctes = new Set([...text.matchAll(/(\w+) as \(/g)].map(([, name]) => name));
    const aliases = new Set(
      [...written]
        .map(([, name]) => name)
        .filter(
          (name) =>
            text.includes(`${name}.`) &&
            !ctes.has(name) &&
            !new RegExp(String.raw`(?:from|join|into|update|table) ${name}\b`).test(text),
        ),
    );
    const renamed = text.replace(TOKEN, (token) => (aliases.has(token) ? `other_${token}` : token));
    if (/\w\.[a-z*]/.test(text)) return renamed;
    return renamed.replace(
      new RegExp(String.raw`(?<=from ${TABLE})(?=\s*(?:$|\)|\{%|where\b|group\b))`, 'g'),
      ' as aliased',
    );
  });

function wrappedInCte(example, pick: Pick) {
  const wrap = pick([
    (query) => `with wrapped as (\n${query}\n)\nselect * from wrapped`,
    (query) => `select * from (\n${query}\n) as wrapped`,
  ]);
  return mapSql(example, (text, name) => {
    if (name.startsWith('models/')) {
      const [, config, query] = /^((?:\{\{ config\([^]*?\) \}\})?\s*)([^]*)$/.exec(text);
      return /^(?:select|with)\b/.test(query) ? config + wrap(query) : text;
    }
    return text.replace(/(?<=insert into \w+(?: \([\w, ]+\))?\s)select\b[^;]*?\bfrom\b[^;]*/g, (query) =>
      /on conflict|settings/.test(query) ? query : wrap(query),
    );
  });
}

export const REWRITES = {
  comments: withComments,
  layout: laidOut,
  case: inOtherCase,
  aliases: withOtherAliases,
  'a CTE around the query': wrappedInCte,
};

/** Without those that are also a word of SQL, Jinja or YAML in these files. */
function columnNamesIn(example): string[] {
  const workspace = workspaceOfExample(example);
  const models = projectsOf(workspace)
    .flatMap(nodesOf)
    .filter(({ kind }) => kind !== 'test')
    .filter(hasSql);
  const lowered = [...models.map((node) => loweredOf(node, 'incremental')), ...scriptsOf(workspace).map(loweredScript)];
  const columns = lowered.flatMap(({ references, projects }) => [
    ...references.map(({ column }) => column),
    ...projects.flatMap((project) => project.columns.list),
  ]);
  const texts = Object.values({ ...example.files, ...example.edit }).join('\n');
  const hasOtherUse = (name) =>
    new RegExp(
      String.raw`\b${name}(?:\(|=|: |\.\w)|(?:from|join|into|update|table) ${name}\b|(?:ref|var|source)\([^)]*'${name}'`,
    ).test(texts);
  const names = new Set(columns.map(({ name }) => name));
  return [...names].filter(
    (name) =>
      /^[a-z_]\w*$/.test(name) &&
      !/^(?:value|dbt_.*)$/.test(name) &&
      !hasOtherUse(name) &&
      !(timeUnitNamed(name) && name.length > 1),
  );
}

/** In every file. `nameAt` gives the new name of each column in turn. */
export function withColumnsRenamed(example, nameAt: (index: number) => string) {
  const renames = new Map(columnNamesIn(example).map((name, index) => [name, nameAt(index)]));
  return mapExample(example, (text) =>
    text.replace(/(?<![:@\w]|\$\{)\w+/g, (word) => renames.get(word.toLowerCase()) ?? word),
  );
}
