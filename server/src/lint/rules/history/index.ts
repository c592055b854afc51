import { writesIn } from '../../refreshes/subjects';
import { ruleSet, type RuleSet } from '../../rule';
import { projectIn } from '../../subjects';
import { hashNoDelimiter } from './hash-no-delimiter';
import { hashNullUnsafe } from './hash-null-unsafe';
import { hashdiffExtraColumn } from './hashdiff-extra-column';
import { payloadNotInHashdiff } from './payload-not-in-hashdiff';
import { satelliteFullRefresh } from './satellite-full-refresh';
import { satelliteLosesHistory } from './satellite-loses-history';
import { scd2NotClosed } from './scd2-not-closed';
import { snapshotVolatile } from './snapshot-volatile';
import { checkedSnapshotsIn, joinedHashesIn, satellitesIn } from '../../hashes/subjects';

const TITLE = 'History';

export const historyRules: readonly RuleSet[] = [
  ruleSet(TITLE, checkedSnapshotsIn, [snapshotVolatile]),
  ruleSet(TITLE, writesIn, [scd2NotClosed]),
  ruleSet(TITLE, satellitesIn, [payloadNotInHashdiff, hashdiffExtraColumn, satelliteLosesHistory]),
  ruleSet(TITLE, joinedHashesIn, [hashNoDelimiter, hashNullUnsafe]),
  ruleSet(TITLE, projectIn, [satelliteFullRefresh]),
];
