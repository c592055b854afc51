// Prints a function or an operator, by its spelling in the catalogue or by the engine's own rules.
import type { Call } from '../../semantic/expr';
import { printAggregate } from './aggregates';
import type { CallPrinter } from './call-printer';
import { filledIn, inOwnType, printArguments, spellingOf } from './catalogued';
import { exactPrinterOf } from './exact/calls';
import { exactSpellingOf } from './exact/spellings';
import { roundsToEven } from './expression';
import { OPERATOR_PRINTERS } from './operators';
import { PATH_PRINTERS } from './paths';
import type { Printer } from './printer';
import { standIn } from './stand-ins';
import { lacksKnownUnit, TIME_PRINTERS } from './times';
import type { Printed } from './values';

/** Built on first use, since those modules and this one import each other. */
let ownPrinters: ReadonlyMap<string, CallPrinter> | undefined;

const ownPrinterOf = (name: string): CallPrinter | undefined =>
  (ownPrinters ??= new Map(Object.entries({ ...OPERATOR_PRINTERS, ...TIME_PRINTERS, ...PATH_PRINTERS }))).get(name);

export const hasTranslation = (call: Call): boolean =>
  !lacksKnownUnit(call) && (ownPrinterOf(call.name) !== undefined || spellingOf(call) !== undefined);

export function printCall(printer: Printer, call: Call): Printed {
  const role = call.definition?.role;
  if (role === 'aggregate' || role === 'window' || call.over || printer.unknownAggregates.has(call))
    return printAggregate(printer, call);
  const exactly = printer.surroundings.exact && printExactly(printer, call);
  if (exactly) return exactly;
  const own = lacksKnownUnit(call) ? undefined : ownPrinterOf(call.name);
  const printed = own ? own(printer, call) : printSpelled(printer, call);
  return printed ?? standIn(printer, call, call.spelling);
}

function printExactly(printer: Printer, call: Call): Printed | undefined {
  if (call.definition?.volatility === 'random') return standIn(printer, call, call.spelling);
  // Lowering gives a difference its modifiers. Those of other calls are written, and have no translation.
  if (call.modifiers.length > 0 && call.name !== 'date_diff') return undefined;
  const printed = exactPrinterOf(call)?.(printer, call);
  if (printed || call.args.some(({ kind }) => kind === 'word' || kind === 'named')) return printed;
  const definition = exactSpellingOf(printer.surroundings.dialect, [call.spelling, call.name]);
  return definition && printSpelled(printer, { ...call, definition, type: undefined });
}

const ROUND_TO_EVEN = 'round_even({0}, cast(coalesce({1}, 0) as integer))';

function printSpelled(printer: Printer, call: Call): Printed | undefined {
  const spelling = spellingOf(call);
  const isPlain = call.modifiers.length === 0 && call.args.every(({ kind }) => kind !== 'lambda');
  if (spelling === undefined || !call.definition || !isPlain) return undefined;
  const { sqls, type } = printArguments(printer, call, call.definition);
  const [first] = call.args;
  const isToEven = call.name === 'round' && first && roundsToEven(printer, 'round', first.type ?? type);
  return inOwnType(filledIn(isToEven ? ROUND_TO_EVEN : spelling, sqls), type);
}
