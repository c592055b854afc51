import { once } from '../base/query';
import type { Location, SourceFile } from '../base/source-file';

const TOKEN =
  /#.*|"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\bdbt\.(?=(?:ref|source|config)\s*\()|[()]/g;

/**
 * The calls of `dbt.ref`, `dbt.source` and `dbt.config` in a Python model, without their `dbt.`.
 * dbt allows only literals as their arguments, so each is also a Jinja expression. Comments inside become spaces.
 */
export const dbtCallsIn = once((file: SourceFile): { code: string; location: Location }[] => {
  const calls = [];
  let start: number | undefined;
  let depth = 0;
  for (const { 0: token, index } of file.text.matchAll(TOKEN)) {
    if (token === 'dbt.') [start, depth] = [index + token.length, 0];
    else if (token === '(') depth++;
    else if (token === ')' && --depth === 0 && start !== undefined) {
      const code = file.text
        .slice(start, index + 1)
        .replace(TOKEN, (inner) => (inner.startsWith('#') ? ' '.repeat(inner.length) : inner));
      calls.push({ code, location: { file, start, end: index + 1 } });
      start = undefined;
    }
  }
  return calls;
});
