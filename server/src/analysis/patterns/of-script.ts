import type { Location } from '../../base/source-file';
import type { Script } from '../../project/handles';
import type { Pattern } from './pattern';

export interface PatternUse {
  readonly pattern: Pattern;
  /** The refreshed table, by the key that analysis/scripts/ gives it. */
  readonly table: string;
  /** The first statement that takes part. */
  readonly location: Location;
}

/** One for each table whose statements show a pattern, in the order of the script. */
export const patternsOfScript: (script: Script) => readonly PatternUse[] = () => [];
