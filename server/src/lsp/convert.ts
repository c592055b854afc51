import * as lsp from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import type { TextEdit } from '../base/edit';
import { rangeOf } from '../base/line-index';
import { locate, type Location, type SourceFile, type Span } from '../base/source-file';
import { corePath } from '../host/native-path';
import type { Markdown } from '../ide/markdown';

export const isFileUri = (uri: string): boolean => uri.startsWith('file:');

export const pathOf = (uri: string): string => corePath(URI.parse(uri).fsPath);

export const uriOf = (path: string): string => URI.file(path).toString();

export const toRange = (file: SourceFile, span: Span): lsp.Range => rangeOf(locate(file, span));

export const toLocation = (location: Location): lsp.Location => ({
  uri: uriOf(location.file.path),
  range: rangeOf(location),
});

export const toMarkup = ({ markdown }: Markdown): lsp.MarkupContent => ({ kind: 'markdown', value: markdown });

export const toTextEdit = (file: SourceFile, edit: TextEdit): lsp.TextEdit => ({
  range: toRange(file, edit),
  newText: edit.text,
});

/** VS Code turns `[text](command:…)` in a notification into a link that runs the command. */
export const withoutLinks = (message: string): string => message.replaceAll('](', '] (');
