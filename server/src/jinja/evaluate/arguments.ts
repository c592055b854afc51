import type { Location } from '../../base/source-file';
import type { MacroCall } from '../../base/source-map';
import { fail } from '../errors';
import type { Expression, Template } from '../syntax/tree';
import { Dict } from '../values/collections';
import { expectString } from '../values/convert';
import { itemsOf, requireKnown, typeName } from '../values/inspect';
import { NO_KEYWORDS } from '../values/native';
import type { Call, Value } from '../values/value';
import { evaluate } from './expressions';
import { locateIn, type Frame } from './frame';
import type { Render } from '../values/render-state';

type Calling = Extract<Expression, { kind: 'call' | 'filter' | 'test' }>;

class WrittenCall implements Call {
  readonly location: Location;
  readonly parent: MacroCall | undefined;
  readonly render: Render;
  private readonly template: Template;

  constructor(
    private readonly node: Calling,
    frame: Frame,
    readonly args: readonly Value[],
    readonly keywords: ReadonlyMap<string, Value>,
  ) {
    this.location = frame.locate(node);
    this.parent = frame.render.call;
    this.render = frame.render;
    this.template = frame.template;
  }

  // A property, so that it survives when a callee spreads the call into one with other arguments.
  readonly locationOf = (argument: number | string): Location => {
    const items = this.node.args?.items ?? [];
    const item =
      typeof argument === 'number'
        ? items.filter(({ keyword, spread }) => !keyword && !spread)[argument]
        : items.find(({ keyword }) => keyword?.name === argument);
    return locateIn(this.template, (item ?? items.find(({ spread }) => spread))?.value ?? this.node);
  };
}

function addKeyword(keywords: Map<string, Value>, name: string, value: Value): void {
  if (keywords.has(name)) fail(`got multiple values for keyword argument '${name}'`);
  keywords.set(name, value);
}

function spreadKeywords(keywords: Map<string, Value>, mapping: Value): void {
  requireKnown(mapping);
  if (!(mapping instanceof Dict)) fail(`argument after ** must be a mapping, not ${typeName(mapping)}`);
  for (const [key, value] of mapping.entries()) addKeyword(keywords, expectString(key, 'a keyword'), value);
}

export function evaluateArguments(node: Calling, frame: Frame): Call {
  let args: Value[] = [];
  let keywords: Map<string, Value> | undefined;
  for (const { keyword, spread, value: expression } of node.args?.items ?? []) {
    const value = evaluate(expression, frame);
    if (keyword) addKeyword((keywords ??= new Map<string, Value>()), keyword.name, value);
    else if (spread === '**') spreadKeywords((keywords ??= new Map<string, Value>()), value);
    else if (spread === '*') args = [...args, ...itemsOf(value)];
    else args.push(value);
  }
  return new WrittenCall(node, frame, args, keywords ?? NO_KEYWORDS);
}
