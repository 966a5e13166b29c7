import { posix } from 'node:path'
import { joinCommandLine, withoutAssignedValue } from '../../shared/command-line.ts'
import type { PaneSpec } from '../../shared/panes.ts'
import type { Command, Environment, Host } from '../hosts/host.ts'
import { withoutLaunchingTerminal } from '../hosts/launching-terminal.ts'
import type { LoginEnvironments } from '../process/environments.ts'
import type { Program } from './program.ts'

/** The user's shell. It runs their profile itself, so its pane does not wait for the login environment. */
export function shellProgram(host: Host, shellSetting: () => string): Program {
  return {
    startsWhenRestored: true,
    title: (terminalTitle) => terminalTitle || 'Shell',
    async prepare({ cwd }) {
      const env = withoutLaunchingTerminal(await host.environment())
      return { command: await findShell(host, shellSetting(), cwd, env), isShell: true }
    },
  }
}

/** The command that starts the user's shell. `setting` is the one that they chose for this system, or empty. */
export async function findShell(host: Host, setting: string, cwd: string, env: Environment): Promise<Command> {
  const chosen = host.id === 'local' && setting
  const { file, args } = host.defaultShell(chosen ? { ...env, SHELL: chosen } : env)
  const found = await host.which(chosen || file, env)
  if (!found) throw new Error(`The shell ${chosen || file} was not found. Choose another in Settings.`)
  // Programs such as tmux and vim start the shell that this names. Windows has no such variable.
  const named = host.path === posix ? { ...env, SHELL: found } : env
  return { file: found, args: chosen && chosen !== file ? [] : args, cwd, env: named }
}

export function commandProgram(
  { command, timeLimitSeconds }: PaneSpec & { kind: 'command' },
  host: Host,
  loginEnvironment: LoginEnvironments,
): Program {
  return {
    startsWhenRestored: false,
    title: () => joinCommandLine(command),
    prepare: async ({ cwd }) => ({
      command: await findCommand(host, command, cwd, await loginEnvironment(host)),
      timeLimitMs: timeLimitSeconds && timeLimitSeconds * 1000,
    }),
  }
}

/** Looks a program up on the PATH, or from `cwd` if it is a path. Throws if it is not there. */
export async function findCommand(host: Host, words: string[], cwd: string, env: Environment): Promise<Command> {
  const [name = '', ...args] = words
  const file = await host.which(/[\\/]/.test(name) ? host.path.resolve(cwd, name) : name, env)
  if (!file) throw new Error(`${withoutAssignedValue(name)} was not found, or is not executable.`)
  return { file, args, cwd, env }
}
