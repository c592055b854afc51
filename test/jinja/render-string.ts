import { Unknown } from '../../server/src/base/unknown';
import { RETURN } from '../../server/src/jinja/values/call';
import { macroOf } from '../../server/src/jinja/evaluate/macro';
import { datetimeModule } from '../../server/src/jinja/modules/datetime';
import { ITERTOOLS_MODULE } from '../../server/src/jinja/modules/itertools';
import { PYTZ_MODULE } from '../../server/src/jinja/modules/pytz';
import { RE_MODULE } from '../../server/src/jinja/modules/re';
import { render } from '../../server/src/jinja/render';
import { parseTemplate } from '../../server/src/jinja/syntax/parse';
import { PySet } from '../../server/src/jinja/values/collections';
import { itemsOf } from '../../server/src/jinja/values/inspect';
import { defineFunction } from '../../server/src/jinja/values/native';

export const UNKNOWN = new Unknown('warehouse', 'u', 'Only the warehouse knows.');

const GLOBALS = {
  datetime: datetimeModule(() => new Date('2024-03-05T10:20:30Z')),
  itertools: ITERTOOLS_MODULE,
  pytz: PYTZ_MODULE,
  re: RE_MODULE,
  set: defineFunction('set', ['items'], ([items]) => new PySet(itemsOf(items))),
  return: RETURN,
  u: UNKNOWN,
};

/** Renders /model.sql, with the macros of /macros.sql as globals. */
export function renderString(text: string, { macros = '', globals = {} } = {}) {
  const library = parseTemplate({ path: '/macros.sql', text: macros });
  const values = new Map(Object.entries({ ...GLOBALS, ...globals }));
  for (const node of library.body) if (node.kind === 'macro') values.set(node.name.name, macroOf(library, node));
  return render(parseTemplate({ path: '/model.sql', text }), { global: (name) => values.get(name) });
}

/** The text, or null where the template fails. */
export function answerTo(template: string) {
  const { text, errors } = renderString(template);
  return errors.length > 0 ? null : text;
}
