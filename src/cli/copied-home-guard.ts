import { copiedHomeText, NOT_STARTED_ON_COPY } from '../shared/codex/words/copied-home.ts'
import { conversationsInReach } from '../main/codex/home/codex-arguments.ts'
import type { Recovery } from '../main/codex/recovery/recovery.ts'
import { copiedFrom, type CopiedHome } from '../main/codex/doctor/copied-home.ts'
import type { Gate } from '../main/codex/recovery/start-gate.ts'
import { findingsText } from './findings-report.ts'
import { fixCommandFor, makeWhole } from './mending.ts'

/**
 * If a Codex with these arguments could write into the home that this one was copied from, has Codex correct the index.
 * Rejects with the remedy if it cannot.
 */
export async function keepTurnsInHome(recovery: Recovery, { home, supervisor }: Gate, args: string[]): Promise<void> {
  const reach = conversationsInReach(args)
  if (reach !== 'any' && reach.length === 0) return
  const look = async (): Promise<CopiedHome | null> => {
    const copy = await copiedFrom(recovery, home, supervisor.status.verdict)
    return reach === 'any' || copy?.conversations.some(({ id }) => reach.includes(id)) ? copy : null
  }
  if (!(await look())) return
  const { findings } = await makeWhole(recovery, home, supervisor)
  const copy = await look()
  if (!copy) return
  // A damaged index has no finding about its paths, and its own remedy is the same.
  const remedies = findings.filter(({ id }) => id === 'stale-paths' || id === 'damaged-database:index')
  const text = findingsText(remedies, fixCommandFor(recovery, home, home.path))
  throw new Error(`${NOT_STARTED_ON_COPY}\n\n${text || copiedHomeText(copy.original, copy.conversations.length)}`)
}
