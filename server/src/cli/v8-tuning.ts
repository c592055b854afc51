// V8's compiler has a thread of its own, which aborts the process if a flag that it reads changes within one of its jobs.
// With changed flags V8 also refuses code that was cached under others, that of Node's own modules too.
import { setFlagsFromString } from 'node:v8';

/** Code that Node loads ahead of ours, such as Yarn's loader, may have run long enough to give the compiler a job. */
const PRELOAD_OPTION = /(^|\s)(-r|--require|--import|--(experimental-)?loader)\b/;

/** Call it before any of the program has run, and never undo it. */
export function tuneCompiler(): void {
  if (PRELOAD_OPTION.test([...process.execArgv, process.env.NODE_OPTIONS].join(' '))) return;
  // Our time is spread over thousands of functions, and V8 spends more on inlining any but the smallest than it wins back.
  setFlagsFromString('--max-inlined-bytecode-size=100');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=150');
  // Most trees and pieces of text are short-lived. V8 would see some of them last, and make all later ones in its old generation.
  setFlagsFromString('--no-allocation-site-pretenuring');
}
