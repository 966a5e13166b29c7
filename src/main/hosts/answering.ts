// Ask here before the first touch of a user's folder, which may be on a mount that does not answer.
// Paths are those of Tender's own process, as `host.outsidePath` gives them.
import { readFileSync } from 'node:fs'
import { stat } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import { setImmediate as afterReads, setTimeout as sleep } from 'node:timers/promises'
import { codeOf } from '../../shared/errors.ts'
import { FOLDER_WORDS } from '../../shared/words/folders.ts'
import type { Environment } from './host.ts'
import { probeMount } from './mount-probe.ts'

/** Long enough for most disks to wake, and for an automounter. */
const PATIENCE_MS = 5000

/** For work that Tender does unasked on a user's files. If the mount dies meanwhile, half of Node's threads are left. */
export const FILES_AT_ONCE = 2

const POLL_MS = 100
const REMOUNT_POLL_MS = 2000

interface Question {
  askedAt: number
  isAnswered: boolean
  answer: Promise<void>
}

/** All who ask about a path share one question, so a dead mount costs one process for each path. */
const unanswered = new Map<string, Question>()

export class NotAnsweringError extends Error {
  readonly path: string

  constructor(path: string) {
    super(FOLDER_WORDS.notAnswering(path))
    this.path = path
  }
}

/** False once the path has been silent for `patienceMs`, which it may have been already. */
export async function isAnswering(
  path: string,
  { patienceMs = PATIENCE_MS, signal }: { patienceMs?: number; signal?: AbortSignal } = {},
): Promise<boolean> {
  const question = questionAbout(path)
  const done = new AbortController()
  const runOut = async (): Promise<void> => {
    while (performance.now() - question.askedAt < patienceMs) {
      await sleep(POLL_MS, null, { signal: done.signal })
      signal?.throwIfAborted()
    }
    // Timers run before reads, so after a stall the time can be up while the answer is in the pipe.
    await afterReads()
  }
  await Promise.race([question.answer, runOut()]).finally(() => done.abort())
  return question.isAnswered
}

/** Waits with no limit, and does not keep the process alive. */
export function untilAnswering(path: string, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted()
    const abort = (): void => reject(signal.reason)
    signal.addEventListener('abort', abort)
    void questionAbout(path)
      .answer.then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort))
  })
}

export async function requireAnswer(path: string): Promise<void> {
  if (!(await isAnswering(path))) throw new NotAnsweringError(path)
}

/** Rejects for a path that does not answer. */
export async function isFolder(path: string): Promise<boolean> {
  await requireAnswer(path)
  try {
    return (await stat(path)).isDirectory()
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return false
    throw error
  }
}

/** For the moment before a spawn, which waits on the main thread for its folder, and blames the program if it is gone. */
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

function questionAbout(given: string): Question {
  const path = resolve(given)
  const known = unanswered.get(path)
  if (known) return known
  const question = { askedAt: Infinity, isAnswered: false, answer: Promise.resolve() }
  // The root always answers, and no file system is asked about a name with a NUL in it.
  if (path === '/' || path.includes('\0')) return { ...question, isAnswered: true }
  const done = new AbortController()
  question.answer = new Promise<void>((resolve, failed) => {
    const asked = (): void => void (question.askedAt = Math.min(question.askedAt, performance.now()))
    const answered = (): void => ((question.isAnswered = true), resolve())
    const ask = (): void => probeMount(path, { asked, answered, failed })
    ask()
    if (process.platform === 'linux') afterEachRemount(path, ask, done.signal).catch(() => {})
  }).finally(() => {
    done.abort()
    unanswered.delete(path)
  })
  unanswered.set(path, question)
  return question
}

/** After `umount -l`, a call that waits on the old mount never learns of the new one. */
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
