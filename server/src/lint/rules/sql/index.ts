import { modelsIn } from '../../refreshes/subjects';
import { ruleSet, type RuleSet } from '../../rule';
import { runsIn } from '../../sql/failures';
import { ambiguousColumn } from './ambiguous-column';
import { contractMismatch } from './contract-mismatch';
import { syntaxError } from './syntax-error';
import { ungroupedColumn } from './ungrouped-column';
import { unionWidth } from './union-width';
import { unknownColumn } from './unknown-column';

const TITLE = 'SQL that the engine refuses';

export const sqlErrorRules: readonly RuleSet[] = [
  ruleSet(TITLE, runsIn, [syntaxError, unknownColumn, ambiguousColumn, ungroupedColumn, unionWidth]),
  ruleSet(TITLE, modelsIn, [contractMismatch]),
];
