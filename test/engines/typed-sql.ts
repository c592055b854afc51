// Random expressions and queries over a table with a column of each common type. An engine refuses some of them.
import fc from 'fast-check';

export const TABLE = `create table t (
  s smallint, i int, b int8, d decimal(12, 2), tiny numeric(4, 1), wide numeric(30, 6), n numeric, r real, f float8,
  v varchar(10), c char(3), x text, dt date, ts timestamp, tz timestamp with time zone, iv interval, ok bool, u uuid)`;

const list = (text: string) => text.trim().split(/\s*;\s*/);

const LEAVES = {
  N: list('s; i; b; d; tiny; wide; n; r; f; 0; 1; 100; -7; 40000; 3000000000; 0.5; 100.0; -12.25; 1e3'),
  S: list(`v; c; x; 'a'; ''`),
  T: list(`dt; ts; tz; current_date; current_timestamp; now(); localtimestamp; date '2024-01-01'`),
  B: list('ok; true'),
};

const choices = (kind: string) =>
  `coalesce(#, #); coalesce(#, #, #); nullif(#, #); greatest(#, #); least(#, #); case when B then # else # end;
  case when B then # end; case when B then # when B then null else # end; if(B, #, #); ifnull(#, #); max(#) over ();
  min(#) over (); lag(#) over (); lead(#, 1, #) over (); first_value(#) over (); any_value(#) over ();
  arg_max(#, i) over (); (select # from t limit 1)`.replaceAll('#', kind);

/** Each capital letter stands for an expression of that kind: number, string, time or boolean. */
const FORMS = {
  N: list(`${choices('N')}; (N + N); (N - N); (N * N); (N / N); (N % N); (N + N + N); (N * N / N); (- N); abs(N);
    round(N); round(N, 1); round(N, 4); floor(N); ceil(N); trunc(N); sign(N); sqrt(N); ln(N); exp(N); power(N, N);
    mod(N, N); sum(N) over (); avg(N) over (); median(N) over (); stddev(N) over (); var_pop(N) over ();
    count(*) over (); count(S) over (); count_if(B) over (); row_number() over (); ntile(4) over ();
    percent_rank() over (); length(S); char_length(S); strpos(S, S); extract(year from T); extract(epoch from T);
    date_part('second', T); year(T); date_diff('day', T, T); (dt - dt); random(); cast(N as int); cast(N as bigint);
    cast(N as numeric); cast(N as decimal(9)); cast(N as decimal(18, 3)); cast(N as float); N::double precision`),
  S: list(`${choices('S')}; (S || S); (S || N); concat(S, N); concat_ws('-', S, S); upper(S); lower(S); trim(S);
    substring(S, 1, 2); replace(S, S, S); md5(S); left(S, 2); lpad(S, 5, '0'); split_part(S, '-', 1); initcap(S);
    regexp_replace(S, 'a', 'b'); to_char(T, 'YYYY'); strftime(T, '%Y'); string_agg(S, ',') over (); cast(N as text);
    cast(T as varchar); cast(S as varchar(5)); S::char; u::character varying`),
  T: list(`${choices('T')}; (T + interval '1 day'); (T - interval '2' hour); (T + 1); (T - i); (T + iv);
    (T + i * interval '1 day'); coalesce(T, '2020-01-01'); date_trunc('month', T); date_trunc('hour', T); date(T);
    (T at time zone 'UTC'); to_timestamp(N); make_date(2024, 1, 1); last_day(T); cast(T as date);
    cast(T as timestamp); cast(T as timestamp(3)); T::timestamptz`),
  B: list(`${choices('B')}; (N > N); (S = S); (T <= T); (S is null); (B and B); (not B); (N in (1, 2)); (S like 'a%');
    (N between N and N); (N is distinct from N); bool_or(B) over (); exists (select 1 from t)`),
};

const OTHERS = list(`(T - T); age(T, T); array_agg(N) over (); array_agg(S) over (); array[N, N]; u; (iv * N);
  to_json(S); string_to_array(S, ','); cast(null as int[]); gen_random_uuid(); null`);

const QUERIES = list(`select # as y from t; select # as y from t; select # as y from t;
  select # as y from t union all select # from t; select # as y from t union select null union select # from t;
  select # as y from t except select # from t; select # as y from t intersect select # from t;
  with a as (select # as z from t) select coalesce(z, #) as y from a, t;
  select max(z) as y from (select # as z from t) a;
  select y from (select # as y from t) a full join (select # as y from t) z using (y);
  select y from (select # as y from t) a join (select # as y from t) z using (y);
  select y from t, lateral (values (#), (#)) a (y);
  with recursive a as (select # as y from t union all select # from a, t where false) select y from a`);

const KIND = /\b[NSTB]\b/;

function filled(form: string, depth: number): fc.Arbitrary<string> {
  const kinds = form.match(new RegExp(KIND, 'g')) ?? [];
  return fc
    .tuple(...kinds.map((kind) => expression(kind, depth)))
    .map((parts) => form.split(KIND).reduce((text, piece, index) => text + parts[index - 1] + piece));
}

function expression(kind: string, depth: number): fc.Arbitrary<string> {
  const leaf = fc.constantFrom(...LEAVES[kind]);
  if (depth === 0) return leaf;
  const call = fc.constantFrom(...FORMS[kind]).chain((form) => filled(form, depth - 1));
  return fc.oneof({ arbitrary: leaf, weight: 1 }, { arbitrary: call, weight: 2 });
}

const shapes = [
  ...QUERIES.flatMap((query) => [...'NNNSTB'].map((kind) => query.replaceAll('#', kind))),
  ...OTHERS.map((form) => `select ${form} as y from t`),
];

/** Its one column is named `y`. */
export const typedQuery = fc.constantFrom(...shapes).chain((shape) => filled(shape, 2));
