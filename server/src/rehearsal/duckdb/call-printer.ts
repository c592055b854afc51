import type { Call } from '../../semantic/expr';
import type { Printer } from './printer';
import type { Printed } from './values';

/** Undefined where this use of the function has no exact translation. */
export type CallPrinter = (printer: Printer, call: Call) => Printed | undefined;

export const forNames = (names: readonly string[], print: CallPrinter): Record<string, CallPrinter> =>
  Object.fromEntries(names.map((name) => [name, print]));
