import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { corePath } from '../host/native-path';
import type { Settings } from '../project/workspace';
import type { Session } from './session';

export const SECTION = 'refreshLens';

export async function editorSettings({ connection, client }: Session): Promise<Record<string, unknown>> {
  const section: unknown = client.workspace?.configuration && (await connection.workspace.getConfiguration(SECTION));
  return typeof section === 'object' ? { ...section } : {};
}

function coreSettings(section: Record<string, unknown>, firstRoot = '.'): Settings {
  const text = (name: keyof Settings): string | undefined => {
    const value = section[name];
    return (typeof value === 'string' && value.trim()) || undefined;
  };
  const profiles = text('profilesDir')?.replace(/^~(?=$|[\\/])/, homedir());
  return {
    target: text('target'),
    vars: text('vars'),
    dialect: text('dialect'),
    base: text('base'),
    profilesDir: profiles && corePath(resolve(firstRoot, profiles)),
  };
}

export async function pullSettings(session: Session): Promise<void> {
  const { settings, roots } = session.workspace;
  const pulled = coreSettings(await editorSettings(session), roots.get()[0]);
  if (!isDeepStrictEqual(pulled, settings.get())) settings.set(pulled);
}
