import { ignoreFullDisk, messageOf } from '../../../shared/errors.ts'
import { CANNOT_KEEP, GIT_ERRORS } from '../../../shared/words/removal.ts'
import type { Environment, Host } from '../../hosts/host.ts'
import type { ChildSpec } from '../../process/children.ts'
import { type JobOptions, runChild, TooMuchOutputError } from '../../process/run-child.ts'
import type { Run } from '../../process/run.ts'

/** Enough to check out, or to delete, a very large tree. */
const GIT_TIMEOUT_MS = 600_000

/** Set when Tender is started from a hook or an alias. They would point git at another repository or config. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|CONFIG)$/

/** Some two million paths, and half of what a string can hold. */
const OUTPUT_LIMIT_BYTES = 256 * 2 ** 20

/** The file system monitor is a daemon, which would stay behind in the folder. */
const OPTIONS = ['-c', 'core.fsmonitor=']

/**
 * Keeps a command from running hooks and signature programs, from writing a shared index, and from fetching what a
 * partial clone lacks. One that compares working files also needs `withoutFilters`.
 */
const NO_PROGRAMS = {
  options: ['-c', 'core.hooksPath=/dev/null', '-c', 'log.showSignature=false', '-c', 'core.splitIndex=false'],
  // A git that does not know the first variable starts a fetch, which the second leaves without a transport.
  env: { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '', TENDER_EMPTY: '' },
}

/** Half of what a command line holds on Windows. */
const PATH_CHARACTERS_A_CALL = 16_000

export const SUBMODULE_MODE = '160000'

/** Git's exit code for an option that it does not know. */
export const USAGE_ERROR = 129

export interface GitOptions extends JobOptions, Pick<ChildSpec, 'workspace' | 'admit'> {
  /** More variables. */
  env?: Environment
  /** Git's own options, which go before the subcommand. */
  options?: string[]
  /** Lets the command run hooks and fetch, as the user's own git would. */
  runsPrograms?: boolean
  /**
   * Runs a command that takes no input without putting it on record. That costs less, and works on a full disk and
   * while Tender quits.
   */
  unrecorded?: boolean
  /** Keeps the output's last line break. */
  raw?: boolean
  timeoutMs?: number
  /** A git folder to name to the commands that run in it, as `safe.bareRepository=explicit` demands. */
  bareRepository?: string
}

export interface Git {
  host: Host
  /** Gives the output, or rejects with a `GitError` in git's own words. */
  run(cwd: string, args: string[], options?: GitOptions): Promise<string>
  /** A git that gives these options to every command. */
  with(options: GitOptions): Git
  /** A folder on the host, outside the repository, to make temporary folders in. */
  scratchFolder(): Promise<string>
}

export class GitError extends Error {
  /** Null if git was killed, or was not on record. */
  readonly status: number | null
  readonly stderr: string
  readonly stdout: string

  constructor(message: string, status: number | null = null, stderr = '', stdout = '') {
    super(message)
    this.status = status
    this.stderr = stderr
    this.stdout = stdout
  }
}

