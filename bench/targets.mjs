// The ratios that we hold ourselves to. Each part of the benchmark adds those that it measures.
import { printTable, times } from './statistics.mjs';

const rows = [];

const note = (what, measured, target, isMet) => rows.push([what, times(measured), target, isMet ? 'met' : 'missed']);

export const atLeast = (bound, what, measured) => note(what, measured, `at least ${times(bound)}`, measured >= bound);

export const atMost = (bound, what, measured) => note(what, measured, `at most ${times(bound)}`, measured <= bound);

export const printTargets = () => printTable('Targets', ['Ratio', 'Measured', 'Target', 'Result'], rows);
