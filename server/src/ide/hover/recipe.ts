// The hover on a hash key or a hashdiff.
import { editsOf } from '../../analysis/changes/edit';
import type { HashChange } from '../../analysis/changes/hashes/change';
import { changesOfNode, changesOfScript, scriptsReachedBy } from '../../analysis/changes/hashes/changes';
import { phrasesOf } from '../../analysis/changes/hashes/difference-text';
import { hashAt } from '../../analysis/hashes/hash-at';
import { HashTerms } from '../../analysis/hashes/hash-terms';
import { preparationOf } from '../../analysis/hashes/preparation';
import { recipesOf, type HashInput, type Recipe } from '../../analysis/hashes/recipe';
import { ownerOf, type Traced } from '../../analysis/hashes/traced';
import { vaultTableOf, vaultTablesOfScript, type VaultTable } from '../../analysis/hashes/vault-table';
import { locationOf } from '../../analysis/hashes/writes';
import { termText } from '../../analysis/terms/term-text';
import { counted, wordList } from '../../base/word-list';
import { childrenOf, postOrder } from '../../compile/graph';
import { isNode, type Node, type Script } from '../../project/handles';
import type { Workspace } from '../../project/workspace';
import { code, firstFew, joined, link, md, numbered, paragraphs, withCode, type Markdown } from '../markdown';
import type { CursorFeature, Hover } from '../results';

const NULLS = {
  skipped: 'A NULL input is left out, with its delimiter.',
  empty: 'A NULL input counts as empty text.',
  spread: 'A NULL input makes the whole hash NULL.',
};

function inputLine(terms: HashTerms, recipe: Recipe, input: HashInput): Markdown {
  const { core, casing, trimmed, placeholder } = preparationOf(terms, recipe, input);
  const steps = [
    trimmed && 'trimmed',
    casing && `${casing}-cased`,
    placeholder !== undefined && md`NULL as ${code(`'${placeholder}'`)}`,
  ];
  return joined([md`${code(input.name)} from ${code(termText(core))}`, ...steps], ', ');
}

function recipeText(terms: HashTerms, recipe: Recipe): Markdown {
  const { algorithm = '', delimiter, inputs, nulls } = recipe;
  const glue = delimiter === '' ? 'nothing between them' : code(`'${delimiter ?? ''}'`);
  const join = md`, joined with ${glue}`;
  const isFilled = inputs.every((input) => preparationOf(terms, recipe, input).placeholder !== undefined);
  return paragraphs(
    md`${algorithm} of ${counted(inputs.length, 'input')}${delimiter !== undefined && inputs.length > 1 ? join : ''}:`,
    numbered(inputs.map((input) => inputLine(terms, recipe, input))),
    !isFilled && nulls && NULLS[nulls],
  );
}

/** A model is read once for each run, so a hash is known by where it stands and by the column that it makes. */
function placeOf(column: Traced): string[] {
  return recipesOf(column).flatMap(({ call, inputs }) => {
    if (!call) return [];
    const { start } = call.lowered.sql.map.originOf(call.value).site;
    return `${ownerOf(call).path} ${start} ${inputs.map(({ name }) => name).join()}`;
  });
}

function tablesAfter(owner: Node | Script): readonly VaultTable[] {
  if (!isNode(owner)) return scriptsReachedBy(owner).flatMap(vaultTablesOfScript);
  return postOrder([owner], childrenOf).flatMap((node) => vaultTableOf(node) ?? []);
}

const changesOf = (owner: Node | Script): readonly HashChange[] =>
  isNode(owner) ? changesOfNode(owner) : changesOfScript(owner);

function baselineText(workspace: Workspace, changes: readonly HashChange[]): Markdown | undefined {
  const baseline = workspace.baseline.get();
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
  const isThisHash = (other: Traced | undefined): boolean =>
    other !== undefined && placeOf(other).some((place) => places.has(place));
  const makers = new Set(recipes.flatMap(({ call }) => (call ? ownerOf(call) : [])));
  const tables = [...new Set([...makers].flatMap(tablesAfter))].filter(({ keys, references, hashdiff }) =>
    [...keys, ...references, hashdiff].some(isThisHash),
  );
  const changes = (editsOf(workspace).length > 0 ? tables : [])
    .flatMap(({ write }) => changesOf(ownerOf(write)))
    .filter(({ hash }) => isThisHash(hash?.column));
  const terms = new HashTerms(column.lowered.sql);
  const role = tables.some(({ hashdiff }) => isThisHash(hashdiff))
    ? 'hashdiff'
    : tables.length > 0
      ? 'hash key'
      : 'hash';
  return {
    span,
    contents: paragraphs(
      md`**${column.value.name}**, a ${role}`,
      ...recipes.map((recipe) => recipeText(terms, recipe)),
      tables.length > 0 && md`Stored in ${firstFew(tables, ({ write }) => link(write.name, locationOf(write)))}.`,
      baselineText(workspace, changes),
    ),
  };
};
