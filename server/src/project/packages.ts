import type { Location } from '../base/source-file';
import type { Package, Project } from './handles';
import { pending } from './pending';

/** An entry of packages.yml, dependencies.yml or package-lock.yml. */
export interface Dependency {
  /** The name that templates call it by. For one that is not installed, this is derived from its address. */
  readonly name: string;
  /** A hub name, a git URL or a folder. */
  readonly address: string;
  /** The locked version, or else the version range or revision as written. */
  readonly version: string | undefined;
  readonly installed: Package | undefined;
  readonly location: Location;
}

/** The project itself, and then what it installs. */
export const packagesOf: (project: Project) => readonly Package[] = pending;

export const dependenciesOf: (project: Project) => readonly Dependency[] = pending;

/** The names of the packages that are declared and not installed. */
export const missingPackagesOf: (project: Project) => readonly string[] = pending;
