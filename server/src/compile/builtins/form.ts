import type { AdapterName } from '../../dialects/adapters/adapter';

/**
 * What a built-in macro prints, as Jinja in which `$name` is short for `{{ name }}`. Its white space is dbt's, because
 * compiled SQL must equal dbt's byte for byte.
 */
export type Form = string;

/** Null where the adapter has a form of its own that we lack. An adapter with no entry takes its parent's form. */
export type Forms = Partial<Record<AdapterName | 'default', Form | null>>;

/** A macro that dispatches on the adapter, so that a project may override it. */
export interface Builtin {
  /** Such as `listagg(measure, limit_num=none)`. Projects pass these names as keywords. */
  readonly signature: string;
  readonly forms: Forms;
  /** What it does with the text of the form, which is `$result`. By default it returns it. */
  readonly wrapper?: Form;
}

export const builtin = (signature: string, forms: Forms, wrapper?: Form): Builtin =>
  wrapper === undefined ? { signature, forms } : { signature, forms, wrapper };

/** One form for several adapters. */
export const shared = (adapters: readonly AdapterName[], form: Form | null): Forms =>
  Object.fromEntries(adapters.map((adapter) => [adapter, form]));

export const when = (condition: string, then: Form, otherwise: Form = ''): Form =>
  `{% if ${condition} %}${then}{% else %}${otherwise}{% endif %}`;

export const byValue = (subject: string, cases: Record<string, Form>, otherwise: Form): Form =>
  Object.entries(cases).reduceRight((rest, [value, form]) => when(`${subject} == '${value}'`, form, rest), otherwise);

export const returning = (expression: string): Form => `{{ return(${expression}) }}`;

/** A call with each argument on a line of its own. */
export const tall = (name: string, args: readonly Form[], closingIndent = 8): Form =>
  `${name}(\n        ${args.join(',\n        ')}\n${' '.repeat(closingIndent)})`;

/** On a line of its own. */
export const line = (form: Form, indent = 4): Form => `\n${' '.repeat(indent)}${form}\n`;

/** Between empty lines. */
export const paragraph = (form: Form): Form => `\n${line(form)}\n`;
