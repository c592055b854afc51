// The terms of hashes and of their inputs: traced to the sources, and in normal form.
import { DeepMemo } from '../../base/deep-memo';
import { seedColumnsOf } from '../../project/seeds';
import type { Column, Stored } from '../../semantic/column';
import { columnNamed } from '../../semantic/declared-columns';
import type { Value } from '../../semantic/follow';
import { dialectOfProject, type Sql } from '../../semantic/sql';
import { typeNamed } from '../../semantic/types/inference';
import type { SqlType } from '../../semantic/types/type';
import { canonicalType } from '../../semantic/types/written-type';
import { storedTerm } from '../terms/expr-terms';
import { either, makeTerm, type Term } from '../terms/term';
import { ValueTerms } from '../terms/value-terms';
import { NormalForm, type Treatment } from './normal-form';
import { TermTypes } from './term-types';
import { writersOf } from './traced';

/** A seed's `column_types` and a script's DDL decide how a value is stored, and so how it prints. */
function storedAs({ table, name, type }: Stored, writers: readonly Column[]): SqlType | undefined {
  if (table.node?.kind === 'seed') {
    const declared = columnNamed(seedColumnsOf(table.node) ?? [], name)?.dataType;
    return declared === undefined ? undefined : typeNamed(declared, dialectOfProject(table.node.project));
  }
  const isFromQuery = writers.some((writer) => writer.type === type);
  return table.script && type?.name !== undefined && !isFromQuery ? type : undefined;
}

/** Remembers what it has traced, so keep one only for as long as no file changes. */
export class HashTerms {
  readonly types: TermTypes;
  private readonly memo = new DeepMemo();
  private readonly storedTerms = new Map<Stored, Term>();
  private readonly values: ValueTerms;
  private readonly normalForm: NormalForm;

  /** `present` is in the working copy. Its declared types serve the baseline too, since declaring one changes no value. */
  constructor(present: Sql) {
    this.types = new TermTypes(present);
    this.values = new ValueTerms({ dialect: present.dialect, memo: this.memo, stored: (each) => this.stored(each) });
    this.normalForm = new NormalForm(present.dialect, this.types);
  }

  of(value: Value, treatment?: Treatment): Term {
    return this.normalForm.of(this.values.of(value), treatment);
  }

  /** For a value that is printed, as the input of a hash is. */
  asText(value: Value): Term {
    return this.of(value, { asText: true });
  }

  private stored(column: Stored): Term {
    return this.memo.get(this.storedTerms, column, storedTerm(column), () => {
      const writers = writersOf(column).map(({ value }) => value);
      const written = writers.length > 0 ? either(this.values.all(writers)) : storedTerm(column);
      const type = storedAs(column, writers);
      return type ? makeTerm('cast', canonicalType(type), [written]) : written;
    });
  }
}
