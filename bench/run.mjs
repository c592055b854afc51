// Prints the tables of docs/benchmarks.md. That page explains the options.
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { cpus, tmpdir, totalmem } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { MODEL_NAME, timeEditor } from './editor.mjs';
import { installPeers } from './peers.mjs';
import { ours, timeInTurn } from './process.mjs';
import { generateProject, writeFiles } from './project.mjs';
import { checkRows, compileRows, lineageRows, SIDE_BY_SIDE_HEADER, warmCompileOf } from './side-by-side.mjs';
import { duration, median, percentile, printTable, ratio, withSpread } from './statistics.mjs';

const { values: options } = parseArgs({
  options: {
    parts: { type: 'string', default: 'editor,commands,peers' },
    sizes: { type: 'string', default: '100,1000,10000' },
    'editor-sizes': { type: 'string', default: '100,2000,5000,10000' },
    'python-peers-up-to': { type: 'string', default: '1000' },
    runs: { type: 'string', default: '5' },
    project: { type: 'string', multiple: true, default: [] },
  },
});
const numbers = (list) => list.split(',').map(Number);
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

function copyOf(original) {
  const folder = join(scratch, basename(original));
  cpSync(original, folder, { recursive: true });
  return { folder, size: 0, label: basename(original) };
}

const isNative = ({ name }) => /Rust|beforehand/.test(name);
const peersFor =
  ({ size }) =>
  (peer) =>
    isNative(peer) || size <= Number(options['python-peers-up-to']);

const previewTimes = new Map();

async function editorPart() {
  const projects = numbers(options['editor-sizes']).map(projectOf);
  const columns = [];
  for (const project of projects) {
    columns.push(await timeEditor(project.folder));
    previewTimes.set(project, median(columns.at(-1).get('keystroke to preview')));
  }
  const cell = (times) =>
    times.length === 1 ? duration(times[0]) : `${duration(median(times))} / ${duration(percentile(times, 0.95))}`;
  const growth = (name) => ratio(percentile(columns.at(-1).get(name), 0.95), percentile(columns[0].get(name), 0.95));
  printTable(
    'In the editor (median / p95)',
    ['Action', ...projects.map(({ label }) => label), 'Largest against smallest, p95'],
    [...columns[0].keys()].map((name) => [name, ...columns.map((column) => cell(column.get(name))), growth(name)]),
  );
}

function commandsPart() {
  const { folder, label } = projectOf(2000);
  const stage = 'models/staging/a1/stg_a1_customers.sql';
  const clean = readFileSync(join(folder, stage), 'utf8');
  const withStage = (text, contender) => ({ ...contender, before: () => writeFiles(folder, { [stage]: text }) });
  const commands = {
    'check --base main, after an edit to a hashdiff': withStage(
      clean.replace("'city', 'country'", "'city'"),
      ours('check', '--base', 'main'),
    ),
    check: withStage(clean, ours('check')),
    'check of one file': ours('check', stage),
    'compile of one model': ours('compile', MODEL_NAME),
    plan: ours('plan'),
    'lineage --column': ours('lineage', MODEL_NAME, '--column', 'amount'),
    'format --check': ours('format', '--check'),
  };
  const results = timeInTurn(Object.values(commands), folder, runs);
  const rows = Object.keys(commands).map((name, index) => [
    name,
    withSpread(results[index].times),
    `${Math.round(results[index].megabytes)} MB`,
  ]);
  printTable(`Other commands, on ${label}`, ['Command', 'Median (range)', 'Peak memory'], rows);
}

function peersPart() {
  installPeers();
  const projects = numbers(options.sizes).map(projectOf);
  const rows = [
    ...[...projects, ...options.project.map(copyOf)].flatMap((project) =>
      lineageRows(project, runs, peersFor(project)),
    ),
    ...[compileRows, checkRows].flatMap((rowsOf) =>
      projects.flatMap((project) => rowsOf(project, runs, peersFor(project))),
    ),
  ];
  printTable('Beside the peers', SIDE_BY_SIDE_HEADER, rows);
  const previews = [...previewTimes].map(([project, own]) => {
    const dbt = warmCompileOf(MODEL_NAME, project.folder, runs, (peer) => isNative(peer) || project.size <= 100);
    return [project.label, duration(own), duration(dbt), ratio(dbt, own)];
  });
  printTable(
    'Preview',
    ['Project', 'Keystroke to preview', 'The faster dbt compile --select, warm', 'Ratio'],
    previews,
  );
}

console.log(
  `${cpus().length} cores (${cpus()[0].model}), ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`,
);
const PARTS = { editor: editorPart, commands: commandsPart, peers: peersPart };
for (const part of options.parts.split(',')) await PARTS[part]();
