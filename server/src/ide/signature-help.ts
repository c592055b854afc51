import { macroDefinitionOf } from '../project/macros';
import { typingAt } from './completion/typing';
import { documentationOf, signatureOf, type MacroSignature } from './hover/macro';
import type { Markdown } from './markdown';
import { macroCalledBy } from './mentions/calls';
import type { CursorFeature } from './results';

interface SignatureHelp extends MacroSignature {
  readonly documentation: Markdown;
  /** The parameter being written. Past the last one when it matches none. */
  readonly active: number;
}

export const signatureHelpAt: CursorFeature<SignatureHelp | undefined> = (workspace, path, offset) => {
  const typing = typingAt(workspace, path, offset);
  if (!typing) return undefined;
  for (const { call, index, argument } of typing.calls) {
    const macro = macroCalledBy(call, typing.package);
    const definition = macro && macroDefinitionOf(macro);
    if (!definition) continue;
    const signature = signatureOf(definition);
    const keyword = argument?.keyword?.name;
    const active = keyword === undefined ? index : signature.parameters.findIndex(({ name }) => name === keyword);
    return {
      ...signature,
      documentation: documentationOf(macro, definition),
      active: active < 0 ? signature.parameters.length : active,
    };
  }
  return undefined;
};
