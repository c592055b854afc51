// The text of snippets/. A file's name is its snippet's, and this is the order in which they are offered.
import truncateReload from '../../../snippets/full/truncate-reload.njk?raw';
import dropRecreate from '../../../snippets/full/drop-recreate.njk?raw';
import overwrite from '../../../snippets/full/overwrite.njk?raw';
import swap from '../../../snippets/full/swap.njk?raw';
import watermark from '../../../snippets/append/watermark.njk?raw';
import antiJoin from '../../../snippets/append/anti-join.njk?raw';
import versionsView from '../../../snippets/append/versions-view.njk?raw';
import versionsMaterialized from '../../../snippets/append/versions-materialized.njk?raw';
import batchInsert from '../../../snippets/append/batch-insert.njk?raw';
import merge from '../../../snippets/update/merge.njk?raw';
import upsert from '../../../snippets/update/upsert.njk?raw';
import deleteInsert from '../../../snippets/update/delete-insert.njk?raw';
import microbatch from '../../../snippets/update/microbatch.njk?raw';
import hardDelete from '../../../snippets/deletes/hard-delete.njk?raw';
import softDelete from '../../../snippets/deletes/soft-delete.njk?raw';
import tombstone from '../../../snippets/deletes/tombstone.njk?raw';
import partitionReplace from '../../../snippets/partitions/partition-replace.njk?raw';
import partitionOverwrite from '../../../snippets/partitions/partition-overwrite.njk?raw';
import partitionDetach from '../../../snippets/partitions/partition-detach.njk?raw';
import partitionAttach from '../../../snippets/partitions/partition-attach.njk?raw';
import partitionMove from '../../../snippets/partitions/partition-move.njk?raw';
import scd0 from '../../../snippets/dimensions/scd0.njk?raw';
import scd1 from '../../../snippets/dimensions/scd1.njk?raw';
import scd2 from '../../../snippets/dimensions/scd2.njk?raw';
import scd3 from '../../../snippets/dimensions/scd3.njk?raw';
import scd4 from '../../../snippets/dimensions/scd4.njk?raw';
import scd6 from '../../../snippets/dimensions/scd6.njk?raw';
import snapshotTimestamp from '../../../snippets/dimensions/snapshot-timestamp.njk?raw';
import snapshotCheck from '../../../snippets/dimensions/snapshot-check.njk?raw';
import watermarkTable from '../../../snippets/capture/watermark-table.njk?raw';
import snapshotDiff from '../../../snippets/capture/snapshot-diff.njk?raw';
import changeTrigger from '../../../snippets/capture/change-trigger.njk?raw';
import changeLog from '../../../snippets/capture/change-log.njk?raw';
import activeFlag from '../../../snippets/retention/active-flag.njk?raw';
import snapshotDimension from '../../../snippets/retention/snapshot-dimension.njk?raw';
import keepByReload from '../../../snippets/retention/keep-by-reload.njk?raw';
import keepByRename from '../../../snippets/retention/keep-by-rename.njk?raw';
import partitionDrop from '../../../snippets/retention/partition-drop.njk?raw';
import keepByOverwrite from '../../../snippets/retention/keep-by-overwrite.njk?raw';
import stage from '../../../snippets/vault/stage.njk?raw';
import linkStage from '../../../snippets/vault/link-stage.njk?raw';
import hub from '../../../snippets/vault/hub.njk?raw';
import link from '../../../snippets/vault/link.njk?raw';
import satellite from '../../../snippets/vault/satellite.njk?raw';
import newSatellite from '../../../snippets/vault/new-satellite.njk?raw';
import multiSourceHub from '../../../snippets/vault/multi-source-hub.njk?raw';
import table from '../../../snippets/dbt/table.njk?raw';
import view from '../../../snippets/dbt/view.njk?raw';
import ephemeral from '../../../snippets/dbt/ephemeral.njk?raw';
import incremental from '../../../snippets/dbt/incremental.njk?raw';
import pivot from '../../../snippets/dbt/pivot.njk?raw';
import source from '../../../snippets/dbt/source.njk?raw';
import seed from '../../../snippets/dbt/seed.njk?raw';
import properties from '../../../snippets/dbt/properties.njk?raw';

export const SNIPPET_FILES: Readonly<Record<string, string>> = {
  'truncate-reload': truncateReload,
  'drop-recreate': dropRecreate,
  overwrite,
  swap,
  watermark,
  'anti-join': antiJoin,
  'versions-view': versionsView,
  'versions-materialized': versionsMaterialized,
  'batch-insert': batchInsert,
  merge,
  upsert,
  'delete-insert': deleteInsert,
  microbatch,
  'hard-delete': hardDelete,
  'soft-delete': softDelete,
  tombstone,
  'partition-replace': partitionReplace,
  'partition-overwrite': partitionOverwrite,
  'partition-detach': partitionDetach,
  'partition-attach': partitionAttach,
  'partition-move': partitionMove,
  scd0,
  scd1,
  scd2,
  scd3,
  scd4,
  scd6,
  'snapshot-timestamp': snapshotTimestamp,
  'snapshot-check': snapshotCheck,
  'watermark-table': watermarkTable,
  'snapshot-diff': snapshotDiff,
  'change-trigger': changeTrigger,
  'change-log': changeLog,
  'active-flag': activeFlag,
  'snapshot-dimension': snapshotDimension,
  'keep-by-reload': keepByReload,
  'keep-by-rename': keepByRename,
  'partition-drop': partitionDrop,
  'keep-by-overwrite': keepByOverwrite,
  stage,
  'link-stage': linkStage,
  hub,
  link,
  satellite,
  'new-satellite': newSatellite,
  'multi-source-hub': multiSourceHub,
  table,
  view,
  ephemeral,
  incremental,
  pivot,
  source,
  seed,
  properties,
};
