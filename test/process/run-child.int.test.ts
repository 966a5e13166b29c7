import { expect, test } from 'vitest'
import { runChild } from '../../src/main/process/run-child.ts'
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
