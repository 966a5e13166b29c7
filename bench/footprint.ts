import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { App } from '../e2e/support/app.ts'
import { Ledger } from '../src/main/process/ledger.ts'
import { until } from '../test/support/until.ts'
import { type Measurement, time, timed } from './measurement.ts'
import { runToEnd, writeLog } from './terminal.ts'
import { openTender, PROMPT, tenderShells } from './windows.ts'

const IDLE_PANES = 20
/** V8 compacts its heaps once, about half a minute after the last activity. */
const SETTLE_MS = 45_000
/** Until the last scrollback has been saved and the last look for leftovers is over. */
const QUIET_MS = 5000
const IDLE_MS = 30_000
const MS_A_TICK = 10

/** The second half of a run may end this far above the first, for the collector's timing. */
const LEVEL = 1.1

type Tender = Awaited<ReturnType<typeof openTender>>

export async function benchIdle(): Promise<Measurement[]> {
  const app = await openTender()
  await openShell(app)
  await sleep(SETTLE_MS)
  const oneMb = await megabytes(app)
  for (let pane = 1; pane < IDLE_PANES; pane++) await openShell(app)
  await sleep(SETTLE_MS)

  const before = await cpuMs(app)
  await sleep(IDLE_MS)
  const percent = (((await cpuMs(app)) - before) / IDLE_MS) * 100
  const perPane = ((await megabytes(app)) - oneMb) / (IDLE_PANES - 1)
  const quitMs = await timed(() => Promise.all([app.closeWindow(), app.exited]))
  return [
    {
      name: '20 idle panes: processor',
      figure: `${percent.toFixed(2)}% of a core`,
      reference: '',
      target: '< 1%',
      met: percent < 1,
    },
    {
      name: '20 idle panes: memory',
      figure: `${perPane.toFixed(1)} MB a pane`,
      reference: `${oneMb.toFixed(0)} MB with one`,
      target: '≤ 15 MB',
      met: perPane <= 15,
    },
    { name: 'Quit with 20 idle panes', figure: time(quitMs), reference: '', target: '≤ 500 ms', met: quitMs <= 500 },
  ]
}

export async function benchFlood(): Promise<Measurement[]> {
  const cat = `cat ${writeLog()}`
  const app = await openTender()
  const [shell] = (await tenderShells(app, 1)).shells
  const samples: number[] = []
  for (let round = 0; shell && round < 20; round++) {
    await runToEnd(shell, cat)
    samples.push(await megabytes(app))
  }
  return [levelling('Memory in a 1 GB flood', samples)]
}

export async function benchChurn(): Promise<Measurement[]> {
  const app = await openTender()
  const ledger = new Ledger(app.env.TENDER_DATA_DIR ?? '')
  const cycle = async () => {
    const { id } = await openShell(app)
    await app.page.evaluate(`window.tender.call('pane.close', { paneId: '${id}' })`)
  }
  const descriptors = async () => {
    await until(async () => (await ledger.read()).records.length === 1)
    await sleep(QUIET_MS)
    return readdirSync(`/proc/${app.pid}/fd`).length
  }
  await cycle()
  const before = await descriptors()
  const samples: number[] = []
  for (let pane = 1; pane <= 200; pane++) {
    await cycle()
    if (pane % 10 === 0) samples.push(await megabytes(app))
  }
  const after = await descriptors()
  return [
    levelling('Memory over 200 panes opened and closed', samples),
    {
      name: 'Descriptors after those 200 panes',
      figure: String(after),
      reference: `${before} before`,
      target: 'no more',
      met: after <= before,
    },
  ]
}

function levelling(name: string, samples: number[]): Measurement {
  const [first, second] = [samples.slice(0, samples.length / 2), samples.slice(samples.length / 2)].map((half) =>
    Math.max(...half),
  )
  return {
    name,
    figure: `peak ${second?.toFixed(0)} MB in the second half`,
    reference: `${first?.toFixed(0)} MB in the first`,
    target: `≤ ${LEVEL} ×`,
    met: Number(second) <= Number(first) * LEVEL,
  }
}

async function openShell(app: App) {
  const pane = await app.newPane(() => app.page.keyboard.press('Control+Shift+T'))
  await pane.shows(PROMPT)
  return pane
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
function megabytes(app: Tender): Promise<number> {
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
