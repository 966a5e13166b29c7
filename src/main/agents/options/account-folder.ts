// The folder of an agent's sign-in and conversations, and the variable that chooses it.
import type { Account } from '../../../shared/conversations.ts'
import type { Environment, Host } from '../../hosts/host.ts'
import type { AccountRule } from './start-syntax.ts'
import type { Variables } from './stored-start.ts'

export async function accountOf(rule: AccountRule, host: Host, variables: Variables): Promise<Account> {
  const named = variables[rule.variable]
  const path = named ? host.path.resolve(named, rule.below) : host.path.resolve(await host.userHome(), rule.usual)
  return { hostId: host.id, path }
}

/**
 * The login's variable is kept if it chooses the account, and otherwise the usual folder is chosen by having none. Claude
 * Code looks for another `.claude.json` with the variable than without it.
 */
export async function variablesForAccount(
  rule: AccountRule,
  account: string,
  host: Host,
  login: Environment,
): Promise<Variables> {
  const real = (path: string): Promise<string> => host.realPath(path).catch(() => host.path.resolve(path))
  const chooses = async (value: string | null): Promise<boolean> =>
    (await real(account)) === (await real((await accountOf(rule, host, { [rule.variable]: value })).path))
  for (const value of [login[rule.variable] || null, null]) if (await chooses(value)) return { [rule.variable]: value }
  // Where the account lies below the variable's folder, the user may have named either.
  const above = host.path.dirname(account)
  return { [rule.variable]: (await chooses(above)) ? above : account }
}
