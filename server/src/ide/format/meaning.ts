// The check that formatting changed nothing but white space between tokens.
import type { Syntax } from '../../dialects/dialect';
import type { Statement, Template } from '../../jinja/syntax/tree';
import { tokenize } from '../../sql/tokens';
import { isKeptWhole } from './islands';

/** Each token, and the words of the comments between them. */
function lexemesOf(sql: string, syntax: Syntax, ignoreCase: boolean): string[] {
  const lexemes: string[] = [];
  let at = 0;
  for (const { kind, word, start, end } of [
    ...tokenize(sql, syntax),
    { kind: 'end', word: '', start: sql.length, end: sql.length },
  ]) {
    const isField = lexemes.at(-1) === '.' || lexemes.at(-1) === ':';
    lexemes.push(
      sql.slice(at, start).replace(/\s+/g, ''),
      kind === 'word' && ignoreCase && !isField ? word : sql.slice(start, end).trimEnd(),
    );
    at = end;
  }
  return lexemes;
}

export function isSameSql(before: string, after: string, syntax: Syntax, ignoreCase: boolean): boolean {
  if (before === after) return true;
  const [these, those] = [lexemesOf(before, syntax, ignoreCase), lexemesOf(after, syntax, ignoreCase)];
  return these.length === those.length && these.every((lexeme, index) => lexeme === those[index]);
}

const WAYS = ['first branches', 'else branches', 'all branches'] as const;

/** What a template would print if each expression gave a word. It needs no values, so it reaches every branch. */
function sketch(body: readonly Statement[], text: string, way: (typeof WAYS)[number]): string {
  const inner = (part: readonly Statement[]) => sketch(part, text, way);
  const sketchOf = (node: Statement): string => {
    if (node.kind === 'text') return text.slice(node.start, node.end);
    if (node.kind === 'if' || node.kind === 'for') {
      const branches =
        node.kind === 'if'
          ? node.branches
          : [
              { test: node.items, body: node.body },
              { test: undefined, body: node.otherwise },
            ];
      const taken = branches.filter(
        ({ test }, index) => way === 'all branches' || (way === 'first branches' ? index === 0 : !test),
      );
      return taken.map((branch) => inner(branch.body)).join('');
    }
    if ('body' in node && !isKeptWhole(node, text)) return inner(node.body);
    return node.kind === 'output' || node.kind === 'call-block' || node.kind === 'filter-block' ? 'value' : '';
  };
  return body.map(sketchOf).join('');
}

const tagsOf = ({ source, tags }: Template): string =>
  tags.map(({ start, end }) => source.value.slice(start, end)).join('\0');

export function isSameTemplate(before: Template, after: Template, syntax: Syntax, ignoreCase: boolean): boolean {
  const ways = before.tags.length > 0 ? WAYS : WAYS.slice(0, 1);
  return (
    after.errors.length === 0 &&
    tagsOf(before) === tagsOf(after) &&
    ways.every((way) =>
      isSameSql(
        sketch(before.body, before.source.value, way),
        sketch(after.body, after.source.value, way),
        syntax,
        ignoreCase,
      ),
    )
  );
}
