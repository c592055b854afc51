/** Long work that is no query, and so could not be taken up after an interruption. It yields where it may pause. */
export type Steps<Value> = Generator<void, Value>;

/** Takes all steps with no pause. */
export function finished<Value>(steps: Steps<Value>): Value {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}
