// Rewrites a form so that the ways of writing one hash become one. No rewrite changes a value.
import { skipsNull } from '../../dialects/concatenation';
import type { Dialect } from '../../dialects/dialect';
import { makeForm, type Form } from '../columns/form';
import { coarseType, type CoarseType } from '../columns/types';
import { keepsText, typeOf } from './form-types';
import { isHashFunction } from './hash-functions';
import { either } from './value-form';

/** What is yet to be done to a value, in this order. It is pushed down to the columns, where repeats fall away. */
export interface Treatment {
  /** The value is printed, so a cast to text says nothing. */
  readonly asText?: boolean;
  readonly casing?: 'upper' | 'lower' | undefined;
  readonly trimmed?: boolean;
  readonly emptyAsNull?: boolean;
}

const NULL = makeForm('literal', 'null');
const text = (value: string): Form => makeForm('string', value);
const call = (name: string, ...args: Form[]): Form => makeForm('call', name, args);
const isEmpty = (form: Form | undefined): boolean => form?.kind === 'string' && form.name === '';
const isCall = (form: Form, name: string): boolean => form.kind === 'call' && form.name === name;

const isJoin = ({ kind, name }: Form): boolean => kind === 'operation' && name === '||';

const NEVER_PADDED = new Set<CoarseType | undefined>(['integer', 'decimal', 'date', 'timestamp']);
const SAME_WHEN_CAST = new Set<CoarseType | undefined>(['integer', 'date', 'boolean', 'uuid']);

export function neverNull(form: Form): boolean {
  const { kind, name, args } = form;
  if (isJoin(form)) return args.every(neverNull);
  if (kind !== 'call') return kind === 'string' || (kind === 'literal' && name !== 'null');
  if (name === 'coalesce') return args.some(neverNull);
  return (['upper', 'lower', 'trim'].includes(name) || isHashFunction(name)) && args.every(neverNull);
}

/** Text end to end, and NULL if any part is. */
function joined(parts: readonly Form[]): Form {
  const merged: Form[] = [];
  for (const part of parts.flatMap((each) => (isJoin(each) ? each.args : [each]))) {
    const last = merged.at(-1);
    if (part.key === NULL.key) return NULL;
    if (part.kind === 'string' && last?.kind === 'string') merged.splice(-1, 1, text(last.name + part.name));
    else if (!isEmpty(part)) merged.push(part);
  }
  return merged.length > 1 ? makeForm('operation', '||', merged) : (merged[0] ?? text(''));
}

function coalesced(choices: readonly Form[]): Form {
  const flat = choices
    .flatMap((each) => (isCall(each, 'coalesce') ? each.args : [each]))
    .filter(({ key }) => key !== NULL.key);
  const used = flat.slice(0, flat.findIndex(neverNull) + 1 || undefined);
  return used.length > 1 ? call('coalesce', ...used) : (used[0] ?? NULL);
}

function constant(value: string, { casing, trimmed }: Treatment): Form {
  const cased = casing === 'upper' ? value.toUpperCase() : casing === 'lower' ? value.toLowerCase() : value;
  return text(trimmed ? cased.replace(/^ +| +$/g, '') : cased);
}

/** `rtrim(…, '^^||')` takes away what a last input that is always NULL would add. */
function rightTrimmed(value: Form, characters: Form): Form {
  const parts = isJoin(value) ? value.args : [value];
  const last = parts.at(-1);
  if (last?.kind !== 'string' || characters.kind !== 'string') return call('rtrim', value, characters);
  let end = last.name.length;
  while (end > 0 && characters.name.includes(last.name.charAt(end - 1))) end--;
  return call('rtrim', joined([...parts.slice(0, -1), text(last.name.slice(0, end))]), characters);
}

/** The value that `trim(x)`, `btrim(x)`, `trim(both ' ' from x)` or `ltrim(rtrim(x))` trims. */
function trimmedBy({ name, args }: Form): Form | undefined {
  const [first] = args;
  if (name === 'ltrim' || name === 'rtrim') {
    const isPair =
      args.length === 1 && first && isCall(first, name === 'ltrim' ? 'rtrim' : 'ltrim') && first.args.length === 1;
    return isPair ? first.args[0] : undefined;
  }
  if (name !== 'trim' && name !== 'btrim') return undefined;
  const values = args.filter((arg) => arg.name !== ' ' && !(arg.kind === 'word' && arg.name === 'both'));
  return values.length === 1 ? values[0] : undefined;
}

/** The choices of `coalesce(x, y)`, `isnull(x, y)` or `case when x is null then y else x end`. */
function choicesOf({ kind, name, args }: Form): readonly Form[] | undefined {
  if (kind === 'call' && (name === 'coalesce' || (name === 'isnull' && args.length === 2))) return args;
  const [test, then, otherwise] = args;
  if ((name !== 'case' && name !== 'if') || args.length !== 3 || !test || !then || !otherwise) return undefined;
  const choices = test.name === 'is null' ? [otherwise, then] : test.name === 'is not null' ? [then, otherwise] : [];
  const kept = choices[0]?.kind === 'cast' ? [choices[0], ...choices[0].args] : choices.slice(0, 1);
  return kept.some(({ key }) => key === test.args[0]?.key) ? choices : undefined;
}

export class Canonical {
  private readonly done = new Map<string, Form>();

  constructor(
    private readonly dialect: Dialect,
    private readonly typeOfColumn: (column: Form) => CoarseType | undefined,
  ) {}

