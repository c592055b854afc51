import { describe, expect, test } from 'vitest';
import { pathTo } from '../../server/src/sql/walk';
import { outlineOf, parse } from './outline';

describe('half-typed SQL keeps its tables', () => {
  test.each([
    ['select o. from orders o', '(select o. (as:o orders))'],
    ['select  from orders o', '(select opaque (as:o orders))'],
    ['select a, from orders', '(select a orders)'],
    ['select count(o. from orders o', '(select (count() o. opaque) (as:o orders))'],
    ['select a from orders o join lines l on l. where b', '(select a (as:o orders) (inner as:l lines l.) b)'],
    ['select a as from orders', '(select (as: a) orders)'],
    ['select case when a then from orders', '(select (case a opaque) orders)'],
    ["select 'open\nfrom orders", "(select 'ope' orders)"],
    ['with c as (select a from orders select b from c', '((c= ((select a orders) opaque)) (select b c))'],
  ])('%s', (text, expected) => expect(outlineOf(text)).toBe(expected));

  test.each([
    'select a from t where ‸',
    'select a from t group by a, ‸',
    'insert into u select a from t order by ‸',
    'select a, ‸ from t',
  ])('the cursor is inside the query of %s', (marked) => {
    const path = pathTo(parse(marked.replace('‸', '')).statements, marked.indexOf('‸'));
    expect(path.map(({ kind }) => kind)).toContain('query');
  });
});

describe('what we cannot read is opaque, and costs nothing else', () => {
  const opaqueIn = (text) => parse(text).opaque.map(({ start, end }) => text.slice(start, end));

  test.each([
    ['select a §§ b as c, d from t', '§§ b', '(select (as:c (? a opaque)) d t)'],
    ['select f(a §§, b) from t', '§§', '(select (f() (? a opaque) b) t)'],
    ['select a from t §§ x where b', '§§ x', '(select a t b opaque)'],
    ['frobnicate the table; drop table t', 'frobnicate the table', 'opaque; (drop t)'],
  ])('%s', (text, piece, expected) => {
    expect(opaqueIn(text)).toEqual([piece]);
    expect(outlineOf(text)).toBe(expected);
  });
});

describe('a placeholder may stand anywhere', () => {
  test.each([
    ['§', 'placeholder'],
    ['select § a, b § from t', '(select placeholder a b placeholder t)'],
    ['select a from t § and b', '(select a t b placeholder)'],
    ['select a from t § join u on c', '(select a t (inner u c) placeholder)'],
    ['select a from §.s.t_§', '(select a §.s.t_§)'],
    ['select§from t', '(select placeholder t)'],
    ['with §, c as (select 1) select 2', '((c= (select 1)) (select 2) placeholder)'],
    ['§ union all select 1', '(set-operation placeholder (select 1))'],
    ['§ where a', '(select placeholder a)'],
    ['select case § else 1 end', '(select (case placeholder placeholder 1))'],
    ['delete from t §', '(delete t placeholder)'],
  ])('%s', (marked, expected) => {
    const placeholder = '«unknown: run_query»';
    const text = marked.replaceAll('§', placeholder);
    expect(parse(text).opaque).toEqual([]);
    expect(outlineOf(text).replaceAll(placeholder, '§')).toBe(expected);
  });
});
