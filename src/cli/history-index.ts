// The command's use of the history's index, and the forms in which it prints a conversation's facts.
import pLimit from 'p-limit'
import { READERS } from '../main/app/readers.ts'
import { findAccounts } from '../main/conversations/accounts.ts'
import { HistoryIndex, needsRebuild, type UpdateReport } from '../main/history/history-index.ts'
import type { NamedAccounts } from '../main/history/known-accounts.ts'
import { isFolder } from '../main/hosts/answering.ts'
import { type Hosts, systemHosts } from '../main/hosts/hosts.ts'
import { dataFolder } from '../main/storage/data-folder.ts'
import { messageOf } from '../shared/errors.ts'
import type { ConversationSummary } from '../shared/history/history.ts'
import { HISTORY_WORDS } from '../shared/words/history.ts'
import { type Context, EXIT, logToStderr, readSettings } from './context.ts'
import { CLEAR_LINE, printable } from './text.ts'

/** An update that is over sooner shows no progress. */
const QUIET_MS = 1000
const UNREADABLE_NAMED = 20

/** Each check is a process, and waits for seconds if its mount is dead. */
const FOLDERS_AT_ONCE = 32

export interface UpdatedHistory<T> {
  index: HistoryIndex
  answer: T
  /** A failure if the update stopped early, since the answer may then lack something. */
  status: number
}

/** Brings the index up to date, and asks it. If only the question meets damage, both are done again. */
export async function askHistory<T>(
  context: Context,
  ask: (index: HistoryIndex) => Promise<T>,
): Promise<UpdatedHistory<T>> {
  const { installation, shutdown } = context
  const hosts = systemHosts()
  const index = new HistoryIndex({ dataFolder: dataFolder(), hosts, installation, updatesInBackground: false })
  shutdown.add('release', 'close the history', () => index.close())
  for (let isLastTry = false; ; isLastTry = true) {
    const status = await update(context, index, hosts)
    try {
      return { index, answer: await ask(index), status }
    } catch (error) {
      if (isLastTry || !needsRebuild(error)) throw error
    }
  }
}

async function update(context: Context, index: HistoryIndex, hosts: Hosts): Promise<number> {
  const { stderr } = process
  const startedAt = performance.now()
  let [tries, isShown] = [0, false]
  const accounts = async (): Promise<NamedAccounts> => {
    // The app deletes the index when it is turned off, which must not start it anew here.
    if (!(await (tries++ === 0 ? context.settings() : readSettings())).historyIndex) throw new Error(HISTORY_WORDS.off)
    const search = { host: hosts.local, env: await hosts.local.environment(), dataFolder: dataFolder() }
    return { found: await findAccounts(READERS, [search], hosts) }
  }
  const onStep = ({ progress }: UpdateReport): void => {
    if (!stderr.isTTY || performance.now() - startedAt < QUIET_MS) return
    stderr.write(CLEAR_LINE + HISTORY_WORDS.progress(progress))
    isShown = true
  }
  try {
    const unreadable = await index.update(accounts, onStep).finally(() => isShown && stderr.write(CLEAR_LINE))
    for (const item of unreadable.slice(0, UNREADABLE_NAMED)) logToStderr(printableLine(HISTORY_WORDS.unreadable(item)))
    if (unreadable.length > UNREADABLE_NAMED)
      logToStderr(HISTORY_WORDS.moreUnreadable(unreadable.length - UNREADABLE_NAMED))
    return EXIT.success
  } catch (error) {
    const isOff = messageOf(error) === HISTORY_WORDS.off
    if (isOff) await index.delete()
    if (isOff || context.shutdown.begun) throw error
    logToStderr(printableLine(HISTORY_WORDS.failed(messageOf(error))))
    return EXIT.failed
  }
}

export function labelOf(agent: string): string {
  return READERS.find((reader) => reader.agent === agent)?.label ?? agent
}

export function printableLine(text: string): string {
  return printable(text.replace(/[\t\n\r]/g, ' '))
}

/** `JSON.stringify` leaves the control characters from DEL on as they are. */
export function printableJson(value: unknown, indent?: number): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  return JSON.stringify(value, null, indent).replace(/[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, escaped)
}

/** The facts of each conversation, as `--json` gives them. A folder that cannot be checked counts as existing. */
export function summariesJson(summaries: ConversationSummary[]): Promise<object[]> {
  const hosts = systemHosts()
  const checks = new Map<string, Promise<boolean>>()
  const exists = async (hostId: string, folder: string): Promise<boolean> => {
    const path = hosts.get(hostId).outsidePath(folder)
    if (!checks.has(path)) checks.set(path, isFolder(path))
    return (await checks.get(path)) ?? true
  }
  return pLimit(FOLDERS_AT_ONCE).map(
    summaries,
    async ({ conversation: { id, agent, account }, title, folder, branch, updatedAt }) => ({
      id,
      agent,
      account: account.path,
      title,
      folder,
      folderExists: folder !== null && (await exists(account.hostId, folder).catch(() => true)),
      branch,
      updatedAt: new Date(updatedAt).toJSON(),
    }),
  )
}
