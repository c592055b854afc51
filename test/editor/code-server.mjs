// Real VS Code without its desktop download: code-server on the loopback address, seen through a headless Chromium.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';

const VERSION = '4.114.0';
const PREFIX = resolve('.cache', `code-server-${VERSION}`);
const NODE = join(PREFIX, 'bin/node');
const ENTRY = join(PREFIX, 'share/code-server/out/node/entry.js');

function install() {
  if (existsSync(ENTRY)) return;
  const args = ['create', '--yes', '--quiet', '--prefix', PREFIX, '--channel', 'conda-forge', `code-server=${VERSION}`];
  try {
    execFileSync('micromamba', args, { stdio: 'inherit' });
  } catch (cause) {
    throw new Error('micromamba could not install code-server. Without it, use `npm run test:electron`.', { cause });
  }
}

async function addressOf(server) {
  for await (const line of createInterface(server.stdout)) {
    const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
    if (address) return address;
  }
  throw new Error('code-server ended before it listened.');
}

const launchBrowser = () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium',
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });

/** `restricted` leaves Workspace Trust on, so that the folder opens in Restricted Mode. */
export async function startCodeServer(sandbox, { vsix, restricted = false, env = {} } = {}) {
  install();
  const config = join(sandbox.home, 'code-server.yaml');
  const extensions = join(sandbox.home, 'extensions');
  writeFileSync(config, 'auth: none\nbind-addr: 127.0.0.1:0\n');
  mkdirSync(extensions, { recursive: true });
  const profile = [ENTRY, '--config', config, '--user-data-dir', sandbox.userData, '--extensions-dir', extensions];
  const childEnv = { PATH: process.env.PATH, HOME: sandbox.home, EXTENSIONS_GALLERY: '{}', ...env };
  if (vsix) execFileSync(NODE, [...profile, '--install-extension', resolve(vsix)], { env: childEnv });

  const offline = ['--disable-telemetry', '--disable-update-check', '--disable-proxy'];
  const server = spawn(NODE, [...profile, ...offline, ...(restricted ? [] : ['--disable-workspace-trust'])], {
    env: childEnv,
    stdio: ['ignore', 'pipe', 'ignore'],
    // It leads a process group, so that its extension hosts and our language server end with it.
    detached: true,
  });
  const kill = () => process.kill(-server.pid, 'SIGKILL');
  process.once('exit', kill);
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
  const address = await addressOf(server);
  server.stdout.resume();
  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });

  return {
    page,
    /**
     * Opens the folder, or a workspace file in it. Each option names a path, and stands for the desktop's command-line
     * option of that name.
     */
    async open(options = {}, workspace) {
      const remote = (path) => `vscode-remote://${new URL(address).host}${resolve(path)}`;
      const payload = JSON.stringify(Object.entries(options).map(([name, path]) => [name, remote(path)]));
      const opened = workspace ? { workspace: join(sandbox.folder, workspace) } : { folder: sandbox.folder };
      await page.goto(`${address}/?${new URLSearchParams({ ...opened, payload })}`);
    },
    async stop() {
      await browser.close();
      process.off('exit', kill);
      kill();
      await once(server, 'exit');
    },
  };
}
