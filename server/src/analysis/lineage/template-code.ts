// The part of a template that decides what is printed, as against the text that is. It matters where a render met
// something unknown, since the SQL then does not show all that the template does.
import { grouped } from '../../base/grouped';
import type { Location, SourceFile, Span } from '../../base/source-file';
import { parsed } from '../../compile/parsed';
import { dateBranchesOf } from '../../compile/script';
import { parseTemplate } from '../../jinja/syntax/parse';
import { walk } from '../../jinja/syntax/walk';
import type { Node, Script } from '../../project/handles';
import { scriptFileOf } from '../../project/scripts';
import { runsOf } from '../../semantic/runs';
import { sqlOf } from '../../semantic/sql';

const WORD_OR_COMMENT = /'[^'\n]*'|"[^"\n]*"|--\s.*|\/\*[^]*?\*\/|\{#[^]*?#\}|[\p{L}\p{N}_]+|\S/gu;

const isComment = (word: string): boolean => /^(?:--|\/\*|\{#)/.test(word);

/** Equal for texts that differ only in layout and comments. A comment that holds Jinja still runs it. */
export const withoutLayout = (text: string): string =>
  (text.match(WORD_OR_COMMENT) ?? [])
    .filter((word) => !isComment(word) || (!word.startsWith('{#') && /\{[{%]/.test(word)))
    .join(' ');

/** Equal for compiled SQL that differs only in layout, comments and the case of bare words. */
export const withoutStyle = (sql: string): string =>
  withoutLayout(sql).replace(/'[^']*'|"[^"]*"|(\p{L}+)/gu, (text, word?: string) => word?.toLowerCase() ?? text);

function without(text: string, spans: readonly Span[]): string {
  const kept: string[] = [];
  let position = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start > position) kept.push(text.slice(position, start));
    position = Math.max(position, end);
  }
  return [...kept, text.slice(position)].join(' ');
}

/** The places that have a part in something unknown in the node's SQL. */
export function placesOfUnknowns(node: Node): Location[] {
  return runsOf(node).flatMap((run) => {
    const { unknowns, assumptions, calls } = sqlOf(node, run);
    return [
      ...unknowns.flatMap(({ location }) => location ?? []),
      ...assumptions.flatMap((assumption) => [assumption.location, ...assumption.calls]),
      ...calls.map(({ location }) => location),
    ];
  });
}

/** A comment that only tells dbt of a parent. */
const DEPENDS_ON = /--[ \t]*depends[_ ]on:?[ \t]*\{\{[ \t]*(?:ref|source)\([^(){}]*\)[ \t]*\}\}/gi;

/** The file without the text that the node's runs print as it stands, its `config` calls and its `depends_on` comments. */
export function templateCodeOf(node: Node, file: SourceFile): string {
  const printed = runsOf(node)
    .flatMap((run) => sqlOf(node, run).map.segments)
    .flatMap(({ piece }) => (piece.verbatim && piece.location) || []);
  const byFile = grouped([...printed, ...parsed(node).configCalls], (location) => location.file);
  const hints = Array.from(file.text.matchAll(DEPENDS_ON), ({ 0: hint, index }) => ({
    start: index,
    end: index + hint.length,
  }));
  return withoutLayout(without(file.text, [...(byFile.get(file) ?? []), ...hints]));
}

/** The code that decides on which dates a script takes which branch. The SQL of the branches does not show that. */
export function dateTestsOf(script: Script): string {
  if (dateBranchesOf(script).length === 0) return '';
  const file = scriptFileOf(script);
  const spans: Span[] = [];
  walk(parseTemplate(file).body, (node) => {
    if (node.kind === 'if') spans.push(...node.branches.flatMap(({ test }) => test ?? []));
    if (node.kind === 'conditional') spans.push(node.test);
    if (node.kind === 'set') spans.push(node.value);
    return true;
  });
  return spans.map(({ start, end }) => withoutLayout(file.text.slice(start, end))).join(';');
}
