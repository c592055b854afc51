/** What a server says of its whole workspace and of each of these open files, with the folder's own name left out. */
export async function answersOf(editor, paths) {
  const answers = { diagnostics: Object.fromEntries([...editor.diagnostics].filter(([, found]) => found.length > 0)) };
  for (const path of paths) {
    const uri = editor.uriOf(path);
    const words = editor
      .textOf(path)
      .split('\n')
      .flatMap((text, line) => [...text.matchAll(/\w+/g)].map(({ index }) => ({ line, character: index })));
    answers[path] = await Promise.all([
      editor.request('refreshLens/preview', { uri, kind: 'sql', run: 'incremental' }),
      editor.request('refreshLens/preview', { uri, kind: 'plan', run: 'incremental' }),
      editor.request('refreshLens/graph', { uri, depth: 3 }),
      editor.request('refreshLens/status', { uri }),
      ...words.map((position) => editor.request('textDocument/hover', { textDocument: { uri }, position })),
    ]);
  }
  const folder = editor.folder.slice(-6);
  return JSON.parse(JSON.stringify(answers).replaceAll(folder, ''));
}
