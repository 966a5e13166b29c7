import type { PanePhase, PaneSpec } from '../../shared/panes.ts'
import type { Exit } from '../../shared/processes.ts'
import type { Command, Host } from '../hosts/host.ts'
import type { PaneServices } from './pane-services.ts'

export interface Launch {
  command: Command
  standBy?: string
}

export interface Preparation {
  cwd: string
  signal: AbortSignal
  /** Says what the pane is waiting for. */
  show(phase: PanePhase): void
}

/** How one kind of pane comes by its command, and what its end means. */
export interface Program {
  prepare(preparation: Preparation): Promise<Launch>
  /**
   * Follows each `prepare`, once no process of it is left. `exit` is null if the user ended it, or it never ran. Gives
   * what the pane shows in the place of a plain exit.
   */
  finish?(exit: Exit | null, output: () => string, show: Preparation['show']): Promise<PanePhase | null>
}

/** A shell runs the user's profile itself, so its pane does not wait for the login environment. */
export function shellProgram(host: Host, services: PaneServices): Program {
  return {
    async prepare({ cwd }) {
      const env = await host.environment()
      const chosen = host.id === 'local' && services.settings().shell
      const { file, args } = host.defaultShell(chosen ? { ...env, SHELL: chosen } : env)
      const found = await host.which(chosen || file, env)
      if (!found) throw new Error(`The shell ${chosen || file} was not found. Choose another in Settings.`)
      return { command: { file: found, args: chosen && chosen !== file ? [] : args, cwd, env } }
    },
  }
}

export function commandProgram(
  { command }: PaneSpec & { command: string[] },
  host: Host,
  services: PaneServices,
): Program {
  return {
    async prepare({ cwd }) {
      const [name = '', ...args] = command
      const env = await services.loginEnvironment(host)
      const file = await host.which(/[\\/]/.test(name) ? host.path.resolve(cwd, name) : name, env)
      if (!file) throw new Error(`${name} was not found, or is not executable.`)
      return { command: { file, args, cwd, env } }
    },
  }
}
