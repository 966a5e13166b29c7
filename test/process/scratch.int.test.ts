import { once } from 'node:events'
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { beforeEach, expect, test, vi } from 'vitest'
import { ShuttingDownError } from '../../src/main/process/children.ts'
import { Scratch } from '../../src/main/process/scratch.ts'
import { defer } from '../support/clean-up.ts'
import { READER } from '../support/programs.ts'
import { isPosix } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { bystander, deadProcess } from './fixtures/real-processes.ts'
import { testRun } from './fixtures/test-run.ts'

let run
beforeEach(async () => {
  run = await testRun()
  defer(() => run.scratch.remove())
  // vitest would restore TMPDIR only before the next test, which may be in a file with another one.
  defer(vi.unstubAllEnvs)
})

/** Puts a folder on record as if another run had made it. */
function recorded(owner, name = 'tender-abc') {
  const folder = join(tempFolder(), name)
  mkdirSync(folder)
  mkdirSync(join(run.dataFolder, 'scratch'))
  writeFileSync(join(run.dataFolder, 'scratch', 'abc.json'), JSON.stringify({ version: 1, owner, folder }))
  return folder
}

function damageLedger() {
  mkdirSync(join(run.dataFolder, 'children'))
  writeFileSync(join(run.dataFolder, 'children', 'odd.json'), '')
}

test('is one private folder with a 128-bit name, on record until it is removed', async () => {
  const folder = await run.scratch.folder()
  expect(await run.scratch.folder()).toBe(folder)
  expect(basename(folder)).toMatch(/^tender-[0-9a-f]{32}$/)
  if (isPosix) expect(statSync(folder).mode & 0o777).toBe(0o700)
  const records = join(run.dataFolder, 'scratch')
  expect(JSON.parse(readFileSync(join(records, readdirSync(records)[0]), 'utf8')).folder).toBe(folder)
  await run.scratch.remove()
  expect(existsSync(folder)).toBe(false)
  expect(readdirSync(records)).toEqual([])
})

test('stays while a child lives', async () => {
  const folder = await run.scratch.folder()
  const { child } = await run.start(READER)
  await run.scratch.remove()
  expect(existsSync(folder)).toBe(true)
  await child.stop()
  await run.scratch.remove()
  expect(existsSync(folder)).toBe(false)
})

test('is not made once shutdown has begun', async () => {
  run.children.close()
  await expect(run.scratch.folder()).rejects.toThrow(ShuttingDownError)
})

test('never removes a folder that was there before', async () => {
  const scratch = new Scratch(run.dataFolder, run.children, () => 'abc')
  vi.stubEnv(isPosix ? 'TMPDIR' : 'TEMP', tempFolder())
  const foreign = join(tmpdir(), 'tender-abc')
  mkdirSync(foreign)
  await expect(scratch.folder()).rejects.toThrow('EEXIST')
  await scratch.remove()
  expect(existsSync(foreign)).toBe(true)
})

test.runIf(isPosix).each([
  ['100 bytes', (root) => 'x'.repeat(99 - root.length)],
  ['few characters but many bytes', (root) => '語'.repeat(Math.max(1, 45 - root.length))],
])('has room for a socket when TMPDIR has %s', async (_, name) => {
  const root = tempFolder()
  vi.stubEnv('TMPDIR', join(root, name(root)))
  mkdirSync(process.env.TMPDIR)
  const socket = join(await run.scratch.folder(), 's'.repeat(16))
  expect(Buffer.byteLength(socket)).toBeLessThanOrEqual(103)
  const server = createServer().listen(socket)
  await once(server, 'listening')
  expect(readdirSync(dirname(socket))).toEqual([basename(socket)])
  await once(server.close(), 'close')
})

test('a sweep removes the folder of a dead run', async () => {
  const folder = recorded(await deadProcess())
  await run.sweep()
  expect(existsSync(folder)).toBe(false)
})

test.each([
  ['of a living run', async () => recorded(await bystander())],
  ['of a run on another host', async () => recorded({ ...(await deadProcess()), host: 'other' })],
  ['that does not bear the name on record', async () => recorded(await deadProcess(), 'Documents')],
])('a sweep spares a folder %s', async (_, make) => {
  const folder = await make()
  await run.sweep()
  expect(existsSync(folder)).toBe(true)
})

test("an unreadable record keeps a dead run's folder, but not this run's", async () => {
  const theirs = recorded(await deadProcess())
  const ours = await run.scratch.folder()
  damageLedger()
  await run.sweep()
  await run.scratch.remove()
  expect([theirs, ours].map((folder) => existsSync(folder))).toEqual([true, false])
})
