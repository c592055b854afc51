// The hover on a hash key or a hashdiff.
import type { Column } from '../../analysis/columns/column';
import { formText } from '../../analysis/columns/form-text';
import { editsOf } from '../../analysis/edits/edit';
import type { HashChange } from '../../analysis/vault/change';
import { changesOfNode, changesOfScript, scriptsReachedBy } from '../../analysis/vault/changes';
import { Comparison } from '../../analysis/vault/comparison';
import { preparationOf } from '../../analysis/vault/difference';
import { phrasesOf } from '../../analysis/vault/difference-text';
import { hashAt } from '../../analysis/vault/hash-at';
import { isNode, type Owner } from '../../analysis/vault/reading';
import { recipesOf, type Input, type Recipe } from '../../analysis/vault/recipe';
import { vaultTableOf, vaultTablesOfScript, type VaultTable } from '../../analysis/vault/table';
import type { Value } from '../../analysis/vault/values';
import { counted, wordList } from '../../base/word-list';
import { childrenOf, postOrder } from '../../compile/graph';
import { code, firstFew, joined, link, md, numbered, paragraphs, withCode, type Markdown } from '../markdown';
import type { CursorFeature, Hover } from '../results';

const NULLS = {
  skipped: 'A NULL input is left out, with its delimiter.',
  empty: 'A NULL input counts as empty text.',
  spread: 'A NULL input makes the whole hash NULL.',
};

function inputLine(comparison: Comparison, recipe: Recipe, input: Input): Markdown {
  const { core, casing, trimmed, placeholder } = preparationOf(comparison, recipe, input);
  const steps = [
    trimmed && 'trimmed',
    casing && `${casing}-cased`,
    placeholder !== undefined && md`NULL as ${code(`'${placeholder}'`)}`,
  ];
  return joined([md`${code(input.name)} from ${code(formText(core))}`, ...steps], ', ');
}

function recipeText(comparison: Comparison, recipe: Recipe): Markdown {
  const { algorithm = '', delimiter, inputs, nulls } = recipe;
  const join =
    delimiter === ''
      ? md`
, joined with nothing between them
        `
      : md`, joined with ${code(`'${delimiter ?? ''}'`)}`;
  const isFilled = inputs.every((input) => preparationOf(comparison, recipe, input).placeholder !== undefined);
  return paragraphs(
    md`${algorithm} of ${counted(inputs.length, 'input')}${delimiter !== undefined && inputs.length > 1 ? join : ''}:`,
    numbered(inputs.map((input) => inputLine(comparison, recipe, input))),
    !isFilled && nulls && NULLS[nulls],
  );
}

/** A model is read once for each run, so a hash is known by where it stands and by the column that it makes. */
function placeOf(column: Value<Column>): string[] {
  return recipesOf(column).flatMap(({ call, inputs }) => {
    const start = call?.reading.names.sql.map.originOf(call.of).site.start;
    return call ? [`${call.reading.owner.path} ${start} ${inputs.map(({ name }) => name).join()}`] : [];
  });
}

function tablesAfter(owner: Owner): readonly VaultTable[] {
  if (!isNode(owner)) return scriptsReachedBy(owner).flatMap(vaultTablesOfScript);
  return postOrder([owner], childrenOf).flatMap((node) => vaultTableOf(node) ?? []);
}

function baselineText(owner: Owner, changes: readonly HashChange[]): Markdown | undefined {
  const baseline = owner.workspace.baseline.get();
  if (baseline.kind === 'none' || changes.length === 0) return undefined;
  const differences = changes.map(({ difference }) => difference);
  const phrases = wordList(phrasesOf(differences, (name) => `\`${name}\``));
  return md`**Changed since ${baseline.label}** by ${withCode(phrases)}.`;
}

export const recipeHoverAt: CursorFeature<Hover | undefined> = (workspace, path, offset) => {
  const found = hashAt(workspace, path, offset);
  if (!found) return undefined;
  const { column, span } = found;
  const recipes = recipesOf(column);
  const places = new Set(placeOf(column));
  const isThisHash = (other: Value<Column> | undefined): boolean =>
    other !== undefined && placeOf(other).some((place) => places.has(place));
  const makers = new Set(recipes.flatMap(({ call }) => call?.reading.owner ?? []));
  const tables = [...new Set([...makers].flatMap(tablesAfter))].filter(({ keys, references, hashdiff }) =>
    [...keys, ...references, hashdiff].some(isThisHash),
  );
  const changes = (editsOf(workspace).length > 0 ? tables : [])
    .flatMap(({ owner }) => (isNode(owner) ? changesOfNode(owner) : changesOfScript(owner)))
    .filter(({ hash }) => isThisHash(hash?.column));
  const comparison = new Comparison(column.reading);
  const role = tables.some(({ hashdiff }) => isThisHash(hashdiff))
    ? 'hashdiff'
    : tables.length > 0
      ? 'hash key'
      : 'hash';
  return {
    span,
    contents: paragraphs(
      md`**${column.of.name}**, a ${role}`,
      ...recipes.map((recipe) => recipeText(comparison, recipe)),
      tables.length > 0 && md`Stored in ${firstFew(tables, ({ name, location }) => link(name, location))}.`,
      baselineText(column.reading.owner, changes),
    ),
  };
};
