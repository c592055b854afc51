// Makes expressions, and works out the type and nullability of each from its operands.
import type { Span } from '../../base/source-file';
import type { Dialect } from '../../dialects/dialect';
import type { Call, Cast, Expr, Interval, Literal, OpaqueExpr, Word } from '../expr';
import { functionNamed } from '../functions/catalogue';
import { isNeverNull, MAYBE_NULL, NEVER_NULL, nullWhereAnyIs, withoutProof, type Nullability } from '../nullability';
import type { TimeUnit } from '../time-unit';
import { typeOfCall, typeOfLiteral } from '../types/inference';
import { INTERVAL, type SqlType } from '../types/type';
import { unknownCauseIn } from '../unknown-cause';
import { NONE, type Draft, type Lowering } from './lowering';

/** Its type is exact only in a dialect. */
export function literal(form: Literal['form'], value: string, { start, end }: Span, dialect?: Dialect): Literal {
  const nullability: Nullability =
    form === 'null' ? { kind: 'sometimes', because: 'null literal', at: { start, end } } : NEVER_NULL;
  return { kind: 'literal', form, value, type: typeOfLiteral(form, value, dialect), nullability, start, end };
}

export function word(text: string, { start, end }: Span): Word {
  return {
    kind: 'word',
    word: text,
    type: undefined,
    nullability: text === 'default' ? MAYBE_NULL : NEVER_NULL,
    start,
    end,
  };
}

export function opaqueExpr(lowering: Lowering, node: Span & { readonly kind: string }): OpaqueExpr {
  const { kind, start, end } = node;
  const text = lowering.textOf(node);
  return {
    kind: 'opaque',
    isPlaceholder: kind === 'placeholder',
    cause: unknownCauseIn(lowering.sql, node),
    text,
    type: undefined,
    nullability: MAYBE_NULL,
    start,
    end,
  };
}

export function cast(operand: Expr, type: SqlType, { start, end }: Span, isSafe = false): Draft<Cast> {
  const nullability = isSafe && isNeverNull(operand) ? MAYBE_NULL : operand.nullability;
  return { kind: 'cast', operand, type, isSafe, modifiers: NONE, nullability, start, end };
}

export function interval(amount: Expr, unit: TimeUnit | undefined, { start, end }: Span): Interval {
  return { kind: 'interval', amount, unit, type: INTERVAL, nullability: amount.nullability, start, end };
}

export function call(
  { dialect }: Pick<Lowering, 'dialect'>,
  spelling: string,
  args: readonly Expr[],
  { start, end }: Span,
): Draft<Call> {
  const definition = functionNamed(spelling, dialect);
  const returns = definition?.returns;
  const built: Draft<Call> = {
    kind: 'call',
    name: definition?.name ?? spelling,
    spelling,
    definition,
    args,
    isDistinct: false,
    orderBy: NONE,
    filter: undefined,
    over: undefined,
    ignoresNulls: false,
    modifiers: NONE,
    type: typeof returns === 'function' ? returns(args) : returns,
    nullability: MAYBE_NULL,
    start,
    end,
  };
  built.type = typeOfCall(built, dialect);
  built.nullability = nullabilityOfCall(built);
  return built;
}

/** For a call in canonical form, since an engine may give each spelling of it another type. */
export function spelledAs(
  { dialect }: Pick<Lowering, 'dialect'>,
  canonical: Call,
  spelling: string,
  type = canonical.type,
): Draft<Call> {
  const spelled = { ...canonical, spelling, type };
  spelled.type = typeOfCall(spelled, dialect);
  return spelled;
}

function nullabilityOfCall({ definition, args, start, end }: Call): Nullability {
  switch (definition?.nulls) {
    case 'never':
      return NEVER_NULL;
    case 'strict':
      return nullWhereAnyIs(args);
    case 'lenient':
      return withoutProof(nullWhereAnyIs(args));
    case 'first-known':
      return args.some(isNeverNull) ? NEVER_NULL : MAYBE_NULL;
    case 'chosen':
      return args.length === 3 ? nullabilityOfBranches(args.slice(1)) : MAYBE_NULL;
    case 'when-equal':
      return { kind: 'sometimes', because: 'nullif', at: { start, end } };
    default:
      return MAYBE_NULL;
  }
}

/** A condition may guard a branch against its NULLs, so only a NULL that is written there is proof. */
export function nullabilityOfBranches(branches: readonly Expr[]): Nullability {
  const isWritten = (branch: Expr): boolean =>
    branch.kind === 'cast' ? isWritten(branch.operand) : branch.kind === 'literal';
  return nullWhereAnyIs(
    branches.map((branch) => (isWritten(branch) ? branch : { nullability: withoutProof(branch.nullability) })),
  );
}

export function negated(lowering: Lowering, expr: Expr, span: Span = expr): Expr {
  if (expr.kind === 'interval' && expr.unit) return interval(negated(lowering, expr.amount), expr.unit, span);
  if (expr.kind !== 'literal' || expr.form !== 'number') return call(lowering, '-', [expr], span);
  return literal('number', expr.value.startsWith('-') ? expr.value.slice(1) : `-${expr.value}`, span, lowering.dialect);
}
