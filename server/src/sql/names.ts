import type { Dialect } from '../dialects/dialect';
import type { Identifier } from './tree';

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
