import type { Completion, CursorFeature } from '../results';

export const snippetCompletions: CursorFeature<Completion[]> = () => [];
