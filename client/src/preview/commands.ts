import * as vscode from 'vscode';
import type { PreviewParams } from '../../../server/src/lsp/protocol';
import type { Server } from '../server';
import { showSource } from '../show-source';
import { nodeAtCursor, registerNodeCommand } from '../source-command';
import { tick } from '../walkthrough';
import { isPreview, isSource, paramsOf, previewUri, sourceNameOf } from './address';
import { visiblePreviews } from './documents';

/** Starts on the incremental run where there is one, since that is what runs every day. */
async function usualRun(server: Server, params: PreviewParams): Promise<PreviewParams> {
  const { runs } = await server.request('refreshLens/preview', params);
  return runs.includes('incremental') ? { ...params, run: 'incremental' } : params;
}

const tabOf = (uri: vscode.Uri): vscode.Tab | undefined =>
  vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .find(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString());

async function replacePreview(earlier: vscode.Uri, next: vscode.Uri): Promise<void> {
  if (earlier.toString() === next.toString()) return;
  const viewColumn = tabOf(earlier)?.group.viewColumn ?? vscode.ViewColumn.Beside;
  await vscode.window.showTextDocument(next, { viewColumn, preserveFocus: true });
  const left = tabOf(earlier);
  if (left) await vscode.window.tabGroups.close(left, true);
}

/** A lone preview follows the user to another model. It stays for a macro, whose effect is then what it shows. */
async function follow(server: Server, { document }: vscode.TextEditor): Promise<void> {
  const [shown, ...others] = visiblePreviews().map((editor) => editor.document.uri);
  if (!shown || others.length > 0 || tabOf(shown)?.isPinned !== false || !isSource(document.uri)) return;
  const { uri: earlier, kind, run = 'incremental', formatted } = paramsOf(shown);
  const uri = document.uri.toString();
  if (uri === earlier) return;
  const node = await nodeAtCursor(server, uri);
  const { runs, isEmpty } = await server.request('refreshLens/preview', { uri, node, kind });
  if (isEmpty || vscode.window.activeTextEditor?.document !== document || !tabOf(shown)?.isActive) return;
  await replacePreview(shown, previewUri({ uri, node, kind, formatted, run: runs.includes(run) ? run : undefined }));
}

/** The preview that a command is about: the one given or active, or else one in sight. */
const previewFor = (uri = vscode.window.activeTextEditor?.document.uri): vscode.Uri | undefined =>
  uri && isPreview(uri) ? uri : visiblePreviews()[0]?.document.uri;

function compare(left: PreviewParams, right: PreviewParams, title: string): Thenable<unknown> {
  const heading = `${sourceNameOf(right)}: ${title}`;
  return vscode.commands.executeCommand('vscode.diff', previewUri(left), previewUri(right), heading);
}

export function registerPreviewCommands(server: Server): vscode.Disposable {
  const onPreview = (
    command: string,
    change: (params: PreviewParams) => PreviewParams | Promise<PreviewParams>,
  ): vscode.Disposable =>
    vscode.commands.registerCommand(command, async (given?: vscode.Uri) => {
      const preview = previewFor(given);
      if (preview) await replacePreview(preview, previewUri(await change(paramsOf(preview))));
    });

  const open = (kind: PreviewParams['kind']) => async (uri: string, node: string | undefined) => {
    const viewColumn = visiblePreviews()[0]?.viewColumn ?? vscode.ViewColumn.Beside;
    const preview = previewUri(await usualRun(server, { uri, node, kind }));
    await vscode.window.showTextDocument(preview, { viewColumn, preserveFocus: true });
    tick('preview');
  };

  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor((editor) => editor && follow(server, editor)),
    registerNodeCommand(server, 'refreshLens.preview', open('sql')),
    registerNodeCommand(server, 'refreshLens.showPlan', open('plan')),
    registerNodeCommand(server, 'refreshLens.compareRuns', (uri, node) =>
      compare(
        { uri, node, kind: 'sql', run: 'first' },
        { uri, node, kind: 'sql', run: 'incremental' },
        'first ↔ incremental run',
      ),
    ),
    registerNodeCommand(server, 'refreshLens.compareWithHead', async (uri, node) => {
      const params = await usualRun(server, { uri, node, kind: 'sql' });
      await compare({ ...params, committed: true }, params, 'compiled at HEAD ↔ working copy');
    }),
    onPreview('refreshLens.switchRun', async (params) => {
      const { runs } = await server.request('refreshLens/preview', params);
      return { ...params, run: runs[(runs.indexOf(params.run ?? 'first') + 1) % runs.length] };
    }),
    onPreview('refreshLens.toggleFormatted', (params) => ({ ...params, formatted: !params.formatted })),
    vscode.commands.registerCommand('refreshLens.replacePreview', replacePreview),
    vscode.commands.registerTextEditorCommand(
      'refreshLens.goToTemplate',
      (editor) => void goToTemplate(server, editor),
    ),
  );
}

/** Go to Definition would list the whole chain of calls; this goes straight to the text, beside the preview. */
async function goToTemplate(server: Server, { document, selection }: vscode.TextEditor): Promise<void> {
  const params = { ...paramsOf(document.uri), offset: document.offsetAt(selection.active) };
  const [origin] = await server.request('refreshLens/previewOrigin', params);
  if (!origin) {
    void vscode.window.showInformationMessage('No template in the working copy wrote this text.');
    return;
  }
  const { uri, range } = server.client.protocol2CodeConverter.asLocation(origin);
  await showSource(uri, range);
}
