import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import {
  command,
  eventually,
  extension,
  FCT_ORDERS,
  hoverText,
  LOAD_SCRIPT,
  open,
  provide,
  rangeOf,
  replace,
  rulesIn,
  STG_CUSTOMERS,
  STG_ORDERS,
  uriOf,
} from './driving';

const pathsOf = (locations) => [...new Set(locations.map(({ uri }) => vscode.workspace.asRelativePath(uri)))].sort();

async function completions(document, text) {
  const { items } = await provide('CompletionItem', document, text);
  return items.filter(({ kind }) => kind !== vscode.CompletionItemKind.Text);
}

describe('reading', () => {
  it('shows lineage on ref, source and this', async () => {
    const { document } = await open(FCT_ORDERS);
    await eventually(async () =>
      assert.match(await hoverText(document, "ref('stg_ord"), /Parents.*shop\.orders[^]*Children.*fct_orders/),
    );
    assert.match(await hoverText(document, '{{ thi'), /"warehouse"\."analytics"\."fct_orders"[^]*in its latest state/);
    assert.match(await hoverText((await open(STG_ORDERS)).document, "source('sh"), /"warehouse"\."raw"\."orders"/);
  });

  it('explains a macro, a var, a config key and a column', async () => {
    assert.match(await hoverText((await open(STG_CUSTOMERS)).document, 'hash_col'), /hash_columns\(columns\)/);
    const { document } = await open(FCT_ORDERS);
    assert.match(await hoverText(document, 'look_back'), /`3`[^]*dbt_project\.yml:5/);
    assert.match(await hoverText(document, 'materiali'), /'incremental'[^]*'table'/);
    assert.match(await hoverText(document, 'orders.amou'), /amount_cents/);
  });

  it('shows the recipe of a hashdiff', async () => {
    const { document } = await open(STG_CUSTOMERS);
    await eventually(async () =>
      assert.match(await hoverText(document, 'customer_hashd'), /name[^]*city[^]*sat_customer/),
    );
  });

  it('goes to a model, a source and a macro', async () => {
    assert.deepEqual(pathsOf(await provide('Definition', (await open(FCT_ORDERS)).document, "ref('stg_ord")), [
      STG_ORDERS,
    ]);
    const { document } = await open(STG_CUSTOMERS);
    assert.deepEqual(pathsOf(await provide('Definition', document, "source('sh")), [
      'warehouse/models/staging/sources.yml',
    ]);
    assert.deepEqual(pathsOf(await provide('Definition', document, 'hash_col')), ['warehouse/macros/hash_columns.sql']);
  });

  it('finds references from YAML', async () => {
    const { document } = await open('warehouse/models/marts/marts.yml');
    assert.deepEqual(pathsOf(await provide('Reference', document, 'name: fct_or')), [
      'warehouse/models/marts/marts.yml',
      'warehouse/models/marts/revenue_by_genre.sql',
    ]);
  });

  it('has an outline, folds, symbols and a code lens', async () => {
    const { document } = await open(FCT_ORDERS);
    const outline = await command('vscode.executeDocumentSymbolProvider', document.uri);
    assert.deepEqual(outline.map(({ name }) => name).slice(0, 3), ['order_id', 'customer_id', 'genre']);
    const folds = await command('vscode.executeFoldingRangeProvider', document.uri);
    assert.ok(folds.some(({ start }) => start === rangeOf(document, '{% if').start.line));
    const symbols = await command('vscode.executeWorkspaceSymbolProvider', 'sat_cus');
    assert.deepEqual(
      symbols.map(({ name }) => name),
      ['sat_customer'],
    );
    const lenses = await command('vscode.executeCodeLensProvider', document.uri);
    const [pattern, preview] = lenses.filter((lens) => lens.command.command !== 'refreshLens.rehearse');
    assert.match(pattern.command.title, /^incremental/);
    await command(preview.command.command, ...preview.command.arguments);
    await eventually(() => assert.equal(vscode.window.visibleTextEditors.length, 2));
  });
});

