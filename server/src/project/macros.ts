import { once, query, queryBy, sameItems } from '../base/query';
import type { SourceFile } from '../base/source-file';
import { blocksIn, type MacroDefinition } from './blocks';
import { interner, type Macro, type Package } from './handles';
import { resourcePathsOf } from './layout';
import { fileAt } from './workspace';

const internMacro = interner<Macro>();

export const macrosAt = queryBy(
  (pkg: Package, path: string): readonly Macro[] =>
    blocksIn(fileAt(pkg.workspace, path)).macros.map(({ name }) =>
      internMacro(pkg, `${path}\0${name}`, () => ({ package: pkg, name, path })),
    ),
  { same: sameItems },
);

/** By name. Stays the same while a macro's body is edited. */
export const macrosOf = query((pkg: Package): ReadonlyMap<string, Macro> => {
  const paths = [...resourcePathsOf(pkg, 'macro'), ...resourcePathsOf(pkg, 'genericTest')];
  return new Map(paths.flatMap((path) => macrosAt(pkg, path)).map((macro) => [macro.name, macro]));
});

const definitionsIn = once((file: SourceFile) => new Map(blocksIn(file).macros.map((macro) => [macro.name, macro])));

/** Changes with each keystroke in the macro's file. Undefined once the macro is gone. */
export const macroDefinitionOf = query((macro: Macro): MacroDefinition | undefined =>
  definitionsIn(fileAt(macro.package.workspace, macro.path)).get(macro.name),
);
