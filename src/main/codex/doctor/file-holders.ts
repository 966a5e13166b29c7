import type { FileHolder } from '../../../shared/codex/findings.ts'
import type { Host, ProcessEntry } from '../../hosts/host.ts'
import { processTableOf } from '../../process/process-table.ts'
import type { Run } from '../../process/run.ts'

/** Both print the fields `pPID`, `aACCESS` and `nPATH`, and fail over any process that ends or that they may not see. */
const IN_PROC = `cd /proc && find [0-9]*/fd -maxdepth 1 '(' -lname '*.sqlite' -o -lname '*.jsonl' ')' -printf 'p%h\\0a%M\\0n%l\\0'; exit 0`
const BY_LSOF = '/usr/sbin/lsof -wlnP -F0an -u "$(id -u)"; exit 0'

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
  const children = records.filter(
    ({ hostId, leader }) =>
      hostId === host.id && living.some(({ pid, start }) => pid === leader.pid && start === leader.start),
  )
  return holders.flatMap(({ pid, name, session }): FileHolder | [] => {
    const record = children.find((child) => child.session === session)
    // It ends by itself within moments, and is not the user's to quit.
    if (record?.role === 'call') return []
    if (record?.role !== 'pane') return { pid, name, pane: null }
    const { subject: id, label, workspace } = record
    const shown = nameOfPane?.(id)
    // For the terminal, with the name that the pane started with, and enough of its id for `tender pane close`.
    const recorded = `the Tender pane "${label}" (${id.slice(0, 8)})${workspace === null ? '' : ` in ${workspace}`}`
    return { pid, name, pane: { id, label: shown ? `the pane "${shown}"` : recorded } }
  })
}

/**
 * The databases and conversations that other processes of this user have open, each with their PIDs. Windows has no
 * such listing, and itself refuses to move an open file.
 */
export async function openFilesOn(host: Host, { forWriting = false } = {}): Promise<Map<string, Set<number>>> {
  const open = new Map<string, Set<number>>()
  const system = host.id === 'local' ? process.platform : 'linux'
  if (system === 'win32') return open
  let [pid, writes] = [0, false]
  for (const field of (await host.exec('/bin/sh', ['-c', system === 'darwin' ? BY_LSOF : IN_PROC])).split(/\0\n?/)) {
    const value = field.slice(1)
    if (field.startsWith('p')) pid = Number.parseInt(value)
    // A link in /proc has the descriptor's access as its mode. lsof says `u` for both reading and writing.
    if (field.startsWith('a')) writes = /[wu]/.test(value)
    const isOurs = host.id === 'local' && pid === process.pid
    if (field.startsWith('n') && !isOurs && (writes || !forWriting))
      open.set(value, (open.get(value) ?? new Set<number>()).add(pid))
  }
  return open
}

export async function processesHolding(host: Host, path: string): Promise<ProcessEntry[]> {
  const pids = (await openFilesOn(host)).get(await host.realPath(path))
  if (!pids) return []
  const processes = await processTableOf(host).processes()
  return processes.filter(({ pid }) => pids.has(pid))
}
