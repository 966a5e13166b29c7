import { expect, test, vi } from 'vitest'
import { runChild } from '../../src/main/process/run-child.ts'
import { until } from '../support/until.ts'
import { host, isAlive } from './fixtures/real-processes.ts'
import { HOPELESS, hostsWith, job, testRun } from './fixtures/test-run.ts'

const NEVER_MS = 600_000

test('gives the whole output and the exit status, and leaves no record', async () => {
  const run = await testRun()
  const result = await runChild(run.children, run.spec('cat; yes ü | head -n 200000; echo oops >&2; exit 3'), NEVER_MS)
  expect(result).toEqual({ code: 3, signal: null, stdout: 'ü\n'.repeat(200_000), stderr: 'oops\n', timedOut: false })
  expect(await run.records()).toEqual([])
})

test('names a program that does not exist', async () => {
  const run = await testRun()
  const command = { ...run.spec('').command, file: '/no/such program' }
  const result = await runChild(run.children, run.spec('', { command }), NEVER_MS)
  expect(result).toMatchObject({ code: 127, stderr: expect.stringContaining('/no/such program') })
})

test('stops a job that takes too long', async () => {
  const run = await testRun()
  expect(await runChild(run.children, run.spec('sleep 600'), 1)).toMatchObject({ timedOut: true, code: null })
  expect(await run.records()).toEqual([])
})

test('returns when the job outlasts its join', async () => {
  const run = await testRun({ hosts: hostsWith({ signal: async () => {} }), times: HOPELESS })
  expect(await runChild(run.children, run.spec('exec sleep 600'), 1)).toMatchObject({ timedOut: true })
  expect(await run.records()).toHaveLength(1)
})

test('returns when a detached process keeps the output open', async () => {
  const run = await testRun()
  const script = `echo done; setsid ${job('job')} & until [ -s job ]; do sleep 0.01; done`
  const [result] = await Promise.all([runChild(run.children, run.spec(script), NEVER_MS), run.job('job')])
  expect(result).toMatchObject({ code: 0, stdout: 'done\n' })
})

test('output that is too long to keep is an error, not a shorter result', async () => {
  const run = await testRun()
  await expect(runChild(run.children, run.spec('head -c 17000000 /dev/zero'), NEVER_MS)).rejects.toThrow('16 MiB')
})

test('queries share their listings, and what one leaves running is still stopped', async () => {
  const processes = vi.fn(host.processes)
  const run = await testRun({ hosts: hostsWith({ processes }) })
  const query = (script: string) => runChild(run.children, run.spec(script, { isQuery: true }), NEVER_MS)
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
