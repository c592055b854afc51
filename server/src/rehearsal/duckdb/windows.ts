// Prints what follows OVER.
import { orderingOf } from '../../dialects/ordering';
import type { Call, Frame, FrameBound, WindowSpec } from '../../semantic/expr';
import { INTEGER } from '../../semantic/types/type';
import { printAs, printExpr, printSortKeys } from './expression';
import type { Printer } from './printer';
import { notRunFor } from './query';
import { withVariablesAsParameters } from './variables';

const WHOLE_PARTITION: Frame = {
  kind: 'frame',
  unit: 'rows',
  from: { side: 'preceding', offset: undefined },
  to: { side: 'following', offset: undefined },
  modifiers: [],
};

function withEngineFrame({ surroundings }: Printer, { name }: Call, over: WindowSpec): WindowSpec {
  const seesAll = name.endsWith('_value') && orderingOf(surroundings.dialect).valuesSeeWholePartition;
  return seesAll && !over.frame ? { ...over, frame: WHOLE_PARTITION } : over;
}

/** Its result depends on the order of tied rows. A rank and a RANGE frame treat them alike. */
export const seesTies = ({ name, over }: Call): boolean =>
  ['row_number', 'lag', 'lead', 'ntile'].includes(name) ||
  (over?.frame?.kind === 'frame' ? over.frame.unit === 'rows' : name === 'first_value');

export function printWindow(printer: Printer, call: Call, over: WindowSpec): string {
  const { partitionBy, orderBy, frame } = withEngineFrame(printer, call, over);
  const keys = [printSortKeys(printer, orderBy), seesTies(call) && printer.tieBreaker].filter(Boolean);
  if (frame?.kind === 'opaque') throw notRunFor(frame);
  const parts = [
    partitionBy.length > 0 && `partition by ${partitionBy.map((expr) => printExpr(printer, expr).sql).join(', ')}`,
    keys.length > 0 && `order by ${keys.join(', ')}`,
    frame && printFrame(printer, frame),
  ];
  return withVariablesAsParameters(parts.filter(Boolean).join(' '));
}

const EXCLUSIONS = ['exclude current row', 'exclude group', 'exclude ties', 'exclude no others'];

function printFrame(printer: Printer, { unit, from, to, modifiers }: Frame): string {
  const printBound = ({ side, offset }: FrameBound): string => {
    if (side === 'current row') return side;
    if (!offset) return `unbounded ${side}`;
    return `${unit === 'range' ? printExpr(printer, offset).sql : printAs(printer, offset, INTEGER)} ${side}`;
  };
  return `${unit} between ${printBound(from)} and ${printBound(to)} ${EXCLUSIONS.find((each) => modifiers.includes(each)) ?? ''}`;
}
