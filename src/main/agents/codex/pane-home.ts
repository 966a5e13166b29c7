// The home and the index that a Codex pane's own arguments and variables choose.
import { SYSTEM_HOME_ID } from '../../../shared/codex/homes.ts'
import type { CodexOptions } from '../../../shared/codex/panes.ts'
import { choicesIn } from '../../codex/home/codex-arguments.ts'
import type { Home } from '../../codex/home/home.ts'
import type { Host } from '../../hosts/host.ts'
import type { StartPlace } from '../hand-over.ts'
import { type ChosenStart, variablesIn } from '../options/pane-start.ts'
import type { StartOptions } from '../options/start-options.ts'
import { withVariables } from '../options/stored-start.ts'
import type { CodexServices } from './codex-services.ts'

/** `path` is real. */
export function listedHomeAt({ homes }: CodexServices, host: Host, path: string): string | undefined {
  return homes.all.find(({ located }) => located?.host.id === host.id && located.path === path)?.names.id
}

/** Only the system's home gives way to the pane's `CODEX_HOME`. Any other was chosen by name. */
export async function locatePaneHome(
  { homes, recovery, loginEnvironment }: CodexServices,
  pane: { homeId: string; host: Host; cwd: string },
  start: Pick<ChosenStart, 'arguments' | 'variables'>,
): Promise<Home> {
  const { homeId, host, cwd } = pane
  const choices = choicesIn(start.arguments, cwd, host.path)
  if (homeId !== SYSTEM_HOME_ID) {
    const home = await homes.locate(homeId, host, cwd)
    if (home.host !== host) throw new Error(`The home ${home.path} and this workspace are on different systems.`)
    return start.arguments.length > 0 ? recovery.locate({ host, env: home.env, path: home.path, ...choices }) : home
  }
  const { CODEX_HOME, CODEX_SQLITE_HOME } = start.variables
  // The login's CODEX_SQLITE_HOME is for its own home.
  const own = {
    ...(CODEX_HOME !== undefined && {
      CODEX_HOME: CODEX_HOME && host.path.resolve(cwd, CODEX_HOME),
      CODEX_SQLITE_HOME: null,
    }),
    ...(CODEX_SQLITE_HOME !== undefined && { CODEX_SQLITE_HOME }),
  }
  return recovery.locate({ host, env: withVariables(host, await loginEnvironment(host), own), path: null, ...choices })
}

/** The home of a pane that has not been opened yet. */
export async function locateHomeFor(
  services: CodexServices,
  options: CodexOptions & StartOptions,
  { host, cwd }: StartPlace,
): Promise<Home> {
  const start = { arguments: [], variables: await variablesIn(options, host) }
  return locatePaneHome(services, { homeId: options.homeId, host, cwd }, start)
}

/** The pane's other variables. They are for its Codex alone, and not for those that Tender starts to look after the home. */
export function otherVariables({ variables }: ChosenStart): ChosenStart['variables'] {
  const { CODEX_HOME: _home, CODEX_SQLITE_HOME: _index, ...others } = variables
  return others
}
