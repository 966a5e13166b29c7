import { type CodexCard, codexCard } from '../../../shared/codex/panes.ts'
import { copiedHomeText } from '../../../shared/codex/words/copied-home.ts'
import { type CopiedHome, copiedFrom } from '../../codex/doctor/copied-home.ts'
import type { Gate } from '../../codex/recovery/start-gate.ts'
import { unlessAborted } from '../../hosts/sharing.ts'
import type { Preparation } from '../../panes/program.ts'
import type { CodexServices } from './codex-services.ts'

const FINDING_ID = 'stale-paths'

/** A pane's Codex would write into the home that its own was copied from. */
export class WouldWriteElsewhere extends Error {
  readonly card: CodexCard

  constructor({ home }: Gate, { original, conversations, database }: CopiedHome, hasFinding: boolean) {
    super(copiedHomeText(original, conversations.length))
    const paths = [database, home.host.path.join(home.path, 'config.toml')]
    this.card = {
      kind: 'failed',
      failure: { kind: 'copied-home', detail: this.message, paths },
      retryAt: null,
      finding: hasFinding ? { key: home.key, findingId: FINDING_ID } : null,
    }
  }
}

/**
 * In a copied home, has Codex correct the index, and rejects if it cannot. A new conversation is held back too, since
 * `/resume` reaches any other from there.
 */
export async function keepTurnsInHome(
  gate: Gate,
  { recovery, checks }: CodexServices,
  { signal, show }: Preparation,
): Promise<void> {
  const { home, supervisor } = gate
  const look = (): Promise<CopiedHome | null> => copiedFrom(recovery, home, supervisor.status.verdict)
  if (!(await look())) return
  show(codexCard({ kind: 'checking-home' }))
  const check = checks.of(home)
  const mend = async (): Promise<void> => {
    if ((await check.check()).some(({ id, fixable }) => id === FINDING_ID && fixable)) await check.mend()
  }
  // The repair is the home's, and goes on if the pane is closed.
  signal.throwIfAborted()
  await unlessAborted(mend(), signal)
  const copy = await look()
  if (copy) throw new WouldWriteElsewhere(gate, copy, checks.find({ key: home.key, findingId: FINDING_ID }) !== null)
  show(null)
}
