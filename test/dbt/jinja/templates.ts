// Generators of templates. Expressions are typed, so that most of them run to a value; `any` mixes the types.
import fc from 'fast-check';

const oneOf = (choices: string) => fc.constantFrom(...choices.trim().split(/\s*(?:¦|\n)\s*/));

/** In a form, `<kind>` stands for a smaller text of that kind. */
const GRAMMAR = {
  int: {
    leaves: `0 ¦ 1 ¦ 2 ¦ 3 ¦ 7 ¦ 10 ¦ 255 ¦ 1_000 ¦ 0x1f ¦ 9007199254740993 ¦ n ¦ (-4)`,
    forms: `(<int> + <int>) ¦ (<int> - <int> * <int>) ¦ (<int> // <int>) ¦ (<int> % <int>) ¦ (<int> ** 3) ¦ (-<int>)
      (<list>|length) ¦ (<str>|length) ¦ (<any>|int) ¦ (<int>|abs) ¦ (<ints>|sum) ¦ (<int>|round(-1)) ¦ (<str>|wordcount)
      <str>.find(<str>) ¦ <str>.rfind(<str>, <index>) ¦ <str>.count('a') ¦ <list>.count(<any>) ¦ (<str>|int(5, 16))`,
  },
  index: { leaves: `0 ¦ 1 ¦ 2 ¦ 3 ¦ 6 ¦ -1 ¦ -2 ¦ -9` },
  float: {
    leaves: `0.0 ¦ 0.5 ¦ 2.5 ¦ 0.125 ¦ 1e16 ¦ 1.5e-7 ¦ 1234567.891 ¦ 0.1 ¦ (-2.675) ¦ 99.995`,
    forms: `(<int> / <int>) ¦ (<float> + <number>) ¦ (<number> * <float>) ¦ (<float> % <number>) ¦ (<float> // <number>)
      (<any>|float) ¦ (<float>|round(<index>)) ¦ (<float>|round(1, 'floor')) ¦ (<float>|round(0, 'ceil')) ¦ (<float>|abs)`,
  },
  number: { leaves: `1 ¦ true`, forms: `<int> ¦ <float>` },
  str: {
    leaves: String.raw`'' ¦ 'a' ¦ 'ab' ¦ 'Hello big World' ¦ ' x, y ,z ' ¦ "it's" ¦ 'say "a"' ¦ 'l1\nl2\n\n l3' ¦ '12' ¦ '-3.5'
      'é😀ß' ¦ '\d\t' ¦ 'a_b_a' ¦ ',' ¦ s ¦ 'well-known mother-in-law'`,
    forms: `(<any> ~ <any>) ¦ (<str> + <str>) ¦ (<str> * <index>) ¦ <str>[<index>:] ¦ <str>[:<index>] ¦ <str>[::-1]
      (<any>|string) ¦ (<any>|upper) ¦ (<str>|lower) ¦ (<str>|title) ¦ (<str>|capitalize) ¦ (<any>|trim) ¦ (<str>|reverse)
      (<str>|replace(<str>, <any>)) ¦ (<str>|indent(2, <bool>, <bool>)) ¦ (<str>|center(9)) ¦ (<list>|join(<str>))
      (<str>|truncate(6, <bool>, leeway=0)) ¦ (<str>|wordwrap(7, <bool>)) ¦ (<str>|urlencode) ¦ (<any>|tojson ~ '')
      (<dict>|tojson(2) ~ '') ¦ (<str>|e ~ '') ¦ <str>.strip(<str>) ¦ <str>.lstrip() ¦ <str>.rstrip(<str>) ¦ <str>.title()
      <str>.swapcase() ¦ <str>.zfill(5) ¦ <str>.ljust(4, '.') ¦ <str>.replace(<str>, <str>, <index>) ¦ <str>.join(<strs>)
      <str>.removesuffix(<str>) ¦ <str>.expandtabs(4) ¦ ('%s|%r' % (<any>, <any>)) ¦ ('%<percent>' % <number>)
      ('%-6.2s|'|format(<any>)) ¦ '{:<spec>}'.format(<number>) ¦ '{1!r}{{{0:^7}}}{k}'.format(<str>, <any>, k=<any>)`,
  },
  percent: { leaves: `d ¦ 05d ¦ +.3d ¦ #x ¦ .2f ¦ 10.0f ¦ -9.1e ¦ g ¦ .3g ¦ s` },
  spec: { leaves: `d ¦ , ¦ 08, ¦ _b ¦ #06X ¦ .2f ¦ +,.1f ¦ *^12 ¦ =+9 ¦ .0% ¦ e ¦ .3 ¦ G ¦ .10g` },
  bool: {
    leaves: `true ¦ False`,
    forms: `(<any> == <any>) ¦ (<number> < <number> <= <number>) ¦ (<str> >= <str>) ¦ (<list> > <list>) ¦ (not <any>)
      (<any> in <list>) ¦ (<str> not in <str>) ¦ (<any> in <dict>) ¦ (<any> is <test>) ¦ (<any> is not <test>)
      (<int> is divisibleby 3) ¦ <str>.startswith((<str>, 'H')) ¦ <str>.endswith(<str>) ¦ <str>.<predicate>()`,
  },
  test: {
    leaves: `defined ¦ none ¦ string ¦ number ¦ integer ¦ float ¦ boolean ¦ mapping ¦ sequence ¦ iterable ¦ callable
      true ¦ odd ¦ lower ¦ upper`,
  },
  predicate: { leaves: `isdigit ¦ isalpha ¦ isalnum ¦ islower ¦ isupper ¦ istitle ¦ isspace ¦ isidentifier` },
  ints: {
    leaves: `[] ¦ [3, 1, 2] ¦ l`,
    forms: `[<int>, <int>] ¦ (range(<index>, <index>)|list) ¦ (<ints>|select('odd')|list) ¦ (<ints>|reject('gt', 2)|list)`,
  },
  strs: {
    leaves: `['b', 'A', 'a']`,
    forms: `[<str>, <str>] ¦ <str>.split() ¦ <str>.split(<str>) ¦ <str>.rsplit(none, 1) ¦ <str>.rsplit('a', <index>)
      <str>.splitlines() ¦ (<str>|list) ¦ (<list>|map('string')|list) ¦ (<strs>|sort(<bool>, <bool>)) ¦ (<strs>|unique|list)`,
  },
  list: {
    leaves: `[] ¦ [none, 1.0, 1, true] ¦ rows`,
    forms: `<ints> ¦ <strs> ¦ [<any>, <any>] ¦ (<list> + <list>) ¦ (<list> * 2) ¦ <list>[<index>:<index>] ¦ <list>[<index>::-2]
      (<list>|reverse|list) ¦ (<list>|batch(2, <any>)|list) ¦ (<list>|slice(3, <any>)|list) ¦ (<list>|select|list)
      (<list>|unique|list) ¦ (<dict>|dictsort) ¦ (<dict>.items()|list) ¦ (<dict>.values()|list) ¦ (rows|groupby('k'))
      (rows|selectattr('v', 'ge', <int>)|map(attribute='k')|list) ¦ (rows|sort(attribute='k,v', reverse=<bool>))`,
  },
  dict: {
    leaves: `{} ¦ d ¦ {1: 'a', 1.0: 'b', (1, 'x'): none}`,
    forms: `{<str>: <any>, <str>: <any>} ¦ {(<any>): <any>} ¦ dict(<dict>, a=<any>) ¦ dict(**<dict>)`,
  },
  any: {
    leaves: `none ¦ missing ¦ x ¦ y ¦ 1 ¦ 'a'`,
    forms: `<int> ¦ <float> ¦ <str> ¦ <bool> ¦ <list> ¦ <dict> ¦ (<any>,) ¦ (<any> or <any>) ¦ (<any> and <any>)
      (<any> if <any> else <any>) ¦ (<any> if <any>) ¦ (<any>|default(<any>, <bool>)) ¦ <list>[<index>] ¦ <str>[<index>]
      <dict>.a ¦ <dict>[<any>] ¦ <dict>.get(<any>, <any>) ¦ (<list>|first) ¦ (<list>|last) ¦ (<list>|max) ¦ (<strs>|min)
      (<any> + <any>) ¦ <str>.partition(<str>) ¦ (1 + <int> * 2 ~ '' == 3 or -n|abs ** 2 ** 2) ¦ (<dict>.keys() ~ '')`,
  },
  text: { leaves: `a ¦ b␣␣ ¦ ␣⏎␣ ¦ ⏎ ¦ c␍⏎d␍e ¦ {␣}␣% ¦ {{ x }} ¦ {{ y }} ¦ {{ ns.v }} ¦ {{ l }}` },
  body: {
    leaves: `. ¦ {{ x }}`,
    forms: `<text><body> ¦ <body><body><text> ¦ {{<dash> <any> <dash>}} ¦ <text>{#<dash> {{ note <dash>#}<text>
      <text>{%<dash> if <any> <dash>%}<body>{%<dash> elif <bool> %}<body>{% else <dash>%}<body>{% endif <dash>%}<text>
      {% for x in <list> %}<turn>{% endfor %}{{ x }} ¦ {% for y in <list> if y %}<turn>{% else %}<body>{% endfor %}
      {% for x, y in <dict>.items() %}<turn>{% endfor %} ¦ {% set x = <any> %}<body> ¦ {% set x, y = <any>, <any> %}<body>
      {% set y %}<body>{% endset %}{{ y }}{{ x }} ¦ {% set y | trim | upper %}<body>{% endset %}<body>
      {% set ns.v = <any> %}<body> ¦ {% filter upper %}<body>{% endfilter %} ¦ {% with x = <any>, y = x %}<body>{% endwith %}
      <text>{%<dash> raw <dash>%}␣{{ a }}␣{%<dash> endraw <dash>%}<text> ¦ {% do l.<change> %}{{ l }}
      {% do d.update({<str>: <int>}) %}{{ d.pop('a', 0) }}{{ d.setdefault('z', <int>) }}{{ d }}
      {% macro m(x, y=<int>) %}<body>{% endmacro %}{{ m(<any>) }}{{ m(y=<any>) }}{{ m(*<ints>) }}
      {% macro m(x) %}{{ varargs }}{{ kwargs }}{% endmacro %}{{ m(<any>, <any>, z=<any>) }}
      {% macro m() %}[{{ caller(<any>) }}]{% endmacro %}{% call(x) m() %}<body>{% endcall %}`,
  },
  turn: {
    leaves: `{{ x }}{{ y }},`,
    forms: `<body>{{ loop.<loopField> }} ¦ {% if <bool> %}{% break %}{% endif %}<turn> ¦ <turn>{% if loop.first %}{% continue %}{% endif %}!`,
  },
  loopField: { leaves: `index ¦ revindex0 ¦ last ¦ length ¦ previtem ¦ nextitem ¦ cycle('p', 'q') ¦ changed(x)` },
  change: { leaves: `sort(reverse=true) ¦ reverse() ¦ pop() ¦ remove(5) ¦ insert(-1, 9) ¦ pop(0)` },
  dash: { leaves: `- ¦ ␣` },
};

