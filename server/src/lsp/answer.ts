// The frames in which requests are answered: after the first load, in slices, and never for text that has moved on.
import * as lsp from 'vscode-languageserver/node';
import { offsetAt } from '../base/line-index';
import type { SourceFile } from '../base/source-file';
import { isEditableUri, pathOf } from './convert';
import { Job } from './job';
import { Progress } from './progress';
import type { Session } from './session';

export async function answer<Result>(
  session: Session,
  token: lsp.CancellationToken,
  work: () => Result,
): Promise<Result> {
  const job = new Job();
  const cancel = (): void => job.cancel();
  // A token that was cancelled while its request waited fires no event.
  if (token.isCancellationRequested) cancel();
  token.onCancellationRequested(cancel);
  const progress = new Progress(session, 'Reading the project', cancel);
  try {
    await session.loaded;
    return await job.run(work);
  } catch (error) {
    if (!(error instanceof lsp.ResponseError)) session.log('A request failed.', error);
    throw error;
  } finally {
    progress.end();
  }
}

/** Makes the handler of a request about a file. One that we do not hold gets null. */
export const aboutFile =
  <Params extends { textDocument: lsp.TextDocumentIdentifier }, Result>(
    session: Session,
    work: (file: SourceFile, params: Params) => Result,
  ) =>
  (params: Params, token: lsp.CancellationToken): Promise<Result | null> => {
    const { uri } = params.textDocument;
    const path = pathOf(uri);
    const asked = session.openDocuments.get(path)?.version;
    return answer(session, token, () => {
      if (session.openDocuments.get(path)?.version !== asked) {
        throw new lsp.ResponseError(lsp.LSPErrorCodes.ContentModified, 'The document has changed.');
      }
      const file = isEditableUri(uri) ? session.workspace.files.get(path) : undefined;
      return file ? work(file, params) : null;
    });
  };

export const atCursor = <Params extends lsp.TextDocumentPositionParams, Result>(
  session: Session,
  work: (file: SourceFile, offset: number, params: Params) => Result,
) => aboutFile(session, (file, params: Params) => work(file, offsetAt(file, params.position), params));
