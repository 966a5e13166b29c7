// The accounts whose conversations are indexed. The app, and each shell that runs the command, have variables of their
// own, so every account that any of them has named is remembered. That is kept apart from the index, which may be deleted.
import { join } from 'node:path'
import * as z from 'zod'
import { ignoreFullDisk } from '../../shared/errors.ts'
import { type AgentAccount, distinct, keyOf } from '../conversations/accounts.ts'
import { NotAnsweringError } from '../hosts/answering.ts'
import type { Hosts } from '../hosts/hosts.ts'
import { unlessAborted } from '../hosts/sharing.ts'
import { readStored, writeStored } from '../storage/stored-file.ts'
import type { AccountToIndex } from './update.ts'

const accountSchema = z.object({ agent: z.string(), account: z.object({ hostId: z.string(), path: z.string() }) })
const FORMAT = { schema: z.object({ accounts: z.array(accountSchema) }), frozen: true }

export interface NamedAccounts {
  /** Those that the variables and Tender's settings name now. */
  found: AgentAccount[]
  /** Those that agents in panes have used. */
  seen?: AgentAccount[]
  /** The paths of those that the user has taken out of Tender. */
  removed?: string[]
}

/** Each account once, by its real path. */
export async function knownAccounts(
  dataFolder: string,
  hosts: Hosts,
  { found, seen = [], removed = [] }: NamedAccounts,
  signal: AbortSignal,
): Promise<AccountToIndex[]> {
  const file = join(dataFolder, 'history-accounts.json')
  const stored = await readStored(file, FORMAT)
  if (stored.kind === 'unreadable') throw new Error(stored.cause)
  const before = stored.kind === 'found' ? stored.value.accounts : []
  const others = [...before, ...seen].filter(({ account }) => !removed.includes(account.path))
  const resolving = Promise.all(distinct([...others, ...found]).map((one) => resolved(hosts, one)))
  const known = distinct(await unlessAborted(resolving, signal))
  const accounts = known.map(({ agent, account }) => ({ agent, account }))
  if (accounts.map(keyOf).join() !== before.map(keyOf).join())
    await writeStored(file, FORMAT, { accounts }).catch(ignoreFullDisk)
  return known
}

async function resolved(hosts: Hosts, { agent, account }: AgentAccount): Promise<AccountToIndex> {
  try {
    const path = await hosts.get(account.hostId).realPath(account.path)
    return { agent, account: { hostId: account.hostId, path }, isAnswering: true }
  } catch (error) {
    // Any other failure is met again, and named, when the account is listed.
    return { agent, account, isAnswering: !(error instanceof NotAnsweringError) }
  }
}
