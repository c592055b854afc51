import { Dict, type Entry } from '../../jinja/values/collections';
import { asString } from '../../jinja/values/convert';
import type { Value } from '../../jinja/values/value';

/** A dict whose values are computed when they are read, so that a template depends only on what it uses. */
export class LazyDict extends Dict {
  private complete = false;

  /** A key for which `compute` gives undefined is absent. */
  constructor(
    private readonly names: () => Iterable<string>,
    private readonly compute: (name: string) => Value | undefined,
  ) {
    super();
  }

  override get(key: Value): Value | undefined {
    const known = super.get(key);
    const name = asString(key);
    if (known !== undefined || this.complete || name === undefined) return known;
    const value = this.compute(name);
    if (value !== undefined) super.set(name, value);
    return value;
  }

  override has(key: Value): boolean {
    return this.get(key) !== undefined;
  }

  override get size(): number {
    this.fill();
    return super.size;
  }

  override entries(): Entry[] {
    this.fill();
    return super.entries();
  }

  override set(key: Value, value: Value): this {
    this.fill();
    return super.set(key, value);
  }

  override delete(key: Value): boolean {
    this.fill();
    return super.delete(key);
  }

  override clear(): void {
    this.complete = true;
    super.clear();
  }

  private fill(): void {
    if (this.complete) return;
    const entries = [...this.names()].map((name) => [name, this.get(name)] as const);
    this.clear();
    for (const [name, value] of entries) if (value !== undefined) super.set(name, value);
  }
}
