import * as vscode from 'vscode';
import type { Preview, PreviewMark } from '../../../server/src/lsp/protocol';
import type { Server } from '../server';
import { isPreview, paramsOf, PREVIEW_SCHEME, previewUri, RUN_TITLES } from './address';
import { ComputedFiles } from './files';

const underlined = (style: string, colour: string, background?: string): vscode.TextEditorDecorationType =>
  vscode.window.createTextEditorDecorationType({
    borderWidth: '0 0 1px 0',
    borderStyle: style,
    borderColor: new vscode.ThemeColor(colour),
    backgroundColor: background && new vscode.ThemeColor(background),
    overviewRulerColor: new vscode.ThemeColor(colour),
  });

const rangeIn = (document: vscode.TextDocument, { start, end }: PreviewMark): vscode.Range =>
  new vscode.Range(document.positionAt(start), document.positionAt(end));

/** Serves previews as read-only documents, and keeps them in step with the files. */
export class PreviewDocuments implements vscode.HoverProvider, vscode.DefinitionProvider, vscode.CodeLensProvider {
  private readonly shown = new Map<string, Preview>();
  private readonly files = new ComputedFiles((uri) => this.read(uri));
  private readonly styles = new Map<PreviewMark['kind'], vscode.TextEditorDecorationType>([
    ['unknown', underlined('dashed', 'editorWarning.foreground', 'editor.wordHighlightBackground')],
    ['error', underlined('solid', 'editorError.foreground')],
  ]);

  constructor(private readonly server: Server) {}

  register(): vscode.Disposable {
    const selector = { scheme: PREVIEW_SCHEME };
    return vscode.Disposable.from(
      this.files,
      ...this.styles.values(),
      vscode.workspace.registerFileSystemProvider(PREVIEW_SCHEME, this.files, {
        isCaseSensitive: true,
        isReadonly: true,
      }),
      vscode.languages.registerHoverProvider(selector, this),
      vscode.languages.registerDefinitionProvider(selector, this),
      vscode.languages.registerCodeLensProvider(selector, this),
      this.server.onDidChange(() => this.refresh()),
      vscode.window.onDidChangeVisibleTextEditors(() => {
        void vscode.commands.executeCommand('setContext', 'refreshLens.previewVisible', visiblePreviews().length > 0);
        this.refresh();
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (isPreview(document.uri)) this.decorate();
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.shown.delete(uri.toString())),
    );
  }

  private async read(uri: vscode.Uri): Promise<string> {
    const preview = await this.server.request('refreshLens/preview', paramsOf(uri));
    this.shown.set(uri.toString(), preview);
    this.decorate();
    return preview.text;
  }

  provideHover(document: vscode.TextDocument, position: vscode.Position): vscode.Hover | undefined {
    const mark = this.marksIn(document).find((each) => rangeIn(document, each).contains(position));
    return mark && new vscode.Hover(new vscode.MarkdownString().appendText(mark.message), rangeIn(document, mark));
  }

  async provideDefinition(document: vscode.TextDocument, position: vscode.Position): Promise<vscode.Location[]> {
    const params = { ...paramsOf(document.uri), offset: document.offsetAt(position) };
    const origins = await this.server.request('refreshLens/previewOrigin', params);
    return origins.map((origin) => this.server.client.protocol2CodeConverter.asLocation(origin));
  }

  provideCodeLenses({ uri }: vscode.TextDocument): vscode.CodeLens[] {
    const params = paramsOf(uri);
    const choice = (title: string, chosen: boolean, next: vscode.Uri): vscode.CodeLens =>
      new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), {
        title: chosen ? `$(check) ${title}` : title,
        command: 'refreshLens.replacePreview',
        arguments: [uri, next],
      });
    const runs = (this.shown.get(uri.toString())?.runs ?? []).map((run) =>
      choice(RUN_TITLES[run], run === (params.run ?? 'first'), previewUri({ ...params, run })),
    );
    const { kind, formatted = false } = params;
    if (kind === 'plan') return runs;
    return [...runs, choice('Formatted', formatted, previewUri({ ...params, formatted: !formatted }))];
  }

  /** Empty while the document has yet to take up the latest text. */
  private marksIn(document: vscode.TextDocument): readonly PreviewMark[] {
    const preview = this.shown.get(document.uri.toString());
    return preview?.text === document.getText() ? preview.marks : [];
  }

  private refresh(): void {
    this.files.markChanged(visiblePreviews().map(({ document }) => document.uri));
  }

  private decorate(): void {
    for (const editor of visiblePreviews()) {
      for (const [kind, style] of this.styles) {
        const marks = this.marksIn(editor.document).filter((mark) => mark.kind === kind);
        editor.setDecorations(
          style,
          marks.map((mark) => rangeIn(editor.document, mark)),
        );
      }
    }
  }
}

export const visiblePreviews = (): vscode.TextEditor[] =>
  vscode.window.visibleTextEditors.filter(({ document }) => isPreview(document.uri));
