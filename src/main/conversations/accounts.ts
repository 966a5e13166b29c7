import type { Account } from '../../shared/conversations.ts'
import type { Hosts } from '../hosts/hosts.ts'
import type { AccountSearch, ConversationReader } from './reader.ts'

export interface AgentAccount {
  agent: string
  account: Account
}

/**
 * The accounts that the variables of each search imply, and those that a reader knows of besides. Each is given once, by
 * its real path. One that does not exist, or cannot be reached now, keeps the path that names it.
 */
export async function findAccounts(
  readers: ConversationReader[],
  searches: AccountSearch[],
  hosts?: Pick<Hosts, 'get'>,
): Promise<AgentAccount[]> {
  async function accountsOf(reader: ConversationReader, search: AccountSearch): Promise<AgentAccount[]> {
    const named = [await reader.accountOf(search.host, search.env), ...((await reader.otherAccounts?.(search)) ?? [])]
    const realPath = async ({ hostId, path }: Account): Promise<string | undefined> =>
      (hostId === search.host.id ? search.host : hosts?.get(hostId))?.realPath(path)
    const paths = await Promise.all(named.map((account) => realPath(account).catch(() => undefined)))
    return named.map(({ hostId, path }, at) => ({ agent: reader.agent, account: { hostId, path: paths[at] ?? path } }))
  }
  const found = await Promise.all(searches.flatMap((search) => readers.map((reader) => accountsOf(reader, search))))
  return distinct(found.flat())
}

export function keyOf({ agent, account }: AgentAccount): string {
  return JSON.stringify([agent, account.hostId, account.path])
}

export function distinct<T extends AgentAccount>(accounts: T[]): T[] {
  return [...new Map(accounts.map((one) => [keyOf(one), one])).values()]
}
