// Tender on a machine that runs thousands of other processes.
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { start } from '../test/support/child.ts'
import { defer } from '../test/support/clean-up.ts'
import { openShell } from './footprint.ts'
import { type Measurement, inTurns, mean, time, timed } from './measurement.ts'
import { idleCpuMs, SETTLE_MS } from './usage.ts'
import { openTender, stateOf } from './windows.ts'

const OTHERS = 2000
const TASKS = 30
const PRINTING_PANES = 20
const STALL_SAMPLE_MS = 4000

const SERVER = `require('node:http').createServer((_, reply) => reply.end()).listen(process.argv[1], '127.0.0.1')`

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

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

/** Each task is an HTTP server with a health check. */
export async function benchTasks(): Promise<Measurement[]> {
  await startCrowd()
  const app = await openTender()
  const { activeWorkspaceId: workspaceId } = await stateOf(app)
  for (let at = 0; at < TASKS; at++) {
    const port = await freePort()
    const command = [process.execPath, '--eval', SERVER, String(port)]
    const task = { workspaceId, name: `t${at}`, command, healthUrl: `http://127.0.0.1:${port}/` }
    const { error } = await app.page.evaluate<{ error?: string }>(`tender.call('task.launch', ${JSON.stringify(task)})`)
    if (error) throw new Error(error)
  }
  await sleep(TASK_SETTLE_MS)
  const cpuMs = await idleCpuMs(app)
  const healthy = (await stateOf(app)).tasks.filter(({ health }) => health?.state === 'healthy')
  if (healthy.length !== TASKS) throw new Error(`Only ${healthy.length} tasks are healthy.`)
  const [listingMs = []] = await inTurns(5, plainListingMs)
  return [
    {
      name: 'Processor time in 10 s, of 30 checked tasks among 2,000 other processes',
      samples: cpuMs,
      reference: { name: 'one plain listing', samples: listingMs },
      format: time,
      statistic: mean,
      target: { atMost: 1.5 },
    },
  ]
}

export async function benchStall(): Promise<Measurement[]> {
  await startCrowd()
  const app = await openTender()
  for (let at = 0; at < PRINTING_PANES; at++)
    await (await openShell(app)).run('while :; do echo "line $((++n))"; read -t 0.1; done')
  const p99 = () =>
    app.electron.evaluate(async (_, sampleMs) => {
      const delays = process.getBuiltinModule('node:perf_hooks').monitorEventLoopDelay({ resolution: 1 })
      delays.enable()
      await new Promise((resolve) => setTimeout(resolve, sampleMs))
      delays.disable()
      return delays.percentile(99) / 1e6
    }, STALL_SAMPLE_MS)
  const [stallMs = [], listingMs = []] = await inTurns(5, p99, plainListingMs)
  return [
    {
      name: "The main thread's stall, p99, with 20 printing panes among them",
      samples: stallMs,
      reference: { name: 'one plain listing', samples: listingMs },
      format: time,
      target: { atMost: 0.07 },
    },
  ]
}
