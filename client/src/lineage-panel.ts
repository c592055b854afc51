import * as vscode from 'vscode';
import type { Graph, GraphOptions, GraphOverflow } from '../../server/src/lsp/protocol';
import type { FromPage, ToPage } from '../webview/messages';
import page from '../webview/page.html?raw';
import { plainLabel } from './plain-label';
import { sourceUri } from './preview/address';
import type { Server } from './server';
import { showSource } from './show-source';
import { registerSourceCommand } from './source-command';

/** The keyboard stays in the graph, so that the user can walk on from the opened node. */
const openNode = ({ path, line }: GraphOverflow['nodes'][number]): Promise<void> =>
  showSource(vscode.Uri.file(path), new vscode.Range(line, 0, line, 0), true);

async function pickHiddenNode({ side, nodes }: GraphOverflow): Promise<GraphOverflow['nodes'][number] | undefined> {
  const items = nodes.map((node) => ({
    label: plainLabel(node.name),
    description: plainLabel(vscode.workspace.asRelativePath(node.path)),
    node,
  }));
  const title = `${nodes.length} more ${side}`;
  return (await vscode.window.showQuickPick(items, { title, matchOnDescription: true }))?.node;
}

/** The graph around the active file. It keeps the last one while the user is in a file that has none. */
class LineagePanel {
  readonly panel: vscode.WebviewPanel;
  private readonly ask;
  private graph: Graph | null = null;
  private options: GraphOptions = { depth: 2 };

  constructor(
    assets: vscode.Uri,
    server: Server,
    private uri: string,
  ) {
    this.panel = vscode.window.createWebviewPanel(
      'refreshLens.lineage',
      'Lineage',
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, localResourceRoots: [assets] },
    );
    const { webview } = this.panel;
    webview.html = page
      .replaceAll('%ORIGIN%', webview.cspSource)
      .replaceAll('%ASSETS%', webview.asWebviewUri(assets).toString());

    this.ask = server.follow('refreshLens/graph', (graph, { uri: drawn, ...options }) => {
      if (graph) [this.graph, this.uri, this.options] = [graph, drawn, options];
      if (!disposed) void webview.postMessage({ graph: this.graph, options: this.options } satisfies ToPage);
    });
    let disposed = false;
    const listeners = vscode.Disposable.from(
      webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
      vscode.window.onDidChangeActiveTextEditor(() => this.show(sourceUri())),
      server.onDidChange(({ settled }) => {
        if (settled) this.show(this.uri);
      }),
    );
    this.panel.onDidDispose(() => {
      disposed = true;
      listeners.dispose();
    });
  }

  show(uri: string | undefined): void {
    if (!uri) return;
    this.ask({ uri, depth: this.options.depth, column: uri === this.uri ? this.options.column : undefined });
  }

  private async receive(message: FromPage): Promise<void> {
    if (message.kind === 'ready') {
      this.show(this.uri);
      return;
    }
    if (message.kind === 'options') {
      this.ask({ uri: this.uri, ...message.options });
      return;
    }
    const node = message.kind === 'open' ? message.node : await pickHiddenNode(message.overflow);
    if (!node) return;
    await openNode(node);
    this.show(vscode.Uri.file(node.path).toString());
  }
}

export function registerLineagePanel({ extensionUri }: vscode.ExtensionContext, server: Server): vscode.Disposable {
  let open: LineagePanel | undefined;
  return registerSourceCommand('refreshLens.showLineage', (uri) => {
    if (open) {
      open.panel.reveal(undefined, true);
      open.show(uri);
      return;
    }
    open = new LineagePanel(vscode.Uri.joinPath(extensionUri, 'dist'), server, uri);
    open.panel.onDidDispose(() => (open = undefined));
  });
}
