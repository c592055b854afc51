// Rewrites a term so that the ways of writing one hash become one. No rewrite changes a value.
import type { Dialect } from '../../dialects/dialect';
import { functionNamed, skipsNull } from '../../semantic/functions/catalogue';
import type { TypeFamily } from '../../semantic/types/type';
import { either, isSameTerm, makeTerm, type Term } from '../terms/term';
import { choicesOf, isCallTerm, plainCastIn, trimmedBy } from './spellings';
import { familyOfCast, isCastToText, type TermTypes } from './term-types';

/** What is yet to be done to a value, in this order. It is pushed down to the columns, where repeats fall away. */
export interface Treatment {
  /** The value is printed, so a cast to text says nothing. */
  readonly asText?: boolean;
  readonly casing?: 'upper' | 'lower' | undefined;
  readonly trimmed?: boolean | undefined;
  readonly emptyAsNull?: boolean | undefined;
}

const NULL = makeTerm('literal', 'null');
const text = (value: string): Term => makeTerm('string', value);
const call = (name: string, ...args: Term[]): Term => makeTerm('call', name, args);

const isNull = (term: Term): boolean => isSameTerm(term, NULL);
const isEmpty = (term: Term | undefined): boolean => term?.kind === 'string' && term.name === '';
const piecesOf = (term: Term): readonly Term[] =>
  term.kind === 'operation' && term.name === '||' ? term.args : [term];

/** A constant with letters or digits may be a row of data, which stands for any value. It is not worked out. */
const mayBeData = ({ kind, name }: Term): boolean => kind === 'string' && /[\p{L}\p{N}]/u.test(name);

const NEVER_PADDED = new Set<TypeFamily | undefined>(['integer', 'decimal', 'date', 'timestamp']);
const SAME_WHEN_CAST = new Set<TypeFamily | undefined>(['integer', 'date', 'boolean', 'uuid']);

/** No value of that type prints longer. Text is taken to fit a size that is its engine's limit or near it. */
const LONGEST_PRINTED: Partial<Record<TypeFamily, number>> = { integer: 20, date: 10, timestamp: 35, uuid: 36 };
const ROOMY = 4000;
const MD5_LENGTH = 32;

function keepsAllText(cast: Term, operand: Term, from: TypeFamily | undefined): boolean {
  const size = Number(/\((\d+)\)/.exec(cast.name)?.[1] ?? Infinity);
  const needed = isCallTerm(operand, 'md5') ? MD5_LENGTH : ((from && LONGEST_PRINTED[from]) ?? ROOMY);
  return isCastToText(cast) && size >= needed;
}

/** Text end to end, and NULL if any part is. */
function concatenated(parts: readonly Term[]): Term {
  const merged: Term[] = [];
  for (const part of parts.flatMap(piecesOf)) {
    const last = merged.at(-1);
    if (isNull(part)) return NULL;
    if (part.kind === 'string' && last?.kind === 'string') merged.splice(-1, 1, text(last.name + part.name));
    else if (!isEmpty(part)) merged.push(part);
  }
  return merged.length > 1 ? makeTerm('operation', '||', merged) : (merged[0] ?? text(''));
}

function treatedConstant(value: string, { casing, trimmed }: Treatment): Term {
  const cased = casing === 'upper' ? value.toUpperCase() : casing === 'lower' ? value.toLowerCase() : value;
  return text(trimmed ? cased.replace(/^ +| +$/g, '') : cased);
}

/** `rtrim(…, '^^||')` takes away what a last input that is always NULL would add. */
function rightTrimmed(value: Term, characters: Term): Term {
  const parts = piecesOf(value);
  const last = parts.at(-1);
  if (last?.kind !== 'string' || characters.kind !== 'string') return call('rtrim', value, characters);
  let end = last.name.length;
  while (end > 0 && characters.name.includes(last.name.charAt(end - 1))) end--;
  return call('rtrim', concatenated([...parts.slice(0, -1), text(last.name.slice(0, end))]), characters);
}

export class NormalForm {
  private readonly done = new Map<string, Term>();

  constructor(
    private readonly dialect: Dialect,
    private readonly types: TermTypes,
  ) {}

  of(term: Term, treatment: Treatment = {}): Term {
    const { asText, casing, trimmed, emptyAsNull } = treatment;
    const key = `${[asText, casing, trimmed, emptyAsNull].join()} ${term.fingerprint}`;
    const result = this.done.get(key) ?? this.rewrite(term, treatment);
    this.done.set(key, result);
    return result;
  }

  private rewrite(term: Term, treatment: Treatment): Term {
    if (term.kind === 'either') return either(term.args.map((each) => this.of(each, treatment)));
    const cast = plainCastIn(term);
    if (cast?.args[0]) return this.cast(cast, cast.args[0], treatment);
    const choices = choicesOf(term);
    if (choices) return this.coalesce(choices, treatment);
    const whole = this.concatenation(term, treatment.casing);
    if (whole) return this.treated(whole, { ...treatment, casing: undefined });
    return this.textFunction(term, treatment) ?? this.treated(this.withNormalParts(term), treatment);
  }

