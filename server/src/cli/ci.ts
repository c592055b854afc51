// What a CI service says of the job that we run in.
import { readFileSync } from 'node:fs';

/** GitHub, GitLab, Bitbucket, Azure, Jenkins and Buildkite. */
const PULL_REQUEST_TARGETS = [
  'GITHUB_BASE_REF',
  'CI_MERGE_REQUEST_TARGET_BRANCH_NAME',
  'BITBUCKET_PR_DESTINATION_BRANCH',
  'SYSTEM_PULLREQUEST_TARGETBRANCH',
  'CHANGE_TARGET',
  'BUILDKITE_PULL_REQUEST_BASE_BRANCH',
];

/** Azure, Jenkins and TeamCity do not always set CI. */
const CI_MARKS = ['CI', 'GITHUB_ACTIONS', 'TF_BUILD', 'JENKINS_URL', 'TEAMCITY_VERSION'];

/** A service leaves a variable empty, or writes `false`, where it does not apply. */
const firstSet = (names: readonly string[]): string | undefined =>
  names.map((name) => process.env[name]).find((value) => value && value !== 'false');

export const pullRequestTarget = (): string | undefined =>
  firstSet(PULL_REQUEST_TARGETS)?.replace(/^refs\/heads\//, '');

export const isInCi = (): boolean => firstSet([...CI_MARKS, ...PULL_REQUEST_TARGETS]) !== undefined;

/** GitHub's checkout leaves no origin/HEAD, and only its event names the default branch. */
function defaultBranchOnGitHub(): string | undefined {
  try {
    const text = readFileSync(process.env.GITHUB_EVENT_PATH ?? '', 'utf8');
    return (JSON.parse(text) as { repository?: { default_branch?: string } }).repository?.default_branch;
  } catch {
    // A container may be given the variable without the file.
    return undefined;
  }
}

/** The branch that a pull request is for, or else the default branch. */
export const targetBranch = (): string | undefined =>
  pullRequestTarget() ?? firstSet(['CI_DEFAULT_BRANCH']) ?? defaultBranchOnGitHub();
