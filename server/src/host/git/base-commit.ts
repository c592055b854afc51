import { git, GitError } from './run';

interface BaseCommit {
  readonly id: string;
  readonly label: string;
}

const USUAL_DEFAULTS = ['main', 'master', 'trunk'];

const commitNamed = (top: string, ref: string): Promise<string | undefined> =>
  git(top, 'rev-parse', '--quiet', '--verify', '--end-of-options', `${ref}^{commit}`);

/** Undefined where nothing is committed yet. Throws where `base` is given and cannot be used. */
export async function baseCommitIn(top: string, base: string | undefined): Promise<BaseCommit | undefined> {
  const [head, branch] = await Promise.all([
    commitNamed(top, 'HEAD'),
    base === undefined ? defaultBranchIn(top) : namedBranch(top, base),
  ]);
  if (head === undefined) return undefined;
  if (!branch || branch.ids.includes(head)) return { id: head, label: base ?? 'HEAD' };

  const id = await git(top, 'merge-base', head, ...branch.ids);
  if (id !== undefined) return { id, label: `merge base with ${branch.name}` };
  const [tip] = branch.ids;
  if (tip !== undefined && (await git(top, 'rev-parse', '--is-shallow-repository')) === 'true') {
    return { id: tip, label: `${branch.name} (this clone is too shallow to hold the merge base)` };
  }
  if (base !== undefined) throw new GitError(`${base} shares no history with HEAD.`);
  return { id: head, label: 'HEAD' };
}

interface Branch {
  readonly name: string;
  /** A local branch and its remote may differ. git takes the nearer merge base. */
  readonly ids: readonly string[];
}

async function namedBranch(top: string, name: string): Promise<Branch> {
  const id = await commitNamed(top, name);
  if (id === undefined) throw new GitError(`git knows no ref named ${name}. In a shallow clone, fetch it first.`);
  return { name, ids: [id] };
}

/** Undefined where there is none, or it is checked out. */
async function defaultBranchIn(top: string): Promise<Branch | undefined> {
  const listing = await git(
    top,
    'for-each-ref',
    '--format=%(refname)%00%(objectname)%00%(symref)%00%(HEAD)',
    'refs/heads',
    'refs/remotes',
  );
  const refs = (listing ?? '').split('\n').map((line) => {
    const [ref = '', id = '', target = '', current] = line.split('\0');
    return { ref, id, target, isCurrent: current === '*' };
  });
  const branchOf = (ref: string): string => ref.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, '');
  const pointers = refs.filter(({ ref, target }) => ref.startsWith('refs/remotes/') && target !== '');
  const pointer = pointers.find(({ ref }) => ref === 'refs/remotes/origin/HEAD') ?? pointers[0];
  const copies = [...(pointer ? [branchOf(pointer.target)] : []), ...USUAL_DEFAULTS]
    .map((name) => refs.filter(({ ref }) => branchOf(ref) === name))
    .find((found) => found.length > 0);
  const [first] = copies ?? [];
  if (!copies || !first || copies.some(({ isCurrent }) => isCurrent)) return undefined;
  return { name: first.ref.replace(/^refs\/(?:heads|remotes)\//, ''), ids: copies.map(({ id }) => id) };
}
