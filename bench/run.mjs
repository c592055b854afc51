// Prints the tables of docs/benchmarks.md. That page explains the options.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir, totalmem } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { compareCommands, compareEditors, compareWorkspaces } from './builds.mjs';
import { printCommandTable, printLongFileTable, WHOLE_PROJECT_COMMANDS } from './commands.mjs';
import { printEditorTable } from './editor-table.mjs';
import { printGrowthTable } from './growth.mjs';
import { printImpactTable } from './impact.mjs';
import { printOneModelTable } from './one-model.mjs';
import { printPeerTable, printPreviewTable } from './peer-tables.mjs';
import { installPeers } from './peers.mjs';
import { runOnce } from './process.mjs';
import { generateProject } from './project.mjs';
import { copyRealProject, printRealProjectTables, printWorkspaceTable } from './real-projects.mjs';
import { printRehearsalTable } from './rehearsal.mjs';
import { printTargets } from './targets.mjs';
import { printUnitTestTable } from './unit-tests.mjs';

const DEFAULTS = {
  parts: 'real,workspaces,editor,commands,lines,growth,peers,impact,rehearsal,unit-tests,one-model',
  sizes: '100,1000,10000',
  'editor-sizes': '100,2000,5000,10000',
  'python-peers-up-to': '1000',
  runs: '5',
};
/** Each row is timed twice, so there are fewer. */
const DEFAULTS_AGAINST_A_BUILD = { parts: 'workspaces,editor,commands', 'editor-sizes': '100,2000,10000', runs: '3' };

const { values: given } = parseArgs({
  options: {
    ...Object.fromEntries(Object.keys(DEFAULTS).map((name) => [name, { type: 'string' }])),
    against: { type: 'string' },
    without: { type: 'string', multiple: true, default: [] },
    project: { type: 'string', multiple: true, default: [] },
    workspace: { type: 'string', multiple: true, default: [] },
    'impact-project': { type: 'string', multiple: true, default: [] },
  },
});
const options = { ...DEFAULTS, ...(given.against && DEFAULTS_AGAINST_A_BUILD), ...given };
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

const workspaces = options.workspace.map(copyOf);
const realProjects = options.project.map((folder) => copyRealProject(folder, scratch));

/** Our first run of a command saves its bytecode, as Python's first import does. */
function warmUp() {
  for (const command of WHOLE_PROJECT_COMMANDS) runOnce(command, projectOf(100).folder);
}

let previewTimes;

const PARTS = {
  real: () => realProjects.length > 0 && printRealProjectTables(realProjects, projectOf(1000), runs),
  workspaces: () => workspaces.length > 0 && printWorkspaceTable(workspaces, runs),
  editor: async () => (previewTimes = await printEditorTable(projectsOf(options['editor-sizes']))),
  commands: () => printCommandTable(projectOf(2000), runs),
  lines: () => printLongFileTable(scratch, runs),
  growth: () => printGrowthTable(scratch, runs),
  peers() {
    const projects = [...realProjects, ...projectsOf(options.sizes)];
    printPeerTable(projects, { runs, slowPeersUpTo: Number(options['python-peers-up-to']), without: options.without });
    if (previewTimes) printPreviewTable(new Map([...previewTimes].filter(([each]) => projects.includes(each))), runs);
  },
  impact() {
    const generatedProjects = projectsOf(options.sizes);
    if (generatedProjects.length > 0) installPeers();
    printImpactTable([...generatedProjects, ...options['impact-project'].map(copyOf)], runs);
  },
  rehearsal() {
    installPeers();
    return printRehearsalTable(scratch, runs);
  },
  'unit-tests'() {
    installPeers();
    return printUnitTestTable(scratch, runs);
  },
  'one-model': () => printOneModelTable(projectsOf(options.sizes), runs),
};

const PARTS_AGAINST_A_BUILD = {
  workspaces: () => workspaces.length > 0 && compareWorkspaces(resolve(options.against), workspaces, runs),
  editor: () => compareEditors(resolve(options.against), projectsOf(options['editor-sizes'])),
  commands() {
    const projects = [...realProjects, ...projectsOf(options.sizes)];
    compareCommands(resolve(options.against), { projects, midSized: projectOf(2000), scratch, runs });
  },
};

console.log(
  `${cpus().length} cores (${cpus()[0].model}), ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`,
);
warmUp();
const parts = options.against ? PARTS_AGAINST_A_BUILD : PARTS;
for (const part of options.parts.split(',')) await parts[part]();
if (!options.against) printTargets();
