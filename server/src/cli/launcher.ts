#!/usr/bin/env node
// Starts the program from the bytecode that V8 made on an earlier run, since compiling it takes as long as a small job.
// Node 20 has no `module.enableCompileCache`. The cache lies beside the bundle, so only who can change one can change the other.
import { createHash, type Hash } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import { Script } from 'node:vm';
import { restoreHeapGrowth } from '../host/heap-growth';
import { COULD_NOT_RUN } from './usage-error';
import { tuneCompiler } from './v8-tuning';

// Every command loads these, and the bytecode that Node brings for them holds only until a flag changes.
import 'node:child_process';
import 'node:fs/promises';
import 'node:os';
import 'node:timers/promises';
import 'node:worker_threads';

/** The build wraps the program in this function. */
type ModuleBody = (require: NodeJS.Require, __dirname: string, __filename: string) => void;

const DIGEST_LENGTH = 20;

const filename = join(__dirname, 'cli-main.js');

/** Each command compiles other functions, and a terminal and an editor have a V8 each. */
const asksForHelp = process.argv.includes('--help') || process.argv.includes('-h');
const command = (asksForHelp ? undefined : /^[a-z]+$/.exec(process.argv[2] ?? '')?.[0]) ?? 'help';
const cachePath = join(__dirname, 'code-cache', `${command}-${process.versions.v8}-${process.arch}`);

/** Leads the cache. V8 itself compares only the length of the source, and crashes on damaged bytecode. */
const digestOf = (sourceHash: Hash, bytecode: Buffer): Buffer => sourceHash.copy().update(bytecode).digest();

function readCache(sourceHash: Hash): Buffer | undefined {
  try {
    const cache = readFileSync(cachePath);
    const bytecode = cache.subarray(DIGEST_LENGTH);
    return cache.subarray(0, DIGEST_LENGTH).equals(digestOf(sourceHash, bytecode)) ? bytecode : undefined;
  } catch {
    return undefined;
  }
}

/** Whatever the umask, no other user may change what this one will run. */
function writeCache(script: Script, sourceHash: Hash): void {
  const draft = `${cachePath}.${process.pid}`;
  try {
    mkdirSync(dirname(cachePath), { recursive: true, mode: 0o755 });
    try {
      // A read-only installation fails here, before the costly part.
      writeFileSync(draft, '', { mode: 0o644 });
      const bytecode = script.createCachedData();
      writeFileSync(draft, Buffer.concat([digestOf(sourceHash, bytecode), bytecode]));
      renameSync(draft, cachePath);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch {
    // The next start is then slower.
  }
}

function loadProgram(): Script {
  const source = readFileSync(filename);
  const sourceHash = createHash('sha1').update(source);
  const cachedData = readCache(sourceHash);
  const script = new Script(source.toString(), { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    const tagAtStart = cachedDataVersionTag();
    process.once('exit', (status) => {
      restoreHeapGrowth();
      // The tag covers V8's flags, and the next start would refuse bytecode that was saved with others.
      if (status !== COULD_NOT_RUN && cachedDataVersionTag() === tagAtStart) writeCache(script, sourceHash);
    });
  }
  return script;
}

tuneCompiler();
(loadProgram().runInThisContext() as ModuleBody)(require, __dirname, filename);
