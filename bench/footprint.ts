import { readdirSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { type App, launchApp } from '../e2e/support/app.ts'
import { Ledger } from '../src/main/process/ledger.ts'
import { until } from '../test/support/until.ts'
import { type Measurement, inTurns, largest, mean, size, time, timed } from './measurement.ts'
import { runToEnd, writeLog } from './terminal.ts'
import { IDLE_SAMPLE_MS, idleCpuMs, megabytes, SETTLE_MS } from './usage.ts'
import { openTender, PROMPT, stateOf, type Tender, tenderShells } from './windows.ts'

const IDLE_PANES = 20
/** Until the last scrollback has been saved and the last look for leftovers is over. */
const QUIET_MS = 5000

/** The second half of a run may end this far above the first, for the collector's timing. */
const LEVEL = 1.1

/** Two apps rest side by side, one with a single pane. */
export async function benchIdle(): Promise<Measurement[]> {
  const [many, one] = [await openTender(), await openTender()]
  for (let pane = 0; pane < IDLE_PANES; pane++) await openShell(many)
  await openShell(one)
  await sleep(SETTLE_MS)

  const cpuMs = await idleCpuMs(many)
  const [manyMb = [], oneMb = []] = await inTurns(
    3,
    () => megabytes(many),
    () => megabytes(one),
  )
  await Promise.all([quit(many), quit(one)])
  const [manyQuitMs = [], oneQuitMs = []] = await inTurns(
    3,
    () => quitRestored(many),
    () => quitRestored(one),
  )
  return [
    {
      name: '20 idle panes: processor time',
      samples: cpuMs,
      reference: { name: 'the time that passed', samples: cpuMs.map(() => IDLE_SAMPLE_MS) },
      format: time,
      statistic: mean,
      target: { atMost: 0.01 },
    },
    {
      name: '20 idle panes: memory',
      samples: manyMb,
      reference: { name: 'one pane', samples: oneMb },
      format: size,
      target: { atMost: 2 },
    },
    {
      name: 'Quit with 20 idle panes',
      samples: manyQuitMs,
      reference: { name: 'one pane', samples: oneQuitMs },
      format: time,
      target: { atMost: 4 },
    },
  ]
}

function quit(app: App): Promise<number> {
  return timed(() => Promise.all([app.closeWindow(), app.exited]))
}

/** Opens an app that has quit, and times its next quit once every shell is back at its prompt. */
async function quitRestored({ env }: Tender): Promise<number> {
  const app = await launchApp(env)
  await app.page.locator('[data-state=ready][data-phase=idle]').first().waitFor()
  for (const { id } of (await stateOf(app)).panes)
    await until(async () => (await app.pane(id).text()).endsWith(`\n${PROMPT}`))
  return quit(app)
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
  return [levelling('Peak memory in the second half of a 400 MB flood', samples)]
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
    levelling('Peak memory over the second 100 of 200 panes opened and closed', samples),
    {
      name: 'Descriptors after those 200 panes',
      samples: [after],
      reference: { name: 'before', samples: [before] },
      format: String,
      target: { atMost: 1 },
    },
  ]
}

function levelling(name: string, samples: number[]): Measurement {
  const half = samples.length / 2
  return {
    name,
    samples: samples.slice(half),
    reference: { name: 'the first half', samples: samples.slice(0, half) },
    format: size,
    statistic: largest,
    target: { atMost: LEVEL },
  }
}

export async function openShell(app: App) {
  const pane = await app.newPane(() => app.page.keyboard.press('Control+Shift+T'))
  await pane.shows(PROMPT)
  return pane
}
