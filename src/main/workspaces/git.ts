import { GIT_ERRORS } from '../../shared/words/removal.ts'
import type { Environment, Host } from '../hosts/host.ts'
import type { ChildSpec } from '../process/children.ts'
import type { Run } from '../process/run.ts'
import { type Result, runChild } from '../process/run-child.ts'

/** Enough to check out, or to delete, a very large tree. */
const GIT_TIMEOUT_MS = 600_000

/** Set when Tender is started from a hook or an alias. They would point git at another repository. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/

/** The commands that only read. */
const QUERY = /^(status|rev-parse|rev-list|show-ref|check-ref-format|worktree list) /

type Purpose = Partial<Pick<ChildSpec, 'subject' | 'workspace' | 'admit'>>

export interface Git {
  host: Host
  /** For a question that git answers with its exit status. */
  attempt(cwd: string, args: string[], purpose?: Purpose): Promise<Result>
  /** The output without its last line break. Rejects with git's own words. */
  output(cwd: string, args: string[], purpose?: Purpose): Promise<string>
}

export async function findGit(run: Run, hostId: string, userEnv: Environment): Promise<Git> {
  const host = run.hosts.get(hostId)
  const file = await host.which('git', userEnv)
  if (file === null) throw new Error(GIT_ERRORS.noGit)
  const kept = Object.entries(userEnv).filter(([name]) => !REPOSITORY_VARIABLES.test(name))
  const env = { ...Object.fromEntries(kept), GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0' }

  const attempt: Git['attempt'] = async (cwd, args, purpose) => {
    // The file system monitor is a daemon, which would stay behind in the folder.
    const command = { file, args: ['-c', 'core.fsmonitor=', ...args], cwd, env }
    const spec = {
      host,
      command,
      subject: 'git',
      label: `git ${args[0]}`,
      isQuery: QUERY.test(args.join(' ')),
      ...purpose,
    }
    const result = await runChild(run.children, spec, GIT_TIMEOUT_MS)
    if (result.timedOut) throw new Error(GIT_ERRORS.timedOut(args[0] ?? ''))
    return result
  }
  return {
    host,
    attempt,
    async output(cwd, args, purpose) {
      const { code, stdout, stderr } = await attempt(cwd, args, purpose)
      if (code !== 0) throw new Error(GIT_ERRORS.failed(args[0] ?? '', stderr))
      return stdout.replace(/\n$/, '')
    },
  }
}
