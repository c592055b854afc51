import { ruleSet } from '../../rule';
import { refreshesIn } from '../refreshes/subjects';
import { appendNoGuard } from './append-no-guard';
import { clickhouseAntiJoin } from './clickhouse-anti-join';
import { closedWindow } from './closed-window';
import { notInNull } from './not-in-null';
import { nullWatermark } from './null-watermark';
import { watermarkBeforeLoad } from './watermark-before-load';
import { watermarkOverlap } from './watermark-overlap';
import { watermarkStrict } from './watermark-strict';
import { watermarkWrongColumn } from './watermark-wrong-column';

export const watermarkRules = ruleSet('Appends and watermarks', refreshesIn, [
  appendNoGuard,
  notInNull,
  clickhouseAntiJoin,
  nullWatermark,
  watermarkStrict,
  watermarkOverlap,
  closedWindow,
  watermarkBeforeLoad,
  watermarkWrongColumn,
]);
