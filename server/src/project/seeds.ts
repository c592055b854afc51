import type { Location } from '../base/source-file';
import type { Node } from './handles';
import { pending } from './pending';

export interface SeedColumn {
  readonly name: string;
  readonly location: Location;
  /** From `column_types`. */
  readonly dataType: string | undefined;
}

/** Undefined where the header cannot be read. */
export const seedColumnsOf: (seed: Node) => readonly SeedColumn[] | undefined = pending;
