import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Ledger } from '../src/main/process/ledger.ts'
import { inTurns } from './measurement.ts'
import type { Tender } from './windows.ts'

const MS_A_TICK = 10

/** V8 compacts its heaps once, about half a minute after the last activity. */
export const SETTLE_MS = 45_000

export const IDLE_SAMPLE_MS = 10_000

/** The processor time that the app uses in each of three samples. Some work is periodic, so take their mean. */
export async function idleCpuMs(app: Tender): Promise<number[]> {
  const [samples = []] = await inTurns(3, async () => {
    const before = await cpuMs(app)
    await sleep(IDLE_SAMPLE_MS)
    return (await cpuMs(app)) - before
  })
  return samples
}

/** Electron's processes and the guardian, without the shells. */
async function pidsOf(app: Tender): Promise<number[]> {
  const { records } = await new Ledger(app.env.TENDER_DATA_DIR ?? '').read()
  const own = await app.electron.evaluate(({ app: electron }) => electron.getAppMetrics().map(({ pid }) => pid))
  return [...own, ...records.filter(({ role }) => role === 'guardian').map(({ leader }) => leader.pid)]
}

async function sum(app: Tender, file: string, read: (text: string) => number): Promise<number> {
  return (await pidsOf(app)).reduce(
    (total, pid) => total + read(readFileSync(join('/proc', String(pid), file), 'utf8')),
    0,
  )
}

/** The proportional set size, which counts shared pages once. */
export function megabytes(app: Tender): Promise<number> {
  return sum(app, 'smaps_rollup', (text) => (Number(/^Pss:\s+(\d+)/m.exec(text)?.[1]) * 1024) / 1e6)
}

function cpuMs(app: Tender): Promise<number> {
  return sum(app, 'stat', (text) => {
    const [user, system] = text
      .slice(text.lastIndexOf(')') + 2)
      .split(' ')
      .slice(11, 13)
    return (Number(user) + Number(system)) * MS_A_TICK
  })
}
