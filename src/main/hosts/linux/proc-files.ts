// /proc is memory, and a trip through the thread pool costs more than a read of it, so reads here are synchronous.
import { closeSync, openSync, readdirSync, readFileSync, readlinkSync, readSync } from 'node:fs'
import { codeOf } from '../../../shared/errors.ts'
import type { Listener } from '../../../shared/processes.ts'
import type { ProcessEntry } from '../host.ts'
import { childIdIn, foregroundGroupIn, imageIn, parseListeningSockets, parseStat } from './proc-formats.ts'

const GONE_OR_FOREIGN = new Set(['ENOENT', 'ESRCH', 'EACCES', 'EPERM'])

/** Node 24 names its main thread, and Linux shows that as the name of the process. */
const NODE_THREAD = 'MainThread'

/** A `stat` file is 52 numbers and a short name. */
const statBuffer = Buffer.alloc(4096)

/** Gives a function that lists the living processes. It reads an environment once for each program that a process runs. */
export function processLister(readEnviron = environOf): () => ProcessEntry[] {
  let known = new Map<number, { image: string; childId: string | null }>()
  return () => {
    const seen: typeof known = new Map()
    const entries: ProcessEntry[] = []
    for (const folder of readdirSync('/proc')) {
      const text = /^\d+$/.test(folder) && ifVisible(() => readStat(folder))
      if (!text) continue
      const { dead, pid, name, session, group, start } = parseStat(text)
      if (dead) continue
      const image = `${start} ${name} ${imageIn(text)}`
      const before = known.get(pid)
      const environ = before?.image === image ? undefined : readEnviron(pid)
      const childId = environ === undefined ? (before?.childId ?? null) : childIdIn(environ ?? '')
      // A process shows an empty environment while it execs, so that answer is not kept.
      if (environ !== '') seen.set(pid, { image, childId })
      entries.push({ pid, name: name === NODE_THREAD ? 'node' : name, session, group, start, childId })
    }
    known = seen
    return entries
  }
}

/** Null for a process that is gone, or is another user's. */
export function environOf(pid: number): string | null {
  return ifVisible(() => readFileSync(`/proc/${pid}/environ`, 'latin1'))
}

export function listeners(pids: number[]): Listener[] {
  const holders = new Map<string | null, number>()
  for (const pid of pids) {
    for (const fd of ifVisible(() => readdirSync(`/proc/${pid}/fd`)) ?? []) {
      const target = ifVisible(() => readlinkSync(`/proc/${pid}/fd/${fd}`))
      holders.set(target, pid)
    }
  }
  return ['tcp', 'tcp6']
    .flatMap((table) => parseListeningSockets(ifVisible(() => readFileSync(`/proc/net/${table}`, 'utf8')) ?? ''))
    .map(({ address, port, inode }) => ({ pid: holders.get(`socket:[${inode}]`) ?? null, address, port }))
}

/** Null for a process that is gone or another user's. Other errors, such as EMFILE, must not pass for absence. */
export function ifVisible<T>(read: () => T): T | null {
  try {
    return read()
  } catch (error) {
    if (GONE_OR_FOREIGN.has(codeOf(error) ?? '')) return null
    throw error
  }
}

/** Reads a `stat` file with one call. `readFileSync` makes a second, and that is most of a listing's time. */
function readStat(pid: string): string {
  const file = openSync(`/proc/${pid}/stat`, 'r')
  try {
    return statBuffer.toString('utf8', 0, readSync(file, statBuffer))
  } finally {
    closeSync(file)
  }
}

/** The process group that has a process's terminal. Null if the process has gone. */
export function foregroundGroupOf(pid: number): number | null {
  try {
    return foregroundGroupIn(readFileSync(`/proc/${pid}/stat`, 'latin1'))
  } catch {
    return null
  }
}
