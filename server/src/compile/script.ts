// A load script as its scheduler would render it.
import { query } from '../base/query';
import { textAt, type SourceFile } from '../base/source-file';
import { SourceMap, type Piece, type Segment } from '../base/source-map';
import { Unknown } from '../base/unknown';
import type { Syntax } from '../dialects/dialect';
import { render, type Rendered } from '../jinja/render';
import { parseTemplate } from '../jinja/syntax/parse';
import { unknownOfPiece } from '../jinja/values/text';
import type { Script } from '../project/handles';
import { scriptDialectOf } from '../project/script-dialect';
import { scriptFileOf } from '../project/scripts';
import { tokenize } from '../sql/tokens';
import { outcomeOf } from './outcome';
import type { Compiled } from './runs';

const JINJA_GLOBALS = new Set(['range', 'dict', 'namespace', 'cycler', 'joiner']);

const parameter = (name: string): Unknown | undefined =>
  JINJA_GLOBALS.has(name)
    ? undefined
    : new Unknown('environment', name, `${name} comes from whatever renders the script.`);

const hasTemplateExtension = ({ path }: SourceFile): boolean => /\.(?:j2|jinja2?)$/i.test(path);

/**
 * An unknown that is all that its tag prints is named after the tag, since `params.source` and `params.target` are
 * two tables. In a plain script the tag stays, as a parameter, unless its quotes could end a string around it.
 */
function namedAfterTag({ piece, site }: Segment, index: number, segments: readonly Segment[]): Piece {
  const isAlone = [segments[index - 1], segments[index + 1]].every((other) => other?.site.start !== site.start);
  const tag = isAlone && unknownOfPiece(piece) ? textAt(site) : '';
  const written = /^\{\{[-+]?([^]*?)[-+]?\}\}$/.exec(tag)?.[1]?.trim();
  if (written === undefined) return piece;
  if (!hasTemplateExtension(site.file) && !/['"\n]/.test(tag))
    return { ...piece, text: tag, location: site, verbatim: true };
  const unknown = parameter(written.replaceAll('-', 'minus '));
  return unknown ? { ...piece, text: unknown.placeholder, marks: [{ kind: 'unknown', unknown }] } : piece;
}

function renderScript(file: SourceFile): Rendered {
  const rendered = render(parseTemplate(file), { global: parameter, missing: parameter });
  const { source, segments } = rendered.map;
  const pieces = segments.map(namedAfterTag);
  return {
    ...rendered,
    unknowns: pieces.flatMap((piece) => unknownOfPiece(piece) ?? []),
    text: pieces.map(({ text }) => text).join(''),
    map: new SourceMap(
      source,
      pieces,
      segments.map(({ site }) => site),
    ),
  };
}

/** In a string, `{{ ds }}` is Jinja, and `{{a,b}}`, `{{ 1 }}` and `{%` are an array, JSON or a pattern. */
const JINJA_IN_STRING = /\{\{-?\s+[a-z_][\w.]*\s*(?:[|([]|-?\}\})|\{%-?\s+(?:if|for)\s/i;

/** What a plain script's braces show. Other tools write parameters as `{{ }}` too, but only Jinja has `{% %}`. */
function jinjaIn(text: string, syntax: Syntax): 'certain' | 'likely' | undefined {
  if (!/\{[{%#]/.test(text)) return undefined;
  let found: 'likely' | undefined;
  for (const { kind, start, end } of tokenize(text, syntax)) {
    if (text.startsWith('{%', start)) return 'certain';
    const written = text.slice(start, kind === 'string' ? end : Math.max(end, start + 2));
    if (kind === 'string' ? JINJA_IN_STRING.test(written) : /\{[{#]/.test(written)) found = 'likely';
  }
  return found;
}

function renderIfTemplate(script: Script, file: SourceFile): Rendered | undefined {
  const jinja = hasTemplateExtension(file) ? 'certain' : jinjaIn(file.text, scriptDialectOf(script).dialect.syntax);
  const rendered = jinja && renderScript(file);
  return jinja === 'certain' || rendered?.errors.length === 0 ? rendered : undefined;
}

/** Plain SQL maps to itself. In a template, a name that nothing defines is an unknown. */
export const compiledScript = query((script: Script): Compiled => {
  const file = scriptFileOf(script);
  const rendered = renderIfTemplate(script, file);
  return {
    sql: rendered?.text ?? file.text,
    map: rendered?.map ?? SourceMap.identity(file),
    ...outcomeOf(rendered ? [rendered] : []),
    calls: [],
    statements: [],
    relations: [],
  };
});
