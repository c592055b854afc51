// The form of a value in terms of its sources. Unlike `formOf`, it sees through the packages' macros and across scripts.
import { distinctBy } from '../../base/distinct';
import { seedColumnsOf } from '../../project/seeds';
import type { Stored } from '../columns/column';
import { formOf, makeForm, type Form } from '../columns/form';
import { columnNamed } from '../columns/shape';
import { canonicalType } from '../columns/types';
import { DeepMemo } from '../../base/deep-memo';
import { tableId, type Table } from '../../semantic/table';
import { behind, storedIn, type Value } from './values';

export function either(forms: readonly Form[]): Form {
  const flat = forms.flatMap((form) => (form.kind === 'either' ? form.args : [form]));
  const distinct = distinctBy(flat, ({ key }) => key);
  return distinct.length === 1 && distinct[0] ? distinct[0] : makeForm('either', 'union', distinct);
}

/** A seed's `column_types` and a script's DDL decide how a value is stored, and so how it prints. */
function leafOf({ table, key, name, dataType }: Stored): Form {
  const leaf = makeForm('column', key, [], table);
  const type = table.node?.kind === 'seed' ? columnNamed(seedColumnsOf(table.node) ?? [], name)?.dataType : dataType;
  return type === undefined ? leaf : makeForm('cast', canonicalType(type), [leaf]);
}

const idOf = (table: Table, key: string): string => `${tableId(table)} ${key}`;

/** Remembers what it has traced, so keep one only for as long as no file changes. */
export class Tracer {
  private readonly memo = new DeepMemo();
  private readonly forms = new Map<Value['of'], Form>();

  formOf(value: Value): Form {
    const reads = new Map(storedIn(value).map((each) => [idOf(each.of.table, each.of.key), this.stored(each)]));
    const done = new Map<string, Form>();
    const substitute = (form: Form): Form => {
      if (form.table) return reads.get(idOf(form.table, form.name)) ?? form;
      let result = done.get(form.key);
      if (!result) {
        const args = form.args.map(substitute);
        // An ambiguous name is one of its candidates.
        const isChoice = form.kind === 'either' || (form.kind === 'unknown' && args.length > 0);
        done.set(form.key, (result = isChoice ? either(args) : makeForm(form.kind, form.name, args)));
      }
      return result;
    };
    return substitute(formOf(value.reading.names, value.of));
  }

  private stored(value: Value<Stored>): Form {
    const leaf = leafOf(value.of);
    return this.memo.get(this.forms, value.of, leaf, () => {
      const writers = behind(value).map((writer) => this.formOf(writer));
      if (writers.length === 0) return leaf;
      return leaf.kind === 'cast' ? makeForm('cast', leaf.name, [either(writers)]) : either(writers);
    });
  }
}
