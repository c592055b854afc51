import type { SourceFile } from '../base/source-file';
import type { Script } from './handles';
import { pending } from './pending';
import type { Workspace } from './workspace';

export const scriptsOf: (workspace: Workspace) => readonly Script[] = pending;

export const scriptAt: (workspace: Workspace, path: string) => Script | undefined = pending;

export const scriptFileOf: (script: Script) => SourceFile = pending;
