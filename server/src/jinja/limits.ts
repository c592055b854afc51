/** What one template may cost. Past a limit, its parse or render ends with an error that names the limit. */
export const LIMITS = {
  /** Brackets, operators and blocks inside one another. */
  nesting: 200,
  /** Macro calls inside one another. */
  callDepth: 150,
  /** Loop turns, calls and items handled, in one render. */
  steps: 20_000_000,
  /** UTF-16 units in the output or in one string. */
  textLength: 20_000_000,
  /** Items in one list, tuple, dict or set. */
  collectionSize: 1_000_000,
  /** Items of `range()`. Jinja2's sandbox has the same limit. */
  rangeSize: 100_000,
  /** Decimal digits of an integer. Python refuses to print more. */
  integerDigits: 4300,
} as const;