  /** Trimming, casing and making NULL of empty text become part of the treatment. */
  private textFunction(term: Term, treatment: Treatment): Term | undefined {
    const { kind, name } = term;
    const [first, second] = term.args;
    if (kind !== 'call' || !first) return undefined;
    const untrimmed = trimmedBy(term);
    if (untrimmed) return this.of(untrimmed, { ...treatment, asText: true, trimmed: true });
    if ((name === 'upper' || name === 'lower') && !second)
      return this.of(first, { ...treatment, asText: true, casing: treatment.casing ?? name });
    if (name === 'nullif' && isEmpty(second) && (treatment.emptyAsNull || !treatment.trimmed))
      return this.of(first, { ...treatment, asText: true, emptyAsNull: true });
    if (name === 'rtrim' && second)
      return this.treated(rightTrimmed(this.of(first, { asText: true }), second), treatment);
    return undefined;
  }

  private withNormalParts(term: Term): Term {
    const { kind, name, args } = term;
    if (args.length === 0) return term;
    const isDigest = functionNamed(name, this.dialect)?.hash?.algorithm !== undefined;
    const asText = kind === 'call' && (isDigest || name === 'replace');
    return makeTerm(
      kind,
      name,
      args.map((arg) => this.of(arg, { asText })),
    );
  }

  private treated(term: Term, treatment: Treatment): Term {
    if (isNull(term) || NEVER_PADDED.has(this.types.familyOf(term))) return term;
    if (term.kind === 'string' && !mayBeData(term)) {
      const value = treatedConstant(term.name, treatment);
      return treatment.emptyAsNull && isEmpty(value) ? NULL : value;
    }
    const cased = treatment.casing ? call(treatment.casing, term) : term;
    const trimmed = treatment.trimmed ? call('trim', cased) : cased;
    return treatment.emptyAsNull ? call('nullif', trimmed, text('')) : trimmed;
  }

  private cast(cast: Term, operand: Term, treatment: Treatment): Term {
    const to = familyOfCast(cast);
    const inner = this.of(operand, { asText: to === 'text' });
    if (isNull(inner)) return NULL;
    const from = this.types.familyOf(inner);
    const keepsText = keepsAllText(cast, inner, from);
    // Postgres prints a boolean as `true` when it is cast, and as `t` in `concat`.
    const isPrinted = (treatment.asText === true && from !== 'boolean') || from === 'text';
    if (isPrinted && keepsText && !mayBeData(operand)) return this.of(operand, { ...treatment, asText: true });

    const name = to === 'integer' ? 'integer' : keepsText ? 'varchar' : cast.name;
    const isIdle = (to === from && SAME_WHEN_CAST.has(to)) || (inner.kind === 'cast' && inner.name === name);
    return this.treated(isIdle ? inner : makeTerm('cast', name, [inner]), treatment);
  }

  private coalesce(choices: readonly Term[], treatment: Treatment): Term {
    const { emptyAsNull, trimmed } = treatment;
    const [first, filler] = choices;
    const fillsWithEmpty = choices.length === 2 && isEmpty(filler && this.of(filler, { trimmed }));
    if (emptyAsNull && first && fillsWithEmpty) return this.of(first, treatment);
    const each = { ...treatment, emptyAsNull: false };
    // A placeholder is no data, whatever its letters.
    const parts = choices.map((choice, index) =>
      index > 0 && choice.kind === 'string' ? treatedConstant(choice.name, each) : this.of(choice, each),
    );
    return this.treated(this.firstKnown(parts), { emptyAsNull });
  }

  private firstKnown(choices: readonly Term[]): Term {
    const used: Term[] = [];
    for (const choice of choices.flatMap((each) => (isCallTerm(each, 'coalesce') ? each.args : [each]))) {
      if (!isNull(choice)) used.push(choice);
      if (this.types.isNeverNull(choice)) break;
    }
    return used.length > 1 ? call('coalesce', ...used) : (used[0] ?? NULL);
  }

  private concatenation({ kind, name, args }: Term, casing: Treatment['casing']): Term | undefined {
    if (kind !== 'call' && kind !== 'operation') return undefined;
    const joiner = functionNamed(name, this.dialect)?.concatenation;
    const addsText = name === '+' && args.some((arg) => this.types.familyOf(this.of(arg)) === 'text');
    if (joiner ? joiner.of === 'array' : !addsText) return undefined;

    const skips = joiner !== undefined && skipsNull(joiner, this.dialect);
    const parts = args.map((arg) => this.of(arg, { asText: true, casing }));
    if (joiner?.of !== 'delimited')
      return concatenated(skips ? parts.map((part) => this.firstKnown([part, text('')])) : parts);
    const [delimiter = NULL, ...all] = parts;
    const values = skips ? all.filter((value) => !isNull(value)) : all;
    if (skips && !values.every((value) => this.types.isNeverNull(value))) return call(name, delimiter, ...values);
    return concatenated(values.flatMap((value, index) => (index > 0 ? [delimiter, value] : [value])));
  }
}
