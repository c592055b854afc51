import type { Action, CursorFeature } from './results';
import { makeIncrementalActions } from './make-incremental';
import { swapActions } from './swap-action';

export const refactoringsAt: CursorFeature<Action[]> = (workspace, path, offset) => [
  ...makeIncrementalActions(workspace, path, offset),
  ...swapActions(workspace, path, offset),
];
