import { ignoreFullDisk, type Log } from '../../shared/errors.ts'
import type { Environment, Host } from '../hosts/host.ts'
import { withoutLaunchingTerminal } from '../hosts/launching-terminal.ts'
import { parseVariables, withoutShellState } from '../hosts/variables.ts'
import type { Children } from './children.ts'
import { randomId } from './identity.ts'
import { runChild } from './run-child.ts'

/** A profile that waits for input or for the network must not keep an agent from starting. */
export const LOGIN_TIMEOUT_MS = 10_000

/**
 * Reads the environment of the user's login shell, which an app started from the Dock does not have.
 * A variable that Tender was started with wins, except PATH, where the login's entries come first.
 * If the shell is too slow, `env` is only what Tender inherited.
 */
export async function askLoginShell(
  children: Children,
  host: Host,
  log: Log,
  timeoutMs = LOGIN_TIMEOUT_MS,
): Promise<{ env: Environment; timedOut: boolean }> {
  const inherited = withoutLaunchingTerminal(await host.environment())
  const { file } = host.defaultShell(inherited)
  // Profiles print banners, so the answer stands between markers. NUL separators keep multi-line values whole.
  const marker = randomId()
  const args = host.loginArguments(file, `printf ${marker}; /usr/bin/env -0; printf ${marker}`)
  if (!args) return { env: inherited, timedOut: false }

  const command = { file, args, cwd: '/', env: inherited }
  const spec = { host, command, subject: 'login', label: 'Login shell', onUnrecorded: ignoreFullDisk }
  const result = await runChild(children, spec, timeoutMs)
  const [, listing, after] = result.stdout.split(marker)
  // An interactive shell ignores SIGTERM, so after a timeout it may still report what half a profile has set.
  if (result.timedOut || listing === undefined || after === undefined) {
    // A shell quotes the line that it rejects, which may set a secret.
    const cause = result.timedOut ? 'it took too long' : result.stderr.replace(/=.+/g, '=…')
    log(`${file} did not report its environment: ${cause}`)
    return { env: inherited, timedOut: result.timedOut }
  }
  const login = withoutShellState(parseVariables(listing))
  const folders = [login.PATH, inherited.PATH].flatMap((path) => path?.split(host.path.delimiter) ?? [])
  const PATH = [...new Set(folders)].join(host.path.delimiter)
  return { env: { ...login, ...inherited, PATH }, timedOut: false }
}
