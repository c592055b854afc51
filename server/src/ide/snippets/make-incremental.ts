import type { Action, CursorFeature } from '../results';

export const makeIncrementalActions: CursorFeature<Action[]> = () => [];
