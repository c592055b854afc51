// Follows a string through variables, collections and the user's macros. It reads syntax, so every branch counts.
import type { CallExpression, Expression, MacroStatement, SyntaxNode } from '../../jinja/syntax/tree';
import { walk } from '../../jinja/syntax/walk';
import type { Package } from '../../project/handles';
import { isInstalledFile } from '../../project/ownership';
import { fileAt } from '../../project/workspace';
import { calleeOf, functionNameOf, macroCalledBy, stringArgumentsOf } from '../mentions/calls';
import { definitionAround, sitesIn, sitesWhere, type Site } from './syntax-index';

const ANY_ITEM = Symbol('any item');
export const DICT_KEY = Symbol('a key of a dict');

/** The way into a collection to the string, outermost first. Empty for the string itself. */
export type Access = readonly (string | number | typeof ANY_ITEM | typeof DICT_KEY)[];

/** Ends the search where a template nests a collection in itself. */
const DEEPEST_ACCESS = 6;

const HARMLESS_CALLS = new Set(['log', 'print']);
const KEEPING_FILTERS = new Set(['default', 'd', 'list']);
const COUNTING_FILTERS = new Set(['length', 'count']);

/** What becomes of one string. */
export class NameFlow {
  /** Each `ref` that takes it as the model's name. */
  readonly refs: { readonly from: Package; readonly package: string | undefined }[] = [];
  /** It is printed, compared or made part of another value. */
  hasOtherUse = false;
  /** It goes into a macro that is not the user's, which only a run can see through. */
  entersPackage = false;
  private readonly followed = new Map<SyntaxNode, Set<string>>();

  /** `site` is an expression whose value holds the string. */
  follow(site: Site, access: Access = []): this {
    const seen = this.followed.get(site.syntax) ?? new Set();
    const key = access.map(String).join('\0');
    const parent = site.tree.parents.get(site.syntax);
    if (!parent || seen.has(key)) return this;
    this.followed.set(site.syntax, seen.add(key));
    const isUnderstood =
      access.length <= DEEPEST_ACCESS && this.enter({ ...site, syntax: parent }, site.syntax, access);
    if (!isUnderstood) this.hasOtherUse = true;
    return this;
  }

  /** False where the parent makes some other use of the child's value. */
  private enter(site: Site, child: SyntaxNode, access: Access): boolean {
    const parent = site.syntax;
    switch (parent.kind) {
      case 'list':
      case 'tuple':
        this.follow(site, [parent.items.findIndex((item) => item === child), ...access]);
        return true;
      case 'dict': {
        const key = parent.entries.find(({ value }) => value === child)?.key;
        this.follow(site, [key ? stepOf(key) : DICT_KEY, ...access]);
        return true;
      }
      case 'conditional':
        if (child !== parent.test) this.follow(site, access);
        return true;
      case 'logical':
        this.follow(site, access);
        return true;
      case 'arithmetic':
        if (access.length > 0) this.follow(site, [ANY_ITEM, ...access.slice(1)]);
        return access.length > 0;
      case 'attribute':
        return access.length > 0 && this.readMember(site, parent.name.name, access);
      case 'item':
        if (child !== parent.object || access.length === 0) return false;
        this.pick(site, stepOf(parent.key), access);
        return true;
      case 'filter':
        if (KEEPING_FILTERS.has(parent.name.name)) this.follow(site, access);
        return KEEPING_FILTERS.has(parent.name.name) || (COUNTING_FILTERS.has(parent.name.name) && access.length > 0);
      case 'test':
        return parent.args === undefined;
      case 'call':
        return this.pass({ ...site, syntax: parent }, child, access);
      case 'set':
        if (child === parent.value) this.bind(site, parent.target, access);
        return true;
      case 'with':
        for (const { target, value } of parent.bindings) if (value === child) this.bind(site, target, access, [parent]);
        return true;
      case 'for':
        // A loop over a dict gives its keys alone.
        if (child === parent.items && typeof access[0] !== 'string')
          this.bind(site, parent.target, access.slice(1), [parent]);
        return child !== parent.items || access.length > 0;
      case 'macro':
        for (const { name, fallback } of parent.parameters)
          if (fallback === child) this.bind(site, name, access, parent.body);
        return true;
      case 'if':
      case 'unary':
      case 'do':
        return true;
      default:
        return false;
    }
  }

  private pick(site: Site, step: Access[number], [first, ...rest]: Access): void {
    if (first !== DICT_KEY && (first === step || first === ANY_ITEM || step === ANY_ITEM)) this.follow(site, rest);
  }

