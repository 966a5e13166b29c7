import { readdirSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import type { App } from '../e2e/support/app.ts'
import { Ledger } from '../src/main/process/ledger.ts'
import { until } from '../test/support/until.ts'
import { type Measurement, time, timed } from './measurement.ts'
import { runToEnd, writeLog } from './terminal.ts'
import { megabytes, percentOfCore, SETTLE_MS } from './usage.ts'
import { openTender, PROMPT, tenderShells } from './windows.ts'

const IDLE_PANES = 20
/** Until the last scrollback has been saved and the last look for leftovers is over. */
const QUIET_MS = 5000

/** The second half of a run may end this far above the first, for the collector's timing. */
const LEVEL = 1.1

export async function benchIdle(): Promise<Measurement[]> {
  const app = await openTender()
  await openShell(app)
  await sleep(SETTLE_MS)
  const oneMb = await megabytes(app)
  for (let pane = 1; pane < IDLE_PANES; pane++) await openShell(app)
  await sleep(SETTLE_MS)

  const percent = await percentOfCore(app)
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
    await app.page.evaluate(`window.tender.call('pane.close', { paneId: '${id}', force: true })`)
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
    if (pane % 10 !== 0) continue
    // The page holds up to 40 MB of garbage between collections, which would both hide a leak and pass for one.
    await app.page.requestGC()
    samples.push(await megabytes(app))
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

export async function openShell(app: App) {
  const pane = await app.newPane(() => app.page.keyboard.press('Control+Shift+T'))
  await pane.shows(PROMPT)
  return pane
}