  typeOf(form: Form): CoarseType | undefined {
    return typeOf(form, this.typeOfColumn);
  }

  of(form: Form, treatment: Treatment = {}): Form {
    const { asText, casing, trimmed, emptyAsNull } = treatment;
    const key = `${[asText, casing, trimmed, emptyAsNull].join()} ${form.key}`;
    let result = this.done.get(key);
    if (!result) this.done.set(key, (result = this.rewrite(form, treatment)));
    return result;
  }

  private rewrite(form: Form, treatment: Treatment): Form {
    const { kind, name, args } = form;
    const [first, second] = args;
    if (kind === 'either') return either(args.map((each) => this.of(each, treatment)));
    if (kind === 'cast' && first) return this.cast(name, first, treatment);
    const choices = choicesOf(form);
    if (choices) return this.coalesce(choices, treatment);
    const whole = kind === 'call' || kind === 'operation' ? this.join(form, treatment.casing) : undefined;
    if (whole) return this.treated(whole, { ...treatment, casing: undefined });
    if (kind !== 'call' || !first) return this.treated(this.withParts(form), treatment);

    const untrimmed = trimmedBy(form);
    if (untrimmed) return this.of(untrimmed, { ...treatment, asText: true, trimmed: true });
    if ((name === 'upper' || name === 'lower') && !second)
      return this.of(first, { ...treatment, asText: true, casing: treatment.casing ?? name });
    if (name === 'nullif' && isEmpty(second) && (treatment.emptyAsNull || !treatment.trimmed))
      return this.of(first, { ...treatment, asText: true, emptyAsNull: true });
    if (name === 'rtrim' && second)
      return this.treated(rightTrimmed(this.of(first, { asText: true }), second), treatment);
    return this.treated(this.withParts(form), treatment);
  }

  private withParts(form: Form): Form {
    if (form.args.length === 0) return form;
    const asText = form.kind === 'call' && ['md5', 'sha1', 'sha2', 'sha256', 'replace'].includes(form.name);
    return makeForm(
      form.kind,
      form.name,
      form.args.map((arg) => this.of(arg, { asText })),
    );
  }

  /** A constant with letters or digits may be a row of data, which stands for any value. It is not worked out. */
  private treated(form: Form, treatment: Treatment): Form {
    if (form.key === NULL.key || NEVER_PADDED.has(this.typeOf(form))) return form;
    if (form.kind === 'string' && !/[\p{L}\p{N}]/u.test(form.name)) {
      const value = constant(form.name, treatment);
      return treatment.emptyAsNull && isEmpty(value) ? NULL : value;
    }
    const cased = treatment.casing ? call(treatment.casing, form) : form;
    const trimmed = treatment.trimmed ? call('trim', cased) : cased;
    return treatment.emptyAsNull ? call('nullif', trimmed, text('')) : trimmed;
  }

  private cast(type: string, operand: Form, treatment: Treatment): Form {
    const to = coarseType(type);
    const inner = this.of(operand, { asText: to === 'text' });
    const from = this.typeOf(inner);
    if (inner.key === NULL.key) return NULL;
    // Postgres prints a boolean as `true` when it is cast, and as `t` in `concat`.
    const isPrinted = (treatment.asText === true && from !== 'boolean') || from === 'text';
    if (isPrinted && keepsText(type, inner, from)) {
      // The cast is all that marks `'Ada'::text` as a row of data, which may be NULL in another row.
      if (operand.kind !== 'string' || !/[\p{L}\p{N}]/u.test(operand.name))
        return this.of(operand, { ...treatment, asText: true });
    }
    const name = to === 'integer' ? 'integer' : keepsText(type, inner, from) ? 'varchar' : type;
    const isIdle = (to === from && SAME_WHEN_CAST.has(to)) || (inner.kind === 'cast' && inner.name === name);
    return this.treated(isIdle ? inner : makeForm('cast', name, [inner]), treatment);
  }

  private coalesce(choices: readonly Form[], treatment: Treatment): Form {
    const [first, second, third] = choices;
    if (
      treatment.emptyAsNull &&
      first &&
      !third &&
      isEmpty(second && this.of(second, { trimmed: treatment.trimmed ?? false }))
    )
      return this.of(first, treatment);
    const each = { ...treatment, emptyAsNull: false };
    const parts = choices.map((choice, index) => (index > 0 ? this.fixed(choice, each) : this.of(choice, each)));
    return this.treated(coalesced(parts), { emptyAsNull: treatment.emptyAsNull ?? false });
  }

  /** A delimiter or a placeholder is no data. */
  private fixed(form: Form, treatment: Treatment): Form {
    return form.kind === 'string' ? constant(form.name, treatment) : this.of(form, treatment);
  }

  private join({ name, args }: Form, casing: Treatment['casing']): Form | undefined {
    const isPlus = name === '+' && args.some((arg) => this.typeOf(this.of(arg)) === 'text');
    if (name !== '||' && name !== 'concat' && name !== 'concat_ws' && !isPlus) return undefined;
    const skips = skipsNull(this.dialect, name);
    const parts = args.map((arg) => this.of(arg, { asText: true, casing }));
    if (name !== 'concat_ws') return joined(skips ? parts.map((part) => coalesced([part, text('')])) : parts);
    const [delimiter = NULL, ...all] = parts;
    const values = skips ? all.filter(({ key }) => key !== NULL.key) : all;
    if (skips && !values.every(neverNull)) return call(name, delimiter, ...values);
    return joined(values.flatMap((value, index) => (index > 0 ? [delimiter, value] : [value])));
  }
}
