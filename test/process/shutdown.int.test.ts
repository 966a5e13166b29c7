import { existsSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { Shutdown } from '../../src/main/process/shutdown.ts'
import { start } from '../support/child.ts'
import { node, nodeJob, STUBBORN } from '../support/programs.ts'
import { isPosix } from '../support/systems.ts'
import { host, isAlive } from './fixtures/real-processes.ts'
import { startGuardedTender } from './fixtures/start-guarded-tender.ts'
import { hostsWith, testRun } from './fixtures/test-run.ts'

test.runIf(isPosix).each([
  ['a quit', (tender) => tender.stdin.write('quit'), { code: 0 }],
  ['an uncaught error', (tender) => tender.stdin.write('throw'), { code: 1, stderr: expect.stringContaining('A bug') }],
  ['an unhandled rejection', (tender) => tender.stdin.write('reject'), { code: 1 }],
  ['a signal', (tender) => tender.kill('SIGINT'), { signal: 'SIGINT' }],
  ['the first of two signals', (tender) => tender.stdin.write('signals'), { signal: 'SIGHUP' }],
])('%s ends every child but the detached, and removes the temporary folder', async (_, cause, outcome) => {
  const { tender, next, scratch, job, detached, claimant, guardian } = await startGuardedTender()
  cause(tender.process)
  expect(await tender.ended).toMatchObject(outcome)
  expect(await Promise.all([job, claimant, guardian, detached].map(isAlive))).toEqual([false, false, false, true])
  expect(existsSync(scratch)).toBe(false)
  expect(await next.records()).toMatchObject([{ role: 'pane' }])
})

test.runIf(isPosix)("a signal is not lost that comes while a library's handler is still in place", async () => {
  const source = `import { Shutdown } from ${JSON.stringify(import.meta.resolve('../../src/main/process/shutdown.ts'))}
    process.on('SIGHUP', () => process.exit(3))
    process.kill(process.pid, 'SIGHUP')
    new Shutdown(console.error).listen()
    setImmediate(() => setImmediate(() => process.exit(4)))`
  expect(await start(process.execPath, ['--input-type=module', '--eval', source]).ended).toMatchObject({
    signal: 'SIGHUP',
  })
})

test('the guardian is stopped only when the other children are dead', async () => {
  const signalled = []
  const signal = (targets, name) => (signalled.push(targets[0].pid), host.signal(targets, name))
  const run = await testRun({ hosts: hostsWith({ signal }) })
  await run.start(nodeJob('guardian'), { role: 'guardian' })
  await run.start(nodeJob('stubborn', STUBBORN))
  const [guardian, stubborn] = [await run.job('guardian'), await run.job('stubborn')]
  const shutdown = new Shutdown(run.log, vi.fn())
  shutdown.cover(run)
  await shutdown.end(0)
  expect(signalled.indexOf(guardian.pid)).toBeGreaterThan(signalled.lastIndexOf(stubborn.pid))
})

test.each(['before', 'after'])('nothing starts in a run that is covered %s shutdown begins', async (when) => {
  const run = await testRun()
  const shutdown = new Shutdown(run.log, vi.fn())
  if (when === 'before') shutdown.cover(run)
  const ended = shutdown.end(0)
  if (when === 'after') shutdown.cover(run)
  await expect(run.start(node(''))).rejects.toThrow('shutting down')
  await ended
})
