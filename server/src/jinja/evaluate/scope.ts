// Names are resolved to slots when a template is compiled. A slot that is still empty defers to the scope around it.
import type { Location, Span } from '../../base/source-file';
import { GLOBALS } from '../library/globals';
import type { Expression, Statement, Template } from '../syntax/tree';
import type { Value } from '../values/value';
import type { Render } from './state';

export interface Frame {
  readonly render: Render;
  readonly slots: (Value | undefined)[];
  readonly parent: Frame | undefined;
}

export type Evaluate<Result = Value> = (frame: Frame) => Result;

export const frameIn = (parent: Frame): Frame => ({ render: parent.render, slots: [], parent });

export function targetNames(target: Expression): string[] {
  if (target.kind === 'tuple') return target.items.flatMap(targetNames);
  return target.kind === 'name' ? [target.name] : [];
}

/** The names that statements bind in their own scope. An `if` has no scope of its own. */
export function boundNames(body: readonly Statement[]): string[] {
  return body.flatMap((statement) => {
    switch (statement.kind) {
      case 'set':
      case 'set-block':
        return targetNames(statement.target);
      case 'macro':
        return [statement.name.name];
      case 'load':
        return statement.names.map(({ name }) => name);
      case 'if':
        return statement.branches.flatMap((branch) => boundNames(branch.body));
      default:
        return [];
    }
  });
}

export function locateIn({ source }: Template, span: Span): Location {
  return source.locate(span) ?? { file: { path: '', text: source.value }, start: span.start, end: span.end };
}

export class Scope {
  private readonly slots = new Map<string, number>();
  /** The names that compiled code reads from this scope. */
  readonly read = new Set<string>();

  constructor(
    readonly template: Template,
    names: readonly string[],
    private readonly parent?: Scope,
  ) {
    for (const name of names) this.slotOf(name);
  }

  inner(names: readonly string[], body: readonly Statement[]): Scope {
    return new Scope(this.template, [...names, ...boundNames(body)], this);
  }

  locate(span: Span): Location {
    return locateIn(this.template, span);
  }

  slotOf(name: string): number {
    const slot = this.slots.get(name) ?? this.slots.size;
    this.slots.set(name, slot);
    return slot;
  }

  lookUp(name: string): Evaluate<Value | undefined> {
    const outer = this.lookUpOutside(name);
    const slot = this.slots.get(name);
    if (slot === undefined) return outer;
    this.read.add(name);
    return (frame) => {
      const value = frame.slots[slot];
      return value === undefined ? outer(frame) : value;
    };
  }

  private binds(name: string): boolean {
    return this.slots.has(name) || (this.parent?.binds(name) ?? false);
  }

  private lookUpOutside(name: string): Evaluate<Value | undefined> {
    if (this.parent?.binds(name)) {
      const inParent = this.parent.lookUp(name);
      return (frame) => frame.parent && inParent(frame.parent);
    }
    const builtin = GLOBALS.get(name);
    return ({ render }) => {
      const value = render.environment.global(name);
      return value === undefined ? builtin : value;
    };
  }
}
