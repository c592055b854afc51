// What the rules on small and repeated writes share.
import { grouped } from '../base/grouped';
import { tableId } from '../semantic/table';
import type { Write } from '../semantic/write';

/** One group for each table, since a rule speaks once of each. */
export const byTable = (writes: readonly Write[]): (readonly [Write, ...Write[]])[] =>
  [...grouped(writes, ({ target }) => tableId(target)).values()].flatMap(([first, ...rest]) =>
    first ? [[first, ...rest] as const] : [],
  );

export const COST_OF_A_WRITE = {
  columns: 'a columnar table pays for each statement as for a whole batch',
  files: 'each statement writes a file of its own',
};
