import { readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { hasOwnNetwork } from './loopback-only.ts'

const POLL_MS = 50

interface Reaping {
  spared: number | undefined
  /** How long processes have to end by themselves. */
  settleMs: number
}

interface Leak {
  pid: number
  command: string
}

/** Kills and joins every process of the run that is still alive, and returns their commands. Linux only. */
export async function reapLeakedProcesses(token: string, { spared, settleMs }: Reaping): Promise<string[]> {
  if (process.platform !== 'linux') return []
  const find = () => processesOfRun(token).filter(({ pid }) => pid !== process.pid && pid !== spared)
  const deadline = performance.now() + settleMs
  while (find().length > 0 && performance.now() < deadline) await delay(POLL_MS)

  const leaks = find()
  for (let alive = leaks; alive.length > 0; alive = find()) {
    for (const { pid } of alive) unlessGone(() => process.kill(pid, 'SIGKILL'))
    await delay(POLL_MS)
  }
  return leaks.map(({ pid, command }) => `${pid} ${command}`)
}

/** The run's token proves that a process is ours. So does our own namespace, for one that has lost its environment. */
function processesOfRun(token: string): Leak[] {
  const network = hasOwnNetwork ? readlinkSync('/proc/self/ns/net') : undefined
  const describe = (pid: string): Leak[] => {
    const read = (name: string) => readFileSync(`/proc/${pid}/${name}`, 'utf8')
    const isOurs = readlinkSync(`/proc/${pid}/ns/net`) === network || read('environ').includes(token)
    return isOurs ? [{ pid: Number(pid), command: read('cmdline').replaceAll('\0', ' ').trim() }] : []
  }
  return readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? (unlessGone(() => describe(name)) ?? []) : []))
}

/** A process may end at any moment, and those of other users cannot be read. */
function unlessGone<T>(action: () => T): T | undefined {
  try {
    return action()
  } catch {
    return undefined
  }
}
