// The folder of an agent's sign-in and conversations, and the variable that chooses it.
import type { Account } from '../../../shared/conversations.ts'
import type { Host } from '../../hosts/host.ts'
import type { AccountRule } from './start-syntax.ts'
import type { Variables } from './stored-start.ts'

export async function accountOf(rule: AccountRule, host: Host, variables: Variables): Promise<Account> {
  const named = variables[rule.variable]
  const path = named ? host.path.resolve(named, rule.below) : host.path.resolve(await host.userHome(), rule.usual)
  return { hostId: host.id, path }
}

/** The usual folder is chosen by having no variable: naming it makes Claude Code look for another `.claude.json`. */
export async function variablesForAccount(rule: AccountRule, account: string, host: Host): Promise<Variables> {
  const real = (path: string): Promise<string> => host.realPath(path).catch(() => host.path.resolve(path))
  if ((await real(account)) === (await real((await accountOf(rule, host, {})).path))) return { [rule.variable]: null }
  return { [rule.variable]: rule.below ? host.path.dirname(account) : account }
}