const PRELUDE =
  "{% set n, s, l, d = 5, 'Some text', [5, 4, 6], {'a': 1, 'b': [2]} %}{% set x, y, ns = 'X', 0, namespace(v=0) %}" +
  "{% set rows = [{'k': 'b', 'v': 1}, {'k': 'A', 'v': 3}, {'k': 'a', 'v': 2}] %}";

const arbitraries = new Map();

function textOf(kind, depth) {
  const key = `${kind} ${depth}`;
  if (arbitraries.has(key)) return arbitraries.get(key);
  const { leaves, forms } = GRAMMAR[kind];
  const expand = (form) =>
    fc
      .tuple(...form.split(/<(\w+)>/).map((part, index) => (index % 2 ? textOf(part, depth - 1) : fc.constant(part))))
      .map((parts) => parts.join(''));
  const arbitrary =
    forms && depth > 0 ? fc.oneof(oneOf(leaves), { arbitrary: oneOf(forms).chain(expand), weight: 5 }) : oneOf(leaves);
  arbitraries.set(key, arbitrary);
  return arbitrary;
}

const withPrelude = (text) => PRELUDE + text.replaceAll('␣', ' ').replaceAll('⏎', '\n').replaceAll('␍', '\r');

export const expressions = fc
  .tuple(fc.constantFrom('int', 'float', 'str', 'str', 'bool', 'list', 'any'), fc.integer({ min: 1, max: 3 }))
  .chain(([kind, depth]) => textOf(kind, depth))
  .map((expression) => withPrelude(`{{ ${expression} }}`));

export const statements = textOf('body', 3).map(withPrelude);
