// Checks that a path's file system answers. Use it before touching a user's folder, which may be on a dead mount.
// Paths are those of Tender's own process, as `host.outsidePath` gives them.
import { readFileSync } from 'node:fs'
import { stat } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import { setImmediate as afterReads, setTimeout as sleep } from 'node:timers/promises'
import { nullIfMissing } from '../../shared/errors.ts'
import { FOLDER_WORDS } from '../../shared/words/folders.ts'
import type { Environment } from './host.ts'
import { probeMount } from './mount-probe.ts'
import { unlessAborted } from './sharing.ts'

/** Long enough for most disks to wake, and for an automounter. */
const ANSWER_TIMEOUT_MS = 5000

/** How many of a user's files background work reads at once. A mount that dies then leaves half of Node's threads. */
export const FILES_AT_ONCE = 2

const POLL_MS = 100
const REMOUNT_POLL_MS = 2000

interface PendingProbe {
  askedAt: number
  isAnswered: boolean
  answer: Promise<void>
}

/** Callers share one probe for each path, so a dead mount costs one process for each path. */
const pending = new Map<string, PendingProbe>()

export class NotAnsweringError extends Error {
  readonly path: string

  constructor(path: string) {
    super(FOLDER_WORDS.notAnswering(path))
    this.path = path
  }
}

/** False once the path has not answered for `timeoutMs`. An earlier caller's wait counts towards that. */
export async function isAnswering(
  path: string,
  { timeoutMs = ANSWER_TIMEOUT_MS, signal }: { timeoutMs?: number; signal?: AbortSignal } = {},
): Promise<boolean> {
  const probe = probeOf(path)
  const done = new AbortController()
  const untilTimeout = async (): Promise<void> => {
    while (performance.now() - probe.askedAt < timeoutMs) {
      await sleep(POLL_MS, null, { signal: done.signal })
      signal?.throwIfAborted()
    }
    // Timers run before reads, so after a stall the time can be up while the answer is in the pipe.
    await afterReads()
  }
  await Promise.race([probe.answer, untilTimeout()]).finally(() => done.abort())
  return probe.isAnswered
}

/** Waits with no limit, and does not keep the process alive. */
export async function untilAnswering(path: string, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted()
  return unlessAborted(probeOf(path).answer, signal)
}

export async function requireAnswer(path: string): Promise<void> {
  if (!(await isAnswering(path))) throw new NotAnsweringError(path)
}

/** Rejects for a path that does not answer. */
export async function isFolder(path: string): Promise<boolean> {
  await requireAnswer(path)
  return (await stat(path).catch(nullIfMissing))?.isDirectory() ?? false
}

/** Call before a spawn, which blocks the main thread on a dead mount, and blames the program for a missing folder. */
export async function requireFolder(path: string): Promise<void> {
  if (!(await isFolder(path))) throw new Error(FOLDER_WORDS.missing(path))
}

/** The environment in which to look for a program: its PATH has only folders that answer. A path must answer itself. */
export async function searchableFor(program: string, env: Environment, delimiter: string): Promise<Environment> {
  if (dirname(program) !== '.') return (await requireAnswer(program), env)
  const folders = env.PATH?.split(delimiter) ?? []
  const answers = await Promise.all(folders.map((folder) => isAnswering(folder)))
  return { ...env, PATH: folders.filter((_, at) => answers[at]).join(delimiter) }
}

function probeOf(given: string): PendingProbe {
  const path = resolve(given)
  const known = pending.get(path)
  if (known) return known
  const probe = { askedAt: Infinity, isAnswered: false, answer: Promise.resolve() }
  // The root always answers, and no file system is asked about a name with a NUL in it.
  if (path === '/' || path.includes('\0')) return { ...probe, isAnswered: true }
  const done = new AbortController()
  probe.answer = new Promise<void>((resolve, failed) => {
    const asked = (): void => void (probe.askedAt = Math.min(probe.askedAt, performance.now()))
    const answered = (): void => ((probe.isAnswered = true), resolve())
    const ask = (): void => probeMount(path, { asked, answered, failed })
    ask()
    if (process.platform === 'linux') afterEachRemount(path, ask, done.signal).catch(() => {})
  }).finally(() => {
    done.abort()
    pending.delete(path)
  })
  pending.set(path, probe)
  return probe
}

/** Probes again when the mounts above a path change, since after `umount -l` a waiting call stays on the old one. */
async function afterEachRemount(path: string, ask: () => void, signal: AbortSignal): Promise<void> {
  await sleep(POLL_MS, null, { signal, ref: false })
  for (let before = mountsAround(path); ;) {
    await sleep(REMOUNT_POLL_MS, null, { signal, ref: false })
    const now = mountsAround(path)
    if (now !== before) ask()
    before = now
  }
}

function mountsAround(path: string): string {
  const holdsPath = (line: string): boolean => {
    const escaped = line.split(' ')[4] ?? ''
    const folder = escaped.replace(/\\(\d{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8)))
    return `${path}/`.startsWith(`${folder}/`)
  }
  return readFileSync('/proc/self/mountinfo', 'utf8').split('\n').filter(holdsPath).join('\n')
}
