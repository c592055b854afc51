import type { Location } from './source-file';

/** Who could have told us. */
type UnknownCause = 'warehouse' | 'environment' | 'secret' | 'missing-package' | 'unsupported';

/** A value that the files alone do not give. It silences only the conclusions that depend on it. */
export class Unknown {
  constructor(
    readonly cause: UnknownCause,
    /** A few words for the placeholder, such as `run_query` or `env_var TENANT`. */
    readonly label: string,
    /** A sentence for the user. */
    readonly reason: string,
    /** Where a template asked for it. */
    readonly location?: Location,
  ) {}

  /** Holds no quote, comment mark or line break, so it stays whole inside a SQL string, name or comment. */
  get placeholder(): string {
    return `${PLACEHOLDER_OPEN}${this.label.replace(/[^\p{L}\p{N}_. ]+/gu, ' ').trim()}${PLACEHOLDER_CLOSE}`;
  }
}

export const PLACEHOLDER_OPEN = '«unknown: ';
export const PLACEHOLDER_CLOSE = '»';

export const holdsPlaceholder = (text: string): boolean => text.includes(PLACEHOLDER_OPEN);
