import { CHILD_ID_VARIABLE, type Environment } from '../../hosts/host.ts'
import type { Home } from './home.ts'

/**
 * The environment for `codex login`. On a Linux desktop, a browser that is not running yet would start as a child of
 * Codex, and end with it. So Codex is told to start it in a session of its own, and without Tender's mark.
 */
export async function signInEnvironment({ host, env }: Home): Promise<Environment> {
  if (!(env.DISPLAY || env.WAYLAND_DISPLAY) || !(await host.which('setsid', env))) return env
  const commands: string[] = []
  // Codex splits the list at colons and each command at spaces, with no shell.
  for (const browser of [...(env.BROWSER?.split(':') ?? []), 'xdg-open']) {
    const [program] = browser.trim().split(/\s/)
    if (program && (await host.which(program, env)))
      commands.push(`setsid -f env -u ${CHILD_ID_VARIABLE} -u BROWSER ${browser}`)
  }
  return commands.length > 0 ? { ...env, BROWSER: commands.join(':') } : env
}
