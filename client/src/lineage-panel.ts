import * as vscode from 'vscode';
import type { Graph, GraphOptions, GraphOverflow, GraphTarget } from '../../server/src/lsp/protocol';
import type { FromPage, ToPage } from '../webview/messages';
import page from '../webview/page.html?raw';
import { plainLabel } from './plain-label';
import { sourceUri } from './preview/address';
import type { Server } from './server';
import { showSource } from './show-source';
import { registerSourceCommand } from './source-command';

async function pickHiddenNode({ side, nodes }: GraphOverflow): Promise<GraphTarget | undefined> {
  const items = nodes.map((node) => ({
    label: plainLabel(node.name),
    description: node.uri && plainLabel(vscode.workspace.asRelativePath(vscode.Uri.parse(node.uri))),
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

    let disposed = false;
    this.ask = server.follow('refreshLens/graph', (graph, { uri: drawn, ...options }) => {
      if (graph) [this.graph, this.uri, this.options] = [graph, drawn, options];
      if (!disposed) void webview.postMessage({ graph: this.graph, options: this.options } satisfies ToPage);
    });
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
    if (uri) this.ask(uri === this.uri ? { uri, ...this.options } : { uri, depth: this.options.depth });
  }

  centreOn(uri: string, focus: string): void {
    [this.uri, this.options] = [uri, { depth: this.options.depth, focus }];
    this.show(uri);
  }

  private async receive(message: FromPage): Promise<void> {
    if (message.kind === 'ready') this.show(this.uri);
    else if (message.kind === 'options') this.ask({ uri: this.uri, ...message.options });
    else await this.open(message.kind === 'open' ? message.node : await pickHiddenNode(message.overflow));
  }

  private async open(node: GraphTarget | undefined): Promise<void> {
    if (node?.uri === undefined) return;
    const uri = vscode.Uri.parse(node.uri);
    this.centreOn(uri.toString(), node.id);
    // The keyboard stays in the graph, so that the user can walk on from here.
    await showSource(uri, new vscode.Range(node.line, 0, node.line, 0), true);
  }
}

export function registerLineagePanel({ extensionUri }: vscode.ExtensionContext, server: Server): vscode.Disposable {
  let open: LineagePanel | undefined;
  return registerSourceCommand('refreshLens.showLineage', (uri, focus) => {
    if (open) {
      open.panel.reveal(undefined, true);
    } else {
      open = new LineagePanel(vscode.Uri.joinPath(extensionUri, 'dist'), server, uri);
      open.panel.onDidDispose(() => (open = undefined));
    }
    // A code lens names its table, whereas a menu passes an object of VS Code's own.
    if (typeof focus === 'string') open.centreOn(uri, focus);
    else open.show(uri);
  });
}