describe('writing', () => {
  for (const [typed, expected] of [
    ["{{ ref('", 'stg_books'],
    ["{{ source('shop', '", 'customers'],
    ["{{ var('", 'look_back_days'],
    ['{{ config(', 'unique_key'],
    ['{{ hash_', 'hash_columns'],
  ]) {
    it(`completes ${typed}`, async () => {
      const editor = await open('warehouse/models/marts/revenue_by_genre.sql');
      await replace(editor, 'count(*)', `0, ${typed}`);
      assert.ok((await completions(editor.document, `0, ${typed}`)).some(({ label }) => label === expected));
    });
  }

  it('completes the columns of an alias', async () => {
    const editor = await open(FCT_ORDERS);
    await replace(editor, 'books.genre', 'books.');
    const labels = (await completions(editor.document, 'books.')).map(({ label }) => label).sort();
    assert.deepEqual(labels, ['book_id', 'genre', 'price', 'title', 'updated_at']);
  });

  it('helps with the arguments of a macro', async () => {
    const help = await provide('SignatureHelp', (await open(STG_CUSTOMERS)).document, 'hash_columns(');
    assert.equal(help.signatures[0].label, 'hash_columns(columns)');
  });

  for (const [path, prefix, kept] of [
    [STG_ORDERS, 'refresh-watermark', /\{% if is_incremental\(\) %\}[^]*\{\{ this \}\}/],
    [LOAD_SCRIPT, 'refresh-change-trigger', /AS \$\$[^]*\$\$/],
  ]) {
    it(`expands ${prefix} with its braces and dollar signs`, async () => {
      const editor = await open(path);
      await replace(editor, editor.document.getText(), `-- dialect: postgres\n${prefix}`);
      const { insertText, range } = (await completions(editor.document, prefix)).find(({ label }) => label === prefix);
      await editor.insertSnippet(insertText, range.replacing ?? range);
      assert.match(editor.document.getText(), kept);
      assert.doesNotMatch(editor.document.getText(), /\\[$}]|\$\{?\d/);
    });
  }

  it('formats around Jinja', async () => {
    const editor = await open(STG_ORDERS);
    await replace(editor, editor.document.getText(), "select id,status from {{ source('shop', 'orders') }}\n");
    // The server offers to format once it has read the workspace.
    await eventually(async () => {
      await command('editor.action.formatDocument');
      assert.match(
        editor.document.getText(),
        /^select\n +id,\n +status\nfrom\n +\{\{ source\('shop', 'orders'\) \}\}\n$/,
      );
    });
  });

  it('formats a script around its rows and a statement that it cannot read, twice', async () => {
    await extension().activate();
    const kept = '\\copy t from stdin\nOslo\t\nLima\t\n\\.\nselect a,b from t t t;\n';
    const document = await vscode.workspace.openTextDocument({ language: 'sql', content: `select a,b;\n${kept}` });
    const editor = await vscode.window.showTextDocument(document);
    const formats = async () => {
      await command('editor.action.formatDocument');
      assert.equal(document.getText().replace(/^ +/gm, ' '), `select\n a,\n b;\n${kept}`);
    };
    await eventually(formats);
    await replace(editor, 'a,\n', 'a,');
    await eventually(formats);
    await command('workbench.action.revertAndCloseActiveEditor');
  });

  it('has snippets and findings in an untitled buffer, until it is closed', async () => {
    await extension().activate();
    const content = `${new TextDecoder().decode(await vscode.workspace.fs.readFile(uriOf(LOAD_SCRIPT)))}\nrefresh-`;
    const document = await vscode.workspace.openTextDocument({ language: 'sql', content });
    await vscode.window.showTextDocument(document);
    await eventually(() => assert.deepEqual(rulesIn(document.uri), ['single-row-insert']));
    assert.ok((await completions(document, '\nrefresh-')).some(({ label }) => label === 'refresh-watermark'));
    await command('workbench.action.revertAndCloseActiveEditor');
    await eventually(() => assert.deepEqual(rulesIn(document.uri), []));
  });

  it('renames a model in one edit, which one undo takes back', async () => {
    const { document } = await open(FCT_ORDERS);
    const renamed = uriOf('warehouse/models/staging/staged_orders.sql');
    const offered = await command(
      'vscode.executeDocumentRenameProvider',
      document.uri,
      rangeOf(document, 'stg_orders').start,
      'staged_orders',
    );
    // This command puts the move before the edits, whereas F2 keeps the server's order.
    const edit = new vscode.WorkspaceEdit();
    for (const [uri, edits] of offered.entries()) edit.set(uri, edits);
    edit.renameFile(uriOf(STG_ORDERS), renamed);
    assert.ok(await vscode.workspace.applyEdit(edit));
    await eventually(async () =>
      assert.deepEqual(pathsOf(await provide('Definition', document, "ref('staged")), [
        vscode.workspace.asRelativePath(renamed),
      ]),
    );

    await command('undo');
    await eventually(async () =>
      assert.deepEqual(pathsOf(await provide('Definition', document, "ref('stg_ord")), [STG_ORDERS]),
    );
    await assert.rejects(async () => vscode.workspace.fs.stat(renamed));
  });
});
