import { once } from '../base/query';
import type { SourceFile } from '../base/source-file';
import type { Dialect } from '../dialects/dialect';
import { dialects } from '../dialects/engines';
import { BUILDS_ON, SIGNATURES } from '../dialects/signatures';
import { END_OF_BATCH, tokenize, type Token } from './tokens';

interface Detection {
  readonly dialect: Dialect;
  /** To follow "the file": `uses SWAP WITH`. */
  readonly evidence: string;
}

/** A dump shows its engine early, if at all. */
const SAMPLE_LENGTH = 200_000;

function outline(text: string, { kind, word, start }: Token): string {
  // Of the marks that end a batch, only GO is T-SQL.
  if (word === END_OF_BATCH) return /g/i.test(text.charAt(start)) ? word : ';';
  if (kind === 'parameter') return text.charAt(start);
  return word || (kind === 'string' ? "'" : kind === 'number' ? '0' : '"');
}

/** Undefined where nothing is particular to one engine, or where the signs disagree. */
export const detectDialect = once(({ path, text }: SourceFile): Detection | undefined => {
  const tokens = tokenize(text.slice(0, SAMPLE_LENGTH), dialects.generic.syntax);
  const outlined = ` ${tokens.map((token) => outline(text, token)).join(' ')} ; `;
  const signs = SIGNATURES.filter(([, , pattern]) => pattern.test(outlined));
  const [first, ...others] = signs.filter(([name]) => !signs.some(([other]) => BUILDS_ON.get(other)?.includes(name)));
  if (!first) return /\.hql$/i.test(path) ? { dialect: dialects.hive, evidence: 'ends in .hql' } : undefined;
  const [name, what] = first;
  return others.every(([other]) => other === name) ? { dialect: dialects[name], evidence: `uses ${what}` } : undefined;
});
