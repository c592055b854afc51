import type { Outline, Subject } from '../subject';
import type { World } from '../world/world';

/** What all the stories of one load have in common. */
export interface Setting {
  readonly subject: Subject;
  readonly outline: Outline;
  readonly world: World;
}
