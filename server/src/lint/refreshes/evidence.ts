// How a message says what is known of an input's changes.
import { nameOfTable, type UpdatedColumn } from '../../analysis/inputs/behaviour';
import { UNLISTED } from '../../analysis/inputs/missed-updates';

/** As in `customers is declared to change`, to start a sentence. */
export const evidenceOf = ({ table, isBySnapshot }: UpdatedColumn): string =>
  `${nameOfTable(table)} ${isBySnapshot ? 'has a snapshot, so its rows change' : 'is declared to change'}`;

/** As in `a new country`. */
export const changeOf = ({ column }: UpdatedColumn): string =>
  column.name === UNLISTED ? 'the change' : `a new ${column.name}`;
