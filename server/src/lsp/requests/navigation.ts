// Definition, references, the outline, symbols and folding.
import * as lsp from 'vscode-languageserver/node';
import { rangeOf } from '../../base/line-index';
import { foldsIn } from '../../ide/folding';
import { definitionsAt, referencesAt } from '../../ide/navigation';
import { outlineOf } from '../../ide/outline';
import type { OutlineSymbol, SymbolKind } from '../../ide/results';
import { symbolsMatching } from '../../ide/workspace-symbols';
import { aboutFile, answer, atCursor } from '../answer';
import { toLocation, toRange } from '../convert';
import type { Session } from '../session';

const KINDS: Record<SymbolKind, lsp.SymbolKind> = {
  model: lsp.SymbolKind.Class,
  source: lsp.SymbolKind.Module,
  table: lsp.SymbolKind.Struct,
  cte: lsp.SymbolKind.Interface,
  column: lsp.SymbolKind.Field,
  macro: lsp.SymbolKind.Function,
  statement: lsp.SymbolKind.Event,
};

const toSymbol = ({ name, kind, detail, location, nameSpan, children }: OutlineSymbol): lsp.DocumentSymbol => ({
  name,
  kind: KINDS[kind],
  detail,
  range: rangeOf(location),
  selectionRange: toRange(location.file, nameSpan ?? { start: location.start, end: location.start }),
  children: children?.map(toSymbol),
});

const flatSymbols = (symbols: readonly OutlineSymbol[], containerName?: string): lsp.SymbolInformation[] =>
  symbols.flatMap(({ name, kind, location, children = [] }) => [
    { name, kind: KINDS[kind], containerName, location: toLocation(location) },
    ...flatSymbols(children, name),
  ]);

export function registerNavigation(session: Session): lsp.ServerCapabilities {
  const { connection, workspace } = session;
  connection.onDefinition(
    atCursor(session, ({ path }, offset) => definitionsAt(workspace, path, offset).map(toLocation)),
  );
  connection.onReferences(
    atCursor(session, ({ path }, offset, { context }: lsp.ReferenceParams) =>
      referencesAt(workspace, path, offset, context.includeDeclaration).map(toLocation),
    ),
  );
  const takesTree = session.client.textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport;
  connection.onDocumentSymbol(
    aboutFile(session, ({ path }) => {
      const outline = outlineOf(workspace, path);
      return takesTree ? outline.map(toSymbol) : flatSymbols(outline);
    }),
  );
  connection.onWorkspaceSymbol(({ query }, token) =>
    answer(session, token, () =>
      symbolsMatching(workspace, query).map(({ name, kind, detail, location }) => ({
        name,
        kind: KINDS[kind],
        containerName: detail,
        location: toLocation(location),
      })),
    ),
  );
  // An empty list would take away the editor's own folding by indentation.
  connection.onFoldingRanges(
    aboutFile(session, ({ path }) => {
      const folds = foldsIn(workspace, path);
      return folds.length > 0 ? folds : null;
    }),
  );

  return {
    definitionProvider: true,
    referencesProvider: true,
    documentSymbolProvider: { label: 'Refresh Lens' },
    workspaceSymbolProvider: true,
    foldingRangeProvider: true,
  };
}
