import { editAt } from '../../../analysis/changes/edit';
import { ruleSet } from '../../rule';
import { columnAdded } from './column-added';
import { columnRemoved } from './column-removed';
import { columnStillRead } from './column-still-read';
import { columnsReordered } from './columns-reordered';
import { partitioningChanged } from './partitioning-changed';
import { uniqueKeyChanged } from './unique-key-changed';

export const tableEditRules = ruleSet(
  'Edits to a loaded table',
  (workspace, path) => [editAt(workspace, path) ?? []].flat(),
  [uniqueKeyChanged, partitioningChanged, columnAdded, columnRemoved, columnStillRead, columnsReordered],
);
