// A preview's URI holds all of its state, so that its tab outlives a restart of the server or the window.
import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { PreviewParams, RunName } from '../../../server/src/lsp/protocol';

export const PREVIEW_SCHEME = 'refresh-lens';

export const RUN_TITLES: Record<RunName, string> = {
  first: 'First run',
  incremental: 'Incremental run',
  'full-refresh': 'Full refresh',
};

export const sourceNameOf = ({ uri, node }: PreviewParams): string =>
  node?.split('.').at(-1) ?? posix.basename(vscode.Uri.parse(uri).path).replace(/(\.sql)?\.\w+$/, '');

export function previewUri(params: PreviewParams): vscode.Uri {
  const { uri, node, kind, run, formatted, committed } = params;
  const notes = [
    kind === 'plan' ? 'plan' : !run && 'compiled',
    run && RUN_TITLES[run].toLowerCase(),
    formatted && 'formatted',
    committed && 'HEAD',
  ];
  return vscode.Uri.from({
    scheme: PREVIEW_SCHEME,
    path: `/${sourceNameOf(params)} (${notes.filter(Boolean).join(', ')}).sql`,
    query: JSON.stringify({ uri, node, kind, run, formatted: formatted || undefined, committed }),
  });
}

export const paramsOf = (preview: vscode.Uri): PreviewParams => JSON.parse(preview.query) as PreviewParams;

export const isPreview = (uri: vscode.Uri): boolean => uri.scheme === PREVIEW_SCHEME;

export const isSource = ({ scheme }: vscode.Uri): boolean => scheme === 'file' || scheme === 'untitled';

/** The file that a command is about: the one given or in the active editor, or the one that a preview shows. */
export function sourceUri(uri = vscode.window.activeTextEditor?.document.uri): string | undefined {
  if (uri && isPreview(uri)) return paramsOf(uri).uri;
  return uri && isSource(uri) ? uri.toString() : undefined;
}
