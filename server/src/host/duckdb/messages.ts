import type { Command, EngineError, Rows } from '../../rehearsal/engine';

/** `open` drops the database before it and makes an empty one. */
export type Request = { readonly kind: 'open' } | { readonly kind: 'run'; readonly commands: readonly Command[] };

export type Reply = { readonly results: Rows[] } | { readonly error: EngineError['kind']; readonly message: string };
