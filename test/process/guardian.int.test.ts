import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { findLeftovers } from '../../src/main/process/leftovers.ts'
import { isPosix } from '../support/systems.ts'
import { isAlive, kill, untilDead } from './fixtures/real-processes.ts'
import { startGuardedTender } from './fixtures/start-guarded-tender.ts'

test.runIf(isPosix)(
  "after SIGKILL to Tender's group the guardian ends the panes, and spares the claimant and the detached",
  async () => {
    const { tender, next, scratch, job, detached, claimant, guardian } = await startGuardedTender()
    process.kill(-tender.pid, 'SIGKILL')
    await untilDead(guardian)
    expect(await Promise.all([job, detached, claimant].map(isAlive))).toEqual([false, true, true])
    expect(existsSync(scratch)).toBe(false)
    expect(await findLeftovers(next.children)).toMatchObject([{ kind: 'detached', pid: detached.pid }])
  },
)

test.runIf(isPosix)('the next start sweeps what a killed guardian could not', async () => {
  const { tender, next, scratch, job, detached, claimant, guardian } = await startGuardedTender()
  await kill(guardian)
  tender.process.kill('SIGKILL')
  await tender.ended
  expect(await isAlive(job)).toBe(true)

  await next.sweep()
  expect(await Promise.all([job, detached, claimant].map(isAlive))).toEqual([false, true, true])
  expect(existsSync(scratch)).toBe(false)
  await kill(detached, claimant)
  await next.sweep()
  expect(await next.records()).toEqual([])
})