  private readMember(site: Site, name: string, access: Access): boolean {
    const call = site.tree.parents.get(site.syntax);
    if (call?.kind !== 'call' || call.callee !== site.syntax) {
      this.pick(site, name, access);
      return true;
    }
    const result = { ...site, syntax: call };
    const [first, ...rest] = access;
    const isKey = first === DICT_KEY;
    switch (name) {
      case 'items':
        this.follow(result, [ANY_ITEM, isKey ? 0 : 1, ...rest]);
        return true;
      case 'keys':
      case 'values':
        if (isKey === (name === 'keys')) this.follow(result, [ANY_ITEM, ...rest]);
        return true;
      case 'get':
        this.pick(result, stringArgumentsOf(call)[0]?.value ?? ANY_ITEM, access);
        return true;
      default:
        return name === 'append';
    }
  }

  /** Follows each use of the variable within `scope`, which is by default the macro or template around the site. */
  private bind(site: Site, target: Expression, access: Access, scope?: readonly SyntaxNode[]): void {
    if (target.kind === 'tuple') {
      const [first, ...rest] = access;
      for (const [index, item] of target.items.entries())
        if (first === index || first === ANY_ITEM) this.bind(site, item, rest, scope);
    } else if (target.kind === 'attribute') {
      this.bind(site, target.object, [target.name.name, ...access], scope);
    } else if (target.kind === 'name') {
      const definition = definitionAround(site);
      walk(scope ?? (definition ? [definition] : site.tree.body), (syntax) => {
        if (syntax.kind === 'name' && syntax.name === target.name) this.follow({ ...site, syntax }, access);
      });
    }
  }

  private pass(site: Site<CallExpression>, value: SyntaxNode, access: Access): boolean {
    const call = site.syntax;
    const positional = call.args.items.filter(({ keyword }) => !keyword);
    const index = positional.findIndex((item) => item.value === value);
    const argument = call.args.items.find((item) => item.value === value);
    const name = functionNameOf(call);
    if (!argument || argument.spread) return false;
    const keyword = argument.keyword?.name;

    if (name === 'ref') {
      const isModelName = access.length === 0 && index === positional.length - 1;
      if (isModelName) this.refs.push({ from: site.package, package: stringArgumentsOf(call).at(-2)?.value });
      return isModelName;
    }
    if (name === 'var' && index !== 0) this.follow(site, access);
    else if (name === 'return') this.returnFrom(site, access);
    else if ((name === 'namespace' || name === 'dict') && keyword) this.follow(site, [keyword, ...access]);
    else if (call.callee.kind === 'attribute' && call.callee.name.name === 'append')
      this.bind(site, call.callee.object, [ANY_ITEM, ...access]);
    else if (!HARMLESS_CALLS.has(name ?? '')) return this.passToMacro(site, keyword ?? index, access);
    return true;
  }

  private passToMacro(site: Site<CallExpression>, argument: string | number, access: Access): boolean {
    const macro = ownMacroCalledAt(site);
    if (!macro) {
      const isMacro = macroCalledBy(site.syntax, site.package) ?? calleeOf(site.syntax.callee)?.namespace;
      this.entersPackage ||= isMacro !== undefined;
      return isMacro !== undefined;
    }
    const { parameters, body } = macro.syntax;
    const parameter = parameters.find(({ name }, index) => argument === name.name || argument === index);
    if (parameter) this.bind(macro, parameter.name, access, body);
    return parameter !== undefined;
  }

  private returnFrom(site: Site, access: Access): void {
    const macro = definitionAround(site);
    if (macro?.kind !== 'macro') return;
    const { name } = macro.name;
    for (const caller of sitesWhere(site.package.workspace, (text) => text.includes(name))) {
      if (caller.syntax.kind === 'call' && calleeOf(caller.syntax.callee)?.name.name === name)
        this.follow(caller, access);
    }
  }
}

function stepOf(key: Expression): Access[number] {
  if (key.kind === 'string') return key.value;
  return key.kind === 'constant' && typeof key.value === 'number' ? key.value : ANY_ITEM;
}

/** The definition in the calling file itself, or else in a file of the user's. */
function ownMacroCalledAt(call: Site<CallExpression>): Site<MacroStatement> | undefined {
  const name = calleeOf(call.syntax.callee)?.name.name;
  const macro = macroCalledBy(call.syntax, call.package);
  const { workspace } = call.package;
  if (macro && isInstalledFile(workspace, macro.path)) return undefined;
  const sites = macro ? sitesIn(macro.package, fileAt(workspace, macro.path)) : sitesIn(call.package, call.tree.file);
  return sites.find(
    (site): site is Site<MacroStatement> => site.syntax.kind === 'macro' && site.syntax.name.name === name,
  );
}
