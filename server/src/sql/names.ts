import { wordSet } from '../base/word-set';
import type { Dialect } from '../dialects/dialect';
import type { Identifier, Source } from './tree';

/** Two names are the same to the engine when their keys are equal. */
export function nameKey({ name, quoted }: Pick<Identifier, 'name' | 'quoted'>, dialect: Dialect): string {
  switch (dialect.syntax.nameCase) {
    case 'exact':
      return name;
    case 'ignored':
      return name.toLowerCase();
    case 'lower':
      return quoted ? name : name.toLowerCase();
    case 'upper':
      return quoted ? name : name.toUpperCase();
  }
}

/** `Stage.Orders`, without quotes. */
export const dottedName = (parts: readonly Identifier[]): string => parts.map((part) => part.name).join('.');

/** What qualifies a source's columns, in lower case: its alias, or else its table's own name. */
export const rangeNameOf = ({ alias, relation }: Source): string | undefined =>
  (alias ?? (relation.kind === 'table' ? relation.parts.at(-1) : undefined))?.name.toLowerCase();

/** T-SQL's `#name` is a temporary table, and its `@name` a table variable. */
export const isTemporaryName = (name: string): boolean => name.startsWith('#') || name.startsWith('@');

/** The words that most engines reserve, and that people name columns by all the same. */
const RESERVED = wordSet(`
  all case check column constraint default desc distinct end from group having in index is join limit on order primary
  references select table to union unique user values when where window`);

export const isKeywordName = (name: string): boolean => RESERVED.has(name.toLowerCase());

/** Whether SQL can write the name without quotes. */
export const isBareName = (name: string): boolean => /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) && !isKeywordName(name);
