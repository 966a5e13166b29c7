import { constants } from 'node:os'
import type { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { type IPty, spawn } from 'node-pty'
import type { Size } from '../../shared/panes.ts'
import type { Exit } from '../../shared/processes.ts'
import { requireFolder } from '../hosts/answering.ts'
import type { HeldCommand } from '../hosts/host.ts'
import { foregroundGroupOf } from '../hosts/linux/proc-files.ts'
import { isProvenGone } from '../hosts/local.ts'
import type { Held, Spawner } from '../process/children.ts'
import { followConPty } from './conpty.ts'
import { drainBeforeEnd } from './pty-drain.ts'
import { PtyWriter } from './pty-writer.ts'

/** node-pty drops unread output 200 ms after the child's exit, so a paused pty polls for the exit more often. */
const EXIT_WATCH_MS = 25

/** macOS gives no name once the first program of a pipeline has ended, whatever node-pty's types say. */
export const UNNAMED_PROGRAM = 'a program'

/** A program that asks and never reads gets no more answers once this many bytes wait for it. */
const REPLY_BACKLOG_BYTES = 1_000_000

export interface Pty extends Held {
  write(data: string | Buffer): void
  /** Answers a query. */
  reply(text: string): void
  resize(size: Size): void
  throttle(paused: boolean): void
  /** The name of the program that has the terminal. Windows gives a constant. */
  foreground(): string
  /** Whether a job of the child's has the terminal, even one with the child's own name. Only Linux tells. */
  jobHasTerminal(): boolean
}

/** A child on a new pty, which makes it the leader of a session. It is released through the terminal's input. */
export function inPty(size: Size, onOutput: (text: string) => void): Spawner<Pty> {
  return { releaseFd: 0, spawn: (command) => spawnPty(command, size, onOutput) }
}

async function spawnPty(
  { file, args, cwd, env, release }: HeldCommand,
  size: Size,
  onOutput: (text: string) => void,
): Promise<Pty> {
  await requireFolder(cwd)
  // Without useConptyDll, node-pty's own clean-up on Windows can kill a reused PID.
  const pty = spawn(file, args, { ...size, cwd, env, name: 'xterm-256color', useConptyDll: true })
  const isConPty = process.platform === 'win32'
  const writer = isConPty ? pty : takeOver(pty)
  let open = true
  let exitWatch: NodeJS.Timeout | undefined
  // The terminal echoes the line that releases the child.
  let echo = release ? /^\r?\n?/ : null

  const passOn = (text: string): void => {
    onOutput(echo ? text.replace(echo, '') : text)
    echo = null
  }
  // A child in a distro has to run before it can be put on record, and its wrapper holds it there.
  let releaseConPty = (): void => {}
  const released = release ? Promise.resolve() : new Promise<void>((resolve) => (releaseConPty = resolve))
  const exited = (isConPty ? followConPty(pty, passOn, released) : follow(pty, passOn)).finally(() => {
    open = false
    clearInterval(exitWatch)
  })
  // On Windows there is no process until ConPTY has connected.
  while (pty.pid === 0 && open) await sleep(EXIT_WATCH_MS)
  return {
    pid: pty.pid,
    exited,
    release: () => (release ? writer.write(release) : releaseConPty()),
    // Sends Ctrl-D, so that the wrapper which holds the child exits.
    abandon: () => (release ? writer.write('\x04') : pty.kill()),
    write(data) {
      if (open && data.length > 0) writer.write(data)
    },
    reply(text) {
      if (open && !('backlog' in writer && writer.backlog > REPLY_BACKLOG_BYTES)) writer.write(text)
    },
    resize({ cols, rows }) {
      try {
        if (open) pty.resize(cols, rows)
      } catch {
        // The pty has closed, and its exit is on the way.
      }
    },
    foreground: () => (pty.process as string | undefined) ?? UNNAMED_PROGRAM,
    jobHasTerminal: () => process.platform === 'linux' && ![pty.pid, null].includes(foregroundGroupOf(pty.pid)),
    throttle(paused) {
      clearInterval(exitWatch)
      if (!paused || !open || isProvenGone(pty.pid)) return pty.resume()
      pty.pause()
      exitWatch = setInterval(() => isProvenGone(pty.pid) && pty.resume(), EXIT_WATCH_MS)
    },
  }
}

/** Passes the output of a POSIX pty on, and gives the program's exit. */
function follow(pty: IPty, onOutput: (text: string) => void): Promise<Exit> {
  pty.onData(onOutput)
  return new Promise((resolve) => {
    pty.onExit(({ exitCode, signal }) =>
      resolve(signal ? { code: null, signal: signalName(signal) } : { code: exitCode, signal: null }),
    )
  })
}

/** Keeps a POSIX pty's last output, and takes over its writing, through fields that node-pty's types leave out. */
function takeOver(pty: IPty): PtyWriter {
  const { fd, ptsName, _socket: socket } = pty as IPty & { fd: number; ptsName: string; _socket: Readable }
  drainBeforeEnd(socket, fd)
  return new PtyWriter({ fd, ptsName, isClosed: () => socket.destroyed })
}

function signalName(signal: number): string {
  return Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ?? `signal ${signal}`
}
