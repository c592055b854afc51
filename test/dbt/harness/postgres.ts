import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Debian keeps the server's programs off the PATH. */
const DEBIAN_VERSIONS = '/usr/lib/postgresql';
const NOBODY = 65534;

export function programPath(name: string) {
  const version = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS).at(-1) : undefined;
  return version ? join(DEBIAN_VERSIONS, version, 'bin', name) : name;
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A throw-away server on loopback, where the user `dbt` needs no password. */
export async function startPostgres() {
  const data = mkdtempSync(join(tmpdir(), 'refresh-lens-postgres-'));
  // Postgres refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) chownSync(data, user.uid, user.gid);
  const run = (name: string, ...args: string[]) =>
    execFileSync(programPath(name), ['--pgdata', data, ...args], { ...user, cwd: data });

  const port = await freePort();
  const options = `-h 127.0.0.1 -p ${port} -c unix_socket_directories= -c fsync=off -c timezone=UTC`;
  run('initdb', '--username=dbt', '--auth=trust', '--encoding=UTF8', '--no-locale', '--no-sync');
  run('pg_ctl', 'start', '--wait', '--log', join(data, 'log'), '--options', options);
  return {
    port,
    stop() {
      run('pg_ctl', 'stop', '--mode=immediate');
      rmSync(data, { recursive: true });
    },
  };
}
