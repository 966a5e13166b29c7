import { existsSync, readdirSync, readFileSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { namesIn } from '../../src/main/storage/folders.ts'
import { run as runProgram } from '../support/child.ts'
import { defer } from '../support/clean-up.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'
import { host, kill } from './fixtures/real-processes.ts'
import { testRun } from './fixtures/test-run.ts'

const WHOLE_LIFE = join(import.meta.dirname, 'fixtures', 'whole-life.ts')

async function crashingTender() {
  const next = await testRun()
  const temporary = tempFolder()
  const inData = (...names) => join(next.dataFolder, ...names)
  const session = async () => {
    const leader = existsSync(inData('session')) && Number(readFileSync(inData('session'), 'utf8'))
    return (await host.processes()).filter((entry) => entry.session === leader)
  }
  defer(async () => kill(...(await session())))
  return {
    next,
    session,
    hasRun: () => existsSync(inData('ran')),
    async crash(point) {
      const env = { ...process.env, TMPDIR: temporary, CRASH_AT: point }
      const outcome = await runProgram(process.execPath, ['--no-deprecation', WHOLE_LIFE, next.dataFolder], { env })
      expect(outcome).toMatchObject({ signal: 'SIGKILL', stderr: '' })
    },
    async expectNextRunToSettle() {
      for (const name of await namesIn(inData('children'))) utimesSync(inData('children', name), 0, 0)
      await next.sweep()
      expect(await session()).toEqual([])
      expect(await next.lock('index').acquire()).toEqual({ kind: 'won' })
      await next.lock('index').release()
      expect(await namesIn(inData('locks', 'index'))).toHaveLength(1)
      expect([...(await namesIn(inData('children'))), ...(await namesIn(inData('scratch')))]).toEqual([])
      expect(readdirSync(temporary)).toEqual([])
      expect(next.logged).toEqual([])
    },
  }
}

test.each([
  ['with a claim on the lock drafted', 'before link 1'],
  ['with the claim linked but not checked', 'after link 1'],
  ['with the temporary folder on record but not made', 'before mkdir 1'],
  ['with the temporary folder made', 'after mkdir 1'],
  ['with the wrapper spawned', 'before leaderOf 1'],
  ['with the record half written', 'before rename 1'],
  ['with the child on record but held', 'after write 1'],
])('a crash %s runs nothing and leaves nothing', async (_, point) => {
  const tender = await crashingTender()
  await tender.crash(point)
  await until(async () => (await tender.session()).length === 0)
  expect(tender.hasRun()).toBe(false)
  await tender.expectNextRunToSettle()
})

test.each([
  ['with the proof of its members half written', 'before rename 2'],
  ['with that proof on record', 'before signal 1'],
  ['between SIGTERM and SIGKILL', 'before signal 2'],
])('a crash in the stop of a child, %s, leaves a record by which the next run ends it', async (_, point) => {
  const tender = await crashingTender()
  await tender.crash(point)
  expect(await tender.session()).not.toEqual([])
  expect(await tender.next.records()).toHaveLength(1)
  await tender.expectNextRunToSettle()
})

test.each([
  ['between SIGKILL and the join', 'after signal 2'],
  ['with the child joined but still on record', 'before remove 1'],
  ['with the record removed', 'after remove 1'],
  ['with the temporary folder removed but still on record', 'after rm 1'],
  ['with the release of the lock drafted', 'before link 2'],
  ['with the release linked but not tidied', 'after link 2'],
])('a crash %s leaves nothing that the next run cannot settle', async (_, point) => {
  const tender = await crashingTender()
  await tender.crash(point)
  expect(tender.hasRun()).toBe(true)
  await tender.expectNextRunToSettle()
})

test('a crash just after the release of a child, and another in the sweep after it, lose nothing', async () => {
  const tender = await crashingTender()
  await tender.crash('after start 1')
  await until(async () => (await tender.session()).some(({ name }) => name === 'sleep'))
  await tender.crash('before signal 2')
  expect(await tender.session()).not.toEqual([])
  await tender.expectNextRunToSettle()
})
