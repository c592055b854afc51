import { expect, test } from 'vitest';
import { recipeHoverAt } from '../../server/src/ide/hover/recipe';
import { CURSOR, cursorIn } from '../support/workspace';
import { automateDv, byHand } from './vaults';

/** As it is shown, without escapes and addresses. */
function hover(files, name, word, baseline?) {
  const marked = { ...files, [name]: files[name].replace(word, CURSOR + word) };
  const { workspace, path, offset } = baseline ? cursorIn(baseline, { edit: marked }) : cursorIn(marked);
  return recipeHoverAt(workspace, path, offset)?.contents.markdown.replace(/\\|\(file:[^)]*\)/g, '');
}

test("a hashdiff in a package's arguments, with its difference from the baseline", () => {
  const files = automateDv({ hashed: ['name', 'city'] });
  expect(hover(files, 'models/stg_customer.sql', 'customer_hashdiff', automateDv({ hashed: ['city'] }))).toBe(
    `**customer_hashdiff**, a hashdiff

MD5 of 2 inputs, joined with \`'||'\`:

1. \`city\` from \`extract.city\`, trimmed, upper-cased, NULL as \`'^^'\`
2. \`name\` from \`extract.name\`, trimmed, upper-cased, NULL as \`'^^'\`

Stored in [sat_customer].

**Changed since HEAD** by adding \`name\`.`,
  );
});

test('a hash key where a link reads it', () => {
  const text = hover(byHand({ key: ['id', 'shop'] }), 'models/link_visit.sql', 'customer_hk');
  expect(text).toContain('a hash key');
  expect(text).toContain('A NULL input is left out');
  expect(text?.match(/\[\w+\]/g)?.sort()).toEqual(['[hub_customer]', '[link_visit]', '[sat_customer]']);
});

test('nothing on a column that is no hash', () => {
  expect(hover(byHand(), 'models/stg_customer.sql', 'load_ts')).toBeUndefined();
});
