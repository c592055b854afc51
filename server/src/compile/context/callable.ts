import { callValue } from '../../jinja/values/call';
import { NativeObject, type Call, type Value } from '../../jinja/values/value';

/** A function that also has attributes, as `var` has `has_var`. */
export class Callable extends NativeObject {
  readonly typeName = 'function';

  constructor(
    private readonly callee: Value,
    private readonly attributeNamed: (name: string) => Value | undefined,
  ) {
    super();
  }

  override call(call: Call): Value {
    return callValue(this.callee, call);
  }

  override attribute(name: string): Value | undefined {
    return this.attributeNamed(name);
  }
}
