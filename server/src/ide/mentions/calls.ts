// Reads calls as they are written, so that those in a branch that no run takes, or in a macro, count too.
import type { Span } from '../../base/source-file';
import type { Target } from '../../compile/context/context';
import { findMacro } from '../../compile/macro-lookup';
import type { CallExpression, Expression, Name, StringLiteral } from '../../jinja/syntax/tree';
import type { Macro, Package } from '../../project/handles';

interface Callee {
  readonly namespace: string | undefined;
  readonly name: Name;
}

export function calleeOf(expression: Expression): Callee | undefined {
  if (expression.kind === 'name') return { namespace: undefined, name: expression };
  if (expression.kind !== 'attribute' || expression.object.kind !== 'name') return undefined;
  return { namespace: expression.object.name, name: expression.name };
}

/** The name of a function of dbt's, which an override reaches through `builtins`. */
export function functionNameOf(call: CallExpression): string | undefined {
  const callee = calleeOf(call.callee);
  return (callee?.namespace ?? 'builtins') === 'builtins' ? callee?.name.name : undefined;
}

export function macroCalledBy(call: CallExpression, from: Package): Macro | undefined {
  const callee = calleeOf(call.callee);
  return callee && findMacro(from, callee.namespace, callee.name.name);
}

/** Undefined for an argument that is not a plain string. */
export const stringArgumentsOf = ({ args }: CallExpression): (StringLiteral | undefined)[] =>
  args.items.filter(({ keyword }) => !keyword).map(({ value }) => (value.kind === 'string' ? value : undefined));

/** Without the quotes. */
export const contentOf = ({ start, end, closed }: StringLiteral): Span => ({
  start: start + 1,
  end: closed ? end - 1 : end,
});

function versionIn({ args }: CallExpression): string | undefined {
  const value = args.items.find(({ keyword }) => keyword?.name === 'v' || keyword?.name === 'version')?.value;
  return value?.kind === 'string' || value?.kind === 'constant' ? String(value.value) : undefined;
}

/** For a `ref` or `source` whose arguments are written out. */
export function writtenTargetOf(call: CallExpression): { target: Target; literal: StringLiteral } | undefined {
  const strings = stringArgumentsOf(call);
  const [literal, qualifier] = strings.toReversed();
  if (!literal?.closed || strings.includes(undefined)) return undefined;
  const { value: name } = literal;
  switch (functionNameOf(call)) {
    case 'ref':
      return { literal, target: { kind: 'ref', name, package: qualifier?.value, version: versionIn(call) } };
    case 'source':
      return qualifier && { literal, target: { kind: 'source', name, sourceName: qualifier.value } };
    default:
      return undefined;
  }
}
