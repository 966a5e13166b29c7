// Tender on a machine that runs thousands of other processes.
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { start } from '../test/support/child.ts'
import { defer } from '../test/support/clean-up.ts'
import { openShell } from './footprint.ts'
import { type Measurement, time, timed } from './measurement.ts'
import { percentOfCore, SETTLE_MS } from './usage.ts'
import { openTender } from './windows.ts'

const OTHERS = 2000
const TASKS = 30
const PRINTING_PANES = 20
const STALL_SAMPLE_MS = 20_000

/** A task is checked at its slowest rate once it is this old. */
const TASK_SETTLE_MS = SETTLE_MS + 10_000

/** Starts idle processes, each of which ends when the pipe that they share is closed. */
async function startCrowd(): Promise<void> {
  const script = `exec 3<&0; for _ in $(seq ${OTHERS}); do cat <&3 >/dev/null & done; echo started; wait`
  const crowd = start('/bin/bash', ['-c', script], { stdio: 'pipe' })
  defer(() => (crowd.process.stdin?.end(), crowd.ended))
  if (crowd.process.stdout) await once(crowd.process.stdout, 'data')
}

/** What reading every status and environment costs, with nothing kept from an earlier time. */
function plainListingMs(): Promise<number> {
  return timed(async () => {
    for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
      try {
        for (const file of ['stat', 'environ']) readFileSync(`/proc/${pid}/${file}`)
      } catch {
        // It has ended, or is the kernel's.
      }
    }
  })
}

export async function benchTasks(): Promise<Measurement[]> {
  await startCrowd()
  const app = await openTender()
  await app.page.evaluate(`(async () => {
    const { activeWorkspaceId: workspaceId } = (await tender.call('app.state')).value
    for (let at = 0; at < ${TASKS}; at++) {
      const { error } = await tender.call('task.launch', { workspaceId, name: 't' + at, command: ['sleep', '600'], healthUrl: null })
      if (error) throw new Error(error)
    }
  })()`)
  await sleep(TASK_SETTLE_MS)
  const percent = await percentOfCore(app)
  return [
    {
      name: '30 idle tasks among 2,000 other processes',
      figure: `${percent.toFixed(2)}% of a core`,
      reference: `${time(await plainListingMs())} for one plain listing`,
      target: '≤ 3%',
      met: percent <= 3,
    },
  ]
}

export async function benchStall(): Promise<Measurement[]> {
  await startCrowd()
  const app = await openTender()
  for (let at = 0; at < PRINTING_PANES; at++)
    await (await openShell(app)).run('while :; do echo "line $((++n))"; read -t 0.1; done')
  const { p99, longest } = await app.electron.evaluate(async (_, sampleMs) => {
    const delays = process.getBuiltinModule('node:perf_hooks').monitorEventLoopDelay({ resolution: 1 })
    delays.enable()
    await new Promise((resolve) => setTimeout(resolve, sampleMs))
    delays.disable()
    return { p99: delays.percentile(99) / 1e6, longest: delays.max / 1e6 }
  }, STALL_SAMPLE_MS)
  return [
    {
      name: "The main thread's stall, p99, with 20 printing panes among them",
      figure: `${time(p99)} (longest ${time(longest)})`,
      reference: `${time(await plainListingMs())} for one plain listing`,
      target: '≤ 16 ms',
      met: p99 <= 16,
    },
  ]
}
