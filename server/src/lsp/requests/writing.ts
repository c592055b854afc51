// Hover, completion and signature help.
import { setTimeout } from 'node:timers/promises';
import * as lsp from 'vscode-languageserver/node';
import type { SourceFile } from '../../base/source-file';
import { completionsAt, TRIGGERS } from '../../ide/completion/completion';
import { hoverAt } from '../../ide/hover/hover';
import type { Completion, CompletionKind } from '../../ide/results';
import { signatureHelpAt } from '../../ide/signature-help';
import { atCursor } from '../answer';
import { toMarkup, toRange, toTextEdit } from '../convert';
import type { Session } from '../session';

/** A hover that cannot be had in this time says so, rather than leave the user waiting. */
const HOVER_PATIENCE_MS = 300;
const STILL_READING: lsp.Hover = {
  contents: { kind: 'plaintext', value: 'Refresh Lens is still reading the project.' },
};

const KINDS: Record<CompletionKind, lsp.CompletionItemKind> = {
  model: lsp.CompletionItemKind.Class,
  source: lsp.CompletionItemKind.Module,
  table: lsp.CompletionItemKind.Struct,
  cte: lsp.CompletionItemKind.Interface,
  column: lsp.CompletionItemKind.Field,
  macro: lsp.CompletionItemKind.Function,
  package: lsp.CompletionItemKind.Module,
  var: lsp.CompletionItemKind.Variable,
  config: lsp.CompletionItemKind.Property,
  value: lsp.CompletionItemKind.EnumMember,
  snippet: lsp.CompletionItemKind.Snippet,
  'line break': lsp.CompletionItemKind.Text,
};

const isInSnippetSyntax = (kind: CompletionKind): boolean => kind === 'snippet' || kind === 'line break';

/** Comes first, and is gone as soon as a letter is typed. */
const AS_DEFAULT = { preselect: true, sortText: '!', filterText: '\n' };

const toItem = (
  file: SourceFile,
  { label, kind, span, insert = label, detail, documentation }: Completion,
): lsp.CompletionItem => ({
  label,
  kind: KINDS[kind],
  detail,
  documentation: documentation && toMarkup(documentation),
  textEdit: toTextEdit(file, { ...span, text: insert }),
  insertTextFormat: isInSnippetSyntax(kind) ? lsp.InsertTextFormat.Snippet : undefined,
  ...(kind === 'line break' && AS_DEFAULT),
});

function commandAfter({ kind, pattern, leadsToList }: Completion): lsp.Command | undefined {
  if (leadsToList) return lsp.Command.create('Suggest', 'editor.action.triggerSuggest');
  if (pattern)
    return lsp.Command.create('Insert the pattern', 'refreshLens.insertNamedPattern', pattern.name, pattern.source);
  return kind === 'snippet' ? lsp.Command.create('Fill in the pattern', 'refreshLens.fillPattern') : undefined;
}

export function registerWriting(session: Session): lsp.ServerCapabilities {
  const { connection, workspace, client } = session;
  const hover = atCursor(session, (file, offset): lsp.Hover | null => {
    const found = hoverAt(workspace, file.path, offset);
    return found ? { contents: toMarkup(found.contents), range: toRange(file, found.span) } : null;
  });
  connection.onHover((params, token) =>
    Promise.race([hover(params, token), setTimeout(HOVER_PATIENCE_MS, STILL_READING)]),
  );

  const hasSnippets = client.textDocument?.completion?.completionItem?.snippetSupport;
  connection.onCompletion(
    atCursor(session, (file, offset, { context }: lsp.CompletionParams) => {
      const isByCharacter = context?.triggerKind === lsp.CompletionTriggerKind.TriggerCharacter;
      const trigger = isByCharacter ? context.triggerCharacter : undefined;
      const { items, complete } = completionsAt(workspace, file.path, offset, trigger);
      const { hasCommands } = session.options;
      const usable = items.filter(({ kind, pattern }) =>
        pattern ? hasCommands : !isInSnippetSyntax(kind) || hasSnippets,
      );
      return {
        isIncomplete: !complete,
        items: usable.map((item) => ({ ...toItem(file, item), command: hasCommands ? commandAfter(item) : undefined })),
      };
    }),
  );

  const takesOffsets =
    client.textDocument?.signatureHelp?.signatureInformation?.parameterInformation?.labelOffsetSupport;
  connection.onSignatureHelp(
    atCursor(session, ({ path }, offset): lsp.SignatureHelp | null => {
      const help = signatureHelpAt(workspace, path, offset);
      if (!help) return null;
      const parameters = help.parameters.map(({ start, end }): lsp.ParameterInformation => ({
        label: takesOffsets ? [start, end] : help.label.slice(start, end),
      }));
      const signature = { label: help.label, documentation: toMarkup(help.documentation), parameters };
      return { signatures: [signature], activeSignature: 0, activeParameter: help.active };
    }),
  );

  return {
    hoverProvider: true,
    completionProvider: { triggerCharacters: TRIGGERS },
    signatureHelpProvider: { triggerCharacters: ['(', ','] },
  };
}
