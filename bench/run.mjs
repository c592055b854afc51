// Prints the tables of docs/benchmarks.md. That page explains the options.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir, totalmem } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { printCommandTable, printLongFileTable } from './commands.mjs';
import { printEditorTable } from './editor-table.mjs';
import { printPeerTable, printPreviewTable } from './peer-tables.mjs';
import { installPeers } from './peers.mjs';
import { generateProject } from './project.mjs';
import { printRehearsalTable } from './rehearsal.mjs';
import { printTargets } from './targets.mjs';

const { values: options } = parseArgs({
  options: {
    parts: { type: 'string', default: 'editor,commands,lines,peers,rehearsal' },
    sizes: { type: 'string', default: '100,1000,10000' },
    'editor-sizes': { type: 'string', default: '100,2000,5000,10000' },
    'python-peers-up-to': { type: 'string', default: '1000' },
    runs: { type: 'string', default: '5' },
    without: { type: 'string', multiple: true, default: [] },
    project: { type: 'string', multiple: true, default: [] },
  },
});
const runs = Number(options.runs);
const scratch = mkdtempSync(join(tmpdir(), 'refresh-lens-bench-'));
process.once('exit', () => rmSync(scratch, { recursive: true }));

const generated = new Map();
function projectOf(size) {
  if (!generated.has(size)) {
    const folder = join(scratch, String(size));
    generateProject(folder, size);
    generated.set(size, { folder, size, label: `${size.toLocaleString('en')} models` });
  }
  return generated.get(size);
}

const projectsOf = (sizes) => sizes.split(',').filter(Boolean).map(Number).map(projectOf);

function copyOf(original) {
  const folder = join(scratch, basename(original));
  cpSync(original, folder, { recursive: true, dereference: true });
  return { folder, label: basename(original) };
}

let previewTimes;

const PARTS = {
  editor: async () => (previewTimes = await printEditorTable(projectsOf(options['editor-sizes']))),
  commands: () => printCommandTable(projectOf(2000), runs),
  lines: () => printLongFileTable(scratch, runs),
  peers() {
    const projects = [...projectsOf(options.sizes), ...options.project.map(copyOf)];
    printPeerTable(projects, { runs, slowPeersUpTo: Number(options['python-peers-up-to']), without: options.without });
    if (previewTimes) printPreviewTable(new Map([...previewTimes].filter(([each]) => projects.includes(each))), runs);
  },
  rehearsal() {
    installPeers();
    return printRehearsalTable(scratch, runs);
  },
};

console.log(
  `${cpus().length} cores (${cpus()[0].model}), ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`,
);
for (const part of options.parts.split(',')) await PARTS[part]();
printTargets();
