// The folder of an agent's sign-in and conversations, and the variable that chooses it.
import type { Host } from '../../hosts/host.ts'
import type { StartSyntax } from './start-syntax.ts'
import type { Variables } from './stored-start.ts'

type AccountRule = NonNullable<StartSyntax['account']>

export async function accountFolder(rule: AccountRule, variables: Variables, host: Host): Promise<string> {
  const named = variables[rule.variable]
  return named ? host.path.join(named, rule.below) : host.path.join(await host.userHome(), rule.usual)
}

/** The usual folder is chosen by having no variable: naming it makes Claude Code look for another `.claude.json`. */
export async function variablesForAccount(rule: AccountRule, account: string, host: Host): Promise<Variables> {
  const real = (path: string): Promise<string> => host.realPath(path).catch(() => host.path.resolve(path))
  if ((await real(account)) === (await real(await accountFolder(rule, {}, host)))) return { [rule.variable]: null }
  return { [rule.variable]: rule.below ? host.path.dirname(account) : account }
}
