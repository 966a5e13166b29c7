import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { resolve } from 'node:path'
import { isFolder } from '../main/hosts/answering.ts'
import { forOwnExecutable, ownEnvironment } from '../main/hosts/own-environment.ts'
import { ENDING_SIGNALS } from '../main/process/shutdown.ts'
import { type Context, EXIT, logToStderr } from './context.ts'

/** Supplied by whatever runs the CLI, since an installed app and a checkout find Electron in different ways. */
export interface Launcher {
  electron(): Promise<{ file: string; args: string[] }>
}

export interface OpenOptions {
  remoteDebuggingPort?: number
}

/** Runs the app in the foreground. The app is a run of its own and cleans up for itself, so it is not on record. */
export async function open(
  { shutdown }: Context,
  launcher: Launcher,
  folder: string | undefined,
  options: OpenOptions,
): Promise<number> {
  if (folder !== undefined && !(await isFolder(resolve(folder)))) {
    logToStderr(`${resolve(folder)} is not a folder.`)
    return EXIT.wrongCall
  }
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    logToStderr('There is no display, so the window cannot open. "tender status", "recover" and "codex" need none.')
    return EXIT.failed
  }
  const { file, args } = await launcher.electron()
  const env = forOwnExecutable(ownEnvironment())
  if (shutdown.begun) return EXIT.failed
  if (options.remoteDebuggingPort !== undefined) args.push(`--remote-debugging-port=${options.remoteDebuggingPort}`)
  if (folder !== undefined) args.push(`--folder=${resolve(folder)}`)

  const app = spawn(file, args, { env, stdio: ['ignore', 'inherit', 'inherit'] })
  const exited = once(app, 'exit') as Promise<[number | null, NodeJS.Signals | null]>
  // Forwards the first signal. On Windows that would kill the app at once, and the console's Ctrl-C reaches it anyway.
  if (process.platform !== 'win32') {
    let forwarded = false
    for (const signal of ENDING_SIGNALS) process.on(signal, () => (forwarded ||= app.kill(signal)))
  }
  shutdown.add('stop-children', 'wait for the app', () => exited)
  const [code, signal] = await exited
  if (signal && ENDING_SIGNALS.some((ending) => ending === signal)) await shutdown.endBy(signal)
  if (signal) logToStderr(`The app was ended by ${signal}.`)
  return code ?? EXIT.failed
}
