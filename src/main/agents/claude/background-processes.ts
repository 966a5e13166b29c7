// `←` and `/background` start a daemon, and for each conversation a worker and the host of its terminal. All are in
// sessions of their own, and all have Claude Code's name.
import type { Leftover } from '../../../shared/processes.ts'
import { CLAUDE_HELPERS } from '../../../shared/words/agents.ts'
import type { Run } from '../../process/run.ts'

/** The native installer names the executable for its version. */
const NAME = /^(claude|\d+\.\d+\.\d+)/i

const HELPER_ARGUMENTS = / (daemon run|--bg-pty-host|--bg-spare|--session-id) /

/** Says whether a detached process is one of those. This only names it, and is no proof of whose it is. */
export async function backgroundProcess({ childId, pid, name }: Leftover, run: Run): Promise<Leftover['known']> {
  if (pid === null || !NAME.test(name)) return undefined
  const record = (await run.children.ledger.read()).records.find(({ id }) => id === childId)
  const command = record && (await run.hosts.get(record.hostId).commandOf(pid))
  return HELPER_ARGUMENTS.test(command?.words.join(' ') ?? '') ? CLAUDE_HELPERS : undefined
}
