import { expect, it } from 'vitest';
import { code, codeBlock, link, md } from '../../server/src/ide/markdown';

it.each([
  ['stg_orders, v1.2 (new)', 'stg_orders, v1.2 (new)'],
  ['_a_ **b** ~c~ `d`', '\\_a\\_ \\*\\*b\\*\\* \\~c\\~ \\`d\\`'],
  ['<img src=x> &amp;', '\\<img src=x\\> \\&amp;'],
  ['[a](command:quit)', '\\[a\\](command:quit)'],
  ['https://a.test www.a.test a@a.test', 'https\\://a.test www\\.a.test a\\@a.test'],
  ['1. one\n\n# two', '1\\. one \\# two'],
  ['- one', '\\- one'],
])('keeps %j as text', (text, markdown) => {
  expect(md`${text}`).toEqual({ markdown });
});

it('does not let text make an image of a link, or a name close its code', () => {
  expect(md`${'look!'}${link('a', '/a (1).sql')}`.markdown).toBe('look\\![a](file:///a%20%281%29.sql)');
  expect(code('a`b').markdown).toBe('`` a`b ``');
  expect(codeBlock('```\n<img>').markdown).toBe('````sql\n```\n<img>\n````');
});
