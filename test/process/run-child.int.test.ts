import { expect, test, vi } from 'vitest'
import { runChild } from '../../src/main/process/run-child.ts'
import { bash, IDLE, node } from '../support/programs.ts'
import { isPosix } from '../support/systems.ts'
import { until } from '../support/until.ts'
import { host, isAlive } from './fixtures/real-processes.ts'
import { HOPELESS, hostsWith, job, testRun } from './fixtures/test-run.ts'

const NEVER_MS = 600_000

test('gives the whole output and the exit status, and leaves no record', async () => {
  const run = await testRun()
  const program = node(
    String.raw`readLine(); print('ü\n'.repeat(200_000)); console.error('oops'); process.exitCode = 3`,
  )
  const result = await runChild(run.children, run.spec(program), NEVER_MS)
  expect(result).toEqual({ code: 3, signal: null, stdout: 'ü\n'.repeat(200_000), stderr: 'oops\n', timedOut: false })
  expect(await run.records()).toEqual([])
})

test.runIf(isPosix)('names a program that does not exist', async () => {
  const run = await testRun()
  const command = { ...run.spec(node('')).command, file: '/no/such program' }
  const result = await runChild(run.children, run.spec(node(''), { command }), NEVER_MS)
  expect(result).toMatchObject({ code: 127, stderr: expect.stringContaining('/no/such program') })
})

test('stops a job that takes too long', async () => {
  const run = await testRun()
  expect(await runChild(run.children, run.spec(IDLE), 1)).toMatchObject({
    timedOut: true,
    ...(isPosix && { code: null }),
  })
  expect(await run.records()).toEqual([])
})

test('returns when the job outlasts its join', async () => {
  const run = await testRun({ hosts: hostsWith({ signal: async () => {} }), times: HOPELESS })
  expect(await runChild(run.children, run.spec(IDLE), 1)).toMatchObject({ timedOut: true })
  expect(await run.records()).toHaveLength(1)
})

test.runIf(isPosix)('returns when a detached process keeps the output open', async () => {
  const run = await testRun()
  const program = node("console.log('done'); detach('job', 'inherit')")
  const [result] = await Promise.all([runChild(run.children, run.spec(program), NEVER_MS), run.job('job')])
  expect(result).toMatchObject({ code: 0, stdout: 'done\n' })
})

test('output that is too long to keep is an error, not a shorter result', async () => {
  const run = await testRun()
  await expect(runChild(run.children, run.spec(node('print(Buffer.alloc(17e6))')), NEVER_MS)).rejects.toThrow('16 MiB')
})

test.runIf(isPosix)('queries share their listings, and what one leaves running is still stopped', async () => {
  const processes = vi.fn(host.processes)
  const run = await testRun({ hosts: hostsWith({ processes }) })
  const query = (script: string) => runChild(run.children, run.spec(bash(script), { isQuery: true }), NEVER_MS)
  await Promise.all([query(':'), query(':')])
  for (let at = 0; at < 30; at++) expect(await query(`echo ${at}`)).toMatchObject({ stdout: `${at}\n` })
  await until(async () => (await run.records()).length === 0)
  expect(processes.mock.calls.length).toBeLessThan(30)

  const leaving = query(`${job('job')} >/dev/null 2>&1 & until [ -e go ]; do sleep 0.01; done`)
  const left = await run.job('job')
  await query(': > go')
  await leaving
  await until(async () => !(await isAlive(left)))
})
