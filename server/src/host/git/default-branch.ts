// Which branch the tables are presumably loaded from.
import { git } from './run';

export interface Branch {
  readonly name: string;
  /** A local branch and its remotes may differ. The remotes come first. */
  readonly ids: readonly string[];
  readonly isCheckedOut: boolean;
}

interface Ref {
  /** Such as `main` or `origin/main`. */
  readonly name: string;
  /** Without its remote. */
  readonly branch: string;
  readonly id: string;
  readonly isRemote: boolean;
  readonly isCheckedOut: boolean;
  /** The branch that a remote's HEAD points to. Empty for any other ref. */
  readonly target: string;
}

const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop', 'development', 'dev'];

const branchOf = (fullName: string): string => fullName.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, '');

async function refsIn(top: string): Promise<Ref[]> {
  const format = '--format=%(refname)%00%(objectname)%00%(symref)%00%(HEAD)';
  const listing = await git(top, 'for-each-ref', format, 'refs/heads', 'refs/remotes');
  return (listing ? listing.split('\n') : []).map((line) => {
    const [fullName = '', id = '', target = '', mark] = line.split('\0');
    return {
      name: fullName.replace(/^refs\/(?:heads|remotes)\//, ''),
      branch: branchOf(fullName),
      id,
      isRemote: fullName.startsWith('refs/remotes/'),
      isCheckedOut: mark === '*',
      target: branchOf(target),
    };
  });
}

function branchAmong(refs: readonly Ref[], name: string): Branch | undefined {
  const copies = refs.filter(({ branch }) => branch === name);
  const [first] = copies;
  const remotesFirst = copies.toSorted((a, b) => Number(b.isRemote) - Number(a.isRemote));
  return (
    first && {
      name: first.name,
      ids: [...new Set(remotesFirst.map(({ id }) => id))],
      isCheckedOut: copies.some(({ isCheckedOut }) => isCheckedOut),
    }
  );
}

/** Local or on any remote. */
export const branchNamed = async (top: string, name: string): Promise<Branch | undefined> =>
  branchAmong(await refsIn(top), name);

export const isShallow = async (top: string): Promise<boolean> =>
  (await git(top, 'rev-parse', '--is-shallow-repository')) === 'true';

async function fetchesEveryBranch(top: string): Promise<boolean> {
  const refspecs = await git(top, 'config', '--get-regexp', String.raw`^remote\..*\.fetch$`);
  return refspecs?.includes('refs/heads/*') ?? false;
}

/** Undefined where this clone does not tell. */
export async function defaultBranchIn(top: string): Promise<Branch | undefined> {
  const refs = await refsIn(top);
  const pointers = refs.filter(({ isRemote, target }) => isRemote && target !== '');
  const pointed = (pointers.find(({ name }) => name === 'origin/HEAD') ?? pointers[0])?.target;
  const names = new Set(refs.filter(({ target }) => target === '').map(({ branch }) => branch));
  const usual = USUAL_DEFAULTS.find((name) => names.has(name));

  if (names.size === 1 && usual === undefined) {
    // A clone of one branch has that branch alone whatever the default is, and its remote's HEAD can point to no other.
    const isOnlyBranch = refs.some(({ isRemote }) => isRemote)
      ? pointed !== undefined && (await fetchesEveryBranch(top))
      : !(await isShallow(top));
    return isOnlyBranch ? branchAmong(refs, [...names][0] ?? '') : undefined;
  }
  const name = pointed !== undefined && names.has(pointed) ? pointed : usual;
  return name === undefined ? undefined : branchAmong(refs, name);
}
