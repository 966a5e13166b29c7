// Finds an agent that was typed into a shell among the pane's processes.
import type { Host, ProcessCommand } from '../../hosts/host.ts'
import type { PaneProcess } from '../../panes/pane-process.ts'
import { isSuspended } from '../../panes/shell-jobs.ts'
import type { StartSyntax } from './start-syntax.ts'

const RUNTIME = /(^|[\\/])(node(js)?|bun)(\.exe)?$/i

/** Outside Linux, each costs a call of another program. */
const MOST_PROCESSES = 40

export interface AgentProcess extends ProcessCommand {
  pid: number
  /** Its executable or script, as it was named. */
  program: string
  args: string[]
  /** What was typed in front of `args`, where its adapter knows better than the process. */
  command?: string[]
  /** The first process of its job, if that is another: npx, a sandbox, or a script of the user's. */
  wrapper: ProcessCommand | null
}

export function namesAgent(word: string, syntax: StartSyntax): boolean {
  return syntax.program.test(word.replaceAll('\\', '/'))
}

/** Null if there is none, or if several jobs run one and it is not known which is meant. */
export async function findAgentProcess(
  { child }: PaneProcess,
  host: Host,
  syntax: StartSyntax,
): Promise<AgentProcess | null> {
  const { owned } = await child.survey()
  // An agent may start itself again with arguments of its own, so the first of a job counts.
  const ordered = owned.toSorted((a, b) => Number(b.pid === b.group) - Number(a.pid === a.group) || a.pid - b.pid)
  const read = await Promise.all(
    ordered.slice(0, MOST_PROCESSES).map(async (entry) => ({ ...entry, command: await host.commandOf(entry.pid) })),
  )
  const jobs = new Map<number, AgentProcess>()
  for (const { pid, group, command } of read) {
    if (!command || jobs.has(group)) continue
    const { words } = command
    const at = RUNTIME.test(words[0] ?? '') ? words.findIndex((word, index) => index > 0 && !word.startsWith('-')) : 0
    const program = words[at] ?? ''
    if (!namesAgent(program, syntax) || (await isSuspended(host, pid))) continue
    const isFirst = pid === group || group === child.record.leader.pid
    const wrapper = isFirst ? null : (read.find((entry) => entry.pid === group)?.command ?? null)
    jobs.set(group, { ...command, pid, program, args: words.slice(at + 1), wrapper })
  }
  const [only, another] = jobs.values()
  return another ? null : (only ?? null)
}
