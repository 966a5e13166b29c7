// Tender may be started from another shell than last time, with another account or provider in its variables.
import { isFolder } from '../../hosts/answering.ts'
import type { Environment, Host } from '../../hosts/host.ts'
import { accountOf } from './account-folder.ts'
import type { StartSyntax } from './start-syntax.ts'
import { storableStart, type StoredStart, type Variables } from './stored-start.ts'

/** What is stored of the variables that an agent gets from the login. */
export function inheritedFrom(login: Environment, syntax: StartSyntax): StoredStart {
  const choosing = Object.entries(login).filter(([name]) => syntax.variables.test(name))
  const unset = syntax.account ? { [syntax.account.variable]: null } : {}
  return storableStart([], { ...unset, ...Object.fromEntries(choosing) }, syntax)
}

/**
 * What to add to today's login for a conversation that began with `inherited`. A variable that the user has changed
 * keeps its new value. The account does not, since the conversation is in the old one, unless that has been moved.
 */
export async function missingFrom(
  login: Environment,
  inherited: StoredStart,
  { account }: StartSyntax,
  host: Host,
): Promise<StoredStart> {
  const isMissing = (name: string): boolean => name !== account?.variable && !(name in login)
  const variables: Variables = Object.fromEntries(
    Object.entries(inherited.variables).filter(([name]) => isMissing(name)),
  )
  if (account) {
    const before = inherited.variables[account.variable] || null
    const hasChanged = before !== (login[account.variable] || null)
    if (hasChanged && (await isFolder(host.outsidePath((await accountOf(account, host, inherited.variables)).path))))
      variables[account.variable] = before
  }
  return { arguments: [], variables, omitted: inherited.omitted.filter(({ name }) => isMissing(name)) }
}
