import type { Span } from '../base/source-file';
import type { SlipKind } from '../dialects/strictness';

/** A mistake that the parser knows by sight, and reads past. Some engines accept some of them. */
export interface Slip extends Span {
  readonly kind: SlipKind;
}
