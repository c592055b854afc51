import path from 'node:path';
import { resolvePath } from '../project/paths';

/** A path of this platform, absolute or from the working folder, as the core spells it. Node's `fs` takes that too. */
export function corePath(native: string, platform: path.PlatformPath = path): string {
  const absolute = platform.resolve(native);
  return platform.sep === '/' ? absolute : resolvePath('/', absolute);
}
