import type { Action, CursorFeature } from './results';
import { makeIncrementalActions } from './snippets/make-incremental';

export const refactoringsAt: CursorFeature<Action[]> = (workspace, path, offset) =>
  makeIncrementalActions(workspace, path, offset);
