import type { FileHolder } from '../../../shared/codex/findings.ts'
import { paneLabel, recordedPaneLabel } from '../../../shared/codex/words/findings.ts'
import { processesHolding } from './open-files.ts'
import type { Host } from '../../hosts/host.ts'
import { processTableOf } from '../../process/process-table.ts'
import type { Run } from '../../process/run.ts'

/** What the window calls a pane now. Undefined for one that it does not have. */
export type NameOfPane = (paneId: string) => string | undefined

/**
 * The processes that have a file open, each with the pane that it runs in, if any. The ledger tells that, so a command
 * can name the app's panes too. A daemon that a pane began has a session of its own, and is in no pane.
 */
export async function namedHolders(run: Run, host: Host, path: string, nameOfPane?: NameOfPane): Promise<FileHolder[]> {
  const holders = await processesHolding(host, path)
  if (holders.length === 0) return []
  const [{ records }, living] = await Promise.all([run.children.ledger.read(), processTableOf(host).processes()])
  const panes = records.filter(
    ({ role, hostId, leader }) =>
      role === 'pane' &&
      hostId === host.id &&
      living.some(({ pid, start }) => pid === leader.pid && start === leader.start),
  )
  return holders.map(({ pid, name, session }) => {
    const record = panes.find((pane) => pane.session === session)
    if (!record) return { pid, name, pane: null }
    const { subject: id, label, workspace } = record
    const shown = nameOfPane?.(id)
    return { pid, name, pane: { id, label: shown ? paneLabel(shown) : recordedPaneLabel(label, id, workspace) } }
  })
}
