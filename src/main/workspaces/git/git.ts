import { ignoreFullDisk } from '../../../shared/errors.ts'
import { GIT_ERRORS } from '../../../shared/words/removal.ts'
import type { Environment, Host } from '../../hosts/host.ts'
import type { ChildSpec } from '../../process/children.ts'
import type { Run } from '../../process/run.ts'
import { type JobOptions, type Result, runChild } from '../../process/run-child.ts'

/** Enough to check out, or to delete, a very large tree. */
const GIT_TIMEOUT_MS = 600_000

/** Set when Tender is started from a hook or an alias. They would point git at another repository or config. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|CONFIG)$/

/** The commands that only read. */
const QUERY =
  /^(status|rev-parse|rev-list|show-ref|check-ref-format|worktree list|ls-files|check-ignore|symbolic-ref|merge-base|for-each-ref|cat-file|log) /

/** The file system monitor is a daemon, which would stay behind in the folder. */
const OPTIONS = ['-c', 'core.fsmonitor=']

/**
 * Keeps a command that only reads from running hooks and signature programs, from writing a shared index, and from
 * fetching what a partial clone lacks. One that compares working files also needs `withoutPrograms`, for the filters.
 */
export const NO_PROGRAMS = {
  options: ['-c', 'core.hooksPath=/dev/null', '-c', 'log.showSignature=false', '-c', 'core.splitIndex=false'],
  // A git that does not know the first variable starts a fetch, which the second leaves without a transport.
  env: { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '', TENDER_EMPTY: '' },
}

/** Half of what a command line holds on Windows. */
const PATH_CHARACTERS_A_CALL = 16_000

interface Purpose extends Partial<Pick<ChildSpec, 'subject' | 'workspace' | 'admit'>>, JobOptions {
  /** More variables. */
  env?: Environment
  /** Git's own options, which go before the subcommand. */
  options?: string[]
}

export interface Git {
  host: Host
  /** For a question that git answers with its exit status. */
  attempt(cwd: string, args: string[], purpose?: Purpose): Promise<Result>
  /** The output without its last line break. Rejects with git's own words. */
  output(cwd: string, args: string[], purpose?: Purpose): Promise<string>
  /** The whole output of a command that changes nothing and takes no lock. It is not put on record, and so costs less. */
  look(cwd: string, args: string[]): Promise<string>
  /**
   * The output of a short command that is not put on record. It is for undoing, which has to work on a full disk and
   * while Tender quits, when no child can be put on record.
   */
  unrecorded(cwd: string, args: string[], env?: Environment): Promise<string>
}

/** `signal` ends its looks. */
export async function findGit(run: Run, hostId: string, userEnv: Environment, signal?: AbortSignal): Promise<Git> {
  const host = run.hosts.get(hostId)
  const file = await host.which('git', userEnv)
  if (file === null) throw new Error(GIT_ERRORS.noGit)
  const kept = Object.entries(userEnv).filter(([name]) => !REPOSITORY_VARIABLES.test(name))
  const env = { ...Object.fromEntries(kept), GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0' }

  const attempt: Git['attempt'] = async (cwd, args, { env: more, options = [], ...purpose } = {}) => {
    const isQuery = QUERY.test(args.join(' '))
    const guard = isQuery ? NO_PROGRAMS : { options: [], env: {} }
    const all = [...OPTIONS, ...guard.options, ...options, ...args]
    const command = { file, args: all, cwd, env: { ...env, ...guard.env, ...more } }
    const spec = {
      host,
      command,
      subject: 'git',
      label: `git ${args[0]}`,
      isQuery,
      // A full disk is when people remove worktrees. What runs in a workspace still needs its record.
      onUnrecorded: purpose.admit ? undefined : ignoreFullDisk,
      ...purpose,
    }
    const result = await runChild(run.children, spec, GIT_TIMEOUT_MS)
    if (result.timedOut) throw new Error(GIT_ERRORS.timedOut(args[0] ?? ''))
    return result
  }
  return {
    host,
    attempt,
    look: (cwd, args) =>
      host.exec(file, ['-C', cwd, ...OPTIONS, ...NO_PROGRAMS.options, '--literal-pathspecs', ...args], {
        env: { ...env, ...NO_PROGRAMS.env },
        inherit: false,
        signal,
      }),
    unrecorded: (cwd, args, more) =>
      host.exec(file, ['-C', cwd, ...OPTIONS, ...args], {
        env: { ...env, ...more },
        inherit: false,
        timeoutMs: GIT_TIMEOUT_MS,
      }),
    async output(cwd, args, purpose) {
      const { code, stdout, stderr } = await attempt(cwd, args, purpose)
      if (code !== 0) throw new Error(GIT_ERRORS.failed(args[0] ?? '', stderr))
      return stdout.replace(/\n$/, '')
    },
  }
}

/** The output of a look at any number of paths, in as many calls as they need. No paths give no output. */
export async function lookAtPaths(git: Git, cwd: string, args: string[], paths: string[]): Promise<string> {
  let output = ''
  for (let end = 0; end < paths.length;) {
    const start = end
    for (let length = 0; end < paths.length && length < PATH_CHARACTERS_A_CALL; end++)
      length += `"${paths[end]}" `.length
    output += await git.look(cwd, [...args, '--', ...paths.slice(start, end)])
  }
  return output
}

/** Splits the output of a command that was given `-z`. */
export function fieldsOf(output: string): string[] {
  return output.split('\0').slice(0, -1)
}

/** The output of a command that answers "none" by failing. */
export async function answerOf(git: Git, cwd: string, args: string[]): Promise<string | null> {
  const { code, stdout } = await git.attempt(cwd, args)
  return code === 0 ? stdout.trim() : null
}

export interface ListedWorktree {
  path: string
  /** Null if its HEAD is detached. */
  branch: string | null
  isLocked: boolean
}

/** The main one first. */
export async function worktreesOf(git: Git, cwd: string): Promise<ListedWorktree[]> {
  const listing = await git.output(cwd, ['worktree', 'list', '--porcelain'])
  return listing.split('\n\n').map((entry) => ({
    path: git.host.path.normalize(/^worktree (.*)$/m.exec(entry)?.[1] ?? ''),
    branch: /^branch refs\/heads\/(.*)$/m.exec(entry)?.[1] ?? null,
    isLocked: /^locked/m.test(entry),
  }))
}