export async function findGit(run: Run, hostId: string, userEnv: Environment): Promise<Git> {
  const host = run.hosts.get(hostId)
  const file = await host.which('git', userEnv)
  if (file === null) throw new Error(GIT_ERRORS.noGit)
  const inherited = Object.fromEntries(Object.entries(userEnv).filter(([name]) => !REPOSITORY_VARIABLES.test(name)))

  const execute = async (cwd: string, [subcommand = '', ...rest]: string[], given: GitOptions): Promise<string> => {
    const { options = [], env: more, runsPrograms, unrecorded, raw, bareRepository, ...limits } = given
    const { timeoutMs = GIT_TIMEOUT_MS, ...job } = limits
    const ending = (output: string): string => (raw ? output : output.replace(/\n$/, ''))
    const guard = runsPrograms ? { options: [], env: {} } : NO_PROGRAMS
    const args = [...guard.options, ...options, subcommand, ...rest]
    const env = { ...guard.env, ...(cwd === bareRepository && { GIT_DIR: cwd }), ...more }
    const command = { file, args, cwd, env: { ...inherited, ...env } }
    if (unrecorded && job.input === undefined)
      return host
        .exec(file, ['-C', cwd, ...args], { env: command.env, inherit: false, timeoutMs, signal: job.signal })
        .then(ending, (error: unknown) => Promise.reject(new GitError(messageOf(error))))

    // A full disk is when people remove worktrees. What runs in a workspace still needs its record.
    const onUnrecorded = job.admit ? undefined : ignoreFullDisk
    const spec = { ...job, host, command, onUnrecorded, subject: 'git', label: `git ${subcommand}` }
    const result = await runChild(run.children, { ...spec, isQuery: !runsPrograms }, timeoutMs).catch((error) => {
      throw error instanceof TooMuchOutputError ? new Error(CANNOT_KEEP.tooManyFiles) : error
    })
    if (result.timedOut) throw new Error(GIT_ERRORS.timedOut(subcommand))
    const { code, stdout, stderr } = result
    if (code !== 0) throw new GitError(GIT_ERRORS.failed(subcommand, stderr), code, stderr, stdout)
    return ending(stdout)
  }
  const gitWith = (defaults: GitOptions): Git => ({
    host,
    scratchFolder: async () => (host === run.hosts.local ? run.scratch.files() : '/tmp'),
    with: (options) => gitWith(merged(defaults, options)),
    run: (cwd, args, options = {}) => execute(cwd, args, merged(defaults, options)),
  })
  const env = { GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0' }
  return gitWith({ env, options: OPTIONS, outputLimitBytes: OUTPUT_LIMIT_BYTES })
}

function merged(first: GitOptions, second: GitOptions): GitOptions {
  const options = [...(first.options ?? []), ...(second.options ?? [])]
  return { ...first, ...second, options, env: { ...first.env, ...second.env } }
}

/** Runs a command on any number of literal paths, in as many calls as they need. No paths give no output. */
export async function runOnPaths(git: Git, cwd: string, args: string[], paths: string[]): Promise<string> {
  let output = ''
  for (let end = 0; end < paths.length;) {
    const start = end
    for (let length = 0; end < paths.length && length < PATH_CHARACTERS_A_CALL; end++)
      length += `"${paths[end]}" `.length
    const options = { options: ['--literal-pathspecs'], raw: true }
    output += await git.run(cwd, [...args, '--', ...paths.slice(start, end)], options)
  }
  return output
}

/** Runs a command on a git folder alone. It is not put on record, since on a full disk git needs that room. */
export function runInGitFolder(git: Git, gitFolder: string, ...args: string[]): Promise<string> {
  return git.run(gitFolder, args, { env: { GIT_DIR: gitFolder }, unrecorded: true })
}

/** Splits the output of a command that was given `-z`. */
export function fieldsOf(output: string): string[] {
  return output.split('\0').slice(0, -1)
}

/** Each named attribute of each path. */
export async function attributesOf(
  git: Git,
  cwd: string,
  names: string[],
  paths: string[],
): Promise<Record<'path' | 'name' | 'value', string>[]> {
  const fields = fieldsOf(await runOnPaths(git, cwd, ['check-attr', '-z', ...names], paths))
  return fields.flatMap((path, at) =>
    at % 3 === 0 ? { path, name: fields[at + 1] ?? '', value: fields[at + 2] ?? '' } : [],
  )
}

/** The settings that `git config -z` lists, in order. A key with no value is true. */
export function settingsIn(listing: string): [key: string, value: string][] {
  return fieldsOf(listing).map((entry) => [entry.split('\n', 1)[0] ?? '', /\n(.*)/s.exec(entry)?.[1] ?? 'true'])
}

/** The output of a command that answers "none" by failing. */
export function answerOf(git: Git, cwd: string, args: string[]): Promise<string | null> {
  return git.run(cwd, args).catch((error: unknown) => (asGitError(error), null))
}

/** For a `catch`: throws again whatever is not git's own failure. */
export function asGitError(error: unknown): GitError {
  if (error instanceof GitError) return error
  throw error
}

export interface ListedWorktree {
  path: string
  /** Null if its HEAD is detached. */
  branch: string | null
}

/** The main one first. */
export async function worktreesOf(git: Git, cwd: string): Promise<ListedWorktree[]> {
  const listing = await git.run(cwd, ['worktree', 'list', '--porcelain'])
  return listing.split('\n\n').map((entry) => ({
    path: git.host.path.normalize(/^worktree (.*)$/m.exec(entry)?.[1] ?? ''),
    branch: /^branch refs\/heads\/(.*)$/m.exec(entry)?.[1] ?? null,
  }))
}
