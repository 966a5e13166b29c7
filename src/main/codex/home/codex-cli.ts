import { stripVTControlCharacters } from 'node:util'
import type { Children } from '../../process/children.ts'
import { type Result, runChild } from '../../process/run-child.ts'
import { CodexError, describeExit } from './failure.ts'
import type { Home } from './home.ts'
import { withoutRejectedValues } from './rejected-values.ts'

/** These commands take a few hundredths of a second. A virus scanner can hold a first start up for many seconds. */
const COMMAND_MS = 30_000

const LAST_OLD_MINOR_VERSION = 146

/** Codex 0.146.0 and before, or any later one. They fail in different ways, and mend different things. */
export type Generation = 'old' | 'new'

/** A Codex that is known to start. */
export interface WorkingCodex {
  executable: string
  generation: Generation
  /** Only for commands that open no index. */
  run(args: string[]): Promise<Result>
}

/** Asks Codex for its version. Rejects with a `CodexError` in Codex's words if it does not start. */
export async function tryCodex(children: Children, home: Home, executable: string): Promise<WorkingCodex> {
  const { host, env } = home
  const run = (args: string[]): Promise<Result> => {
    // At the root, no project's configuration applies.
    const command = { file: executable, args, cwd: host.path.parse(home.path).root, env }
    const spec = { host, command, subject: home.key, label: `Checking ${home.path}`, isQuery: args[0] !== 'logout' }
    return runChild(children, spec, COMMAND_MS)
  }
  const result = await run(['--version'])
  if (result.code !== 0) throw new CodexError('exits', complaintIn(result), [executable])
  const minor = Number(/codex-cli 0\.(\d+)\./.exec(result.stdout)?.[1])
  // A build from source calls itself 0.0.0.
  return { executable, run, generation: minor > 0 && minor <= LAST_OLD_MINOR_VERSION ? 'old' : 'new' }
}

/** Why a command failed, in one line. What Codex quotes from a file is left out: it may hold a secret. */
export function complaintIn(result: Result): string {
  if (result.timedOut) return `Codex did not answer within ${COMMAND_MS / 1000} s.`
  const stderr = withoutRejectedValues(stripVTControlCharacters(result.stderr))
  const [text = ''] = stderr.split(/^.*TOML parse error at line/m)
  const lines = text.split('\n').map((line) => line.trim().replace(/^\d+: /, ''))
  const errorAt = lines.findIndex((line) => /^\w*Error\b/.test(line))
  const kept: string[] = []
  for (const line of lines.slice(Math.max(0, errorAt))) {
    const isNoise = /^(at |WARNING: |Caused by:|Node\.js v|$)/.test(line)
    if (!isNoise && !kept.some((earlier) => earlier.includes(line))) kept.push(line.replace(/^Error: /, ''))
  }
  return kept.join(': ').replaceAll(': in `', ' in `').slice(0, 500) || describeExit(result)
}
