import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, expect, test, vi } from 'vitest'
import { identify } from '../../src/main/process/identity.ts'
import { OwnerLock } from '../../src/main/process/owner-lock.ts'
import { lockHolderText } from '../../src/shared/codex/words/index-notices.ts'
import { start } from '../support/child.ts'
import { defer } from '../support/clean-up.ts'
import { canMount, NEEDS_ROOT, smallDisk } from '../support/small-disk.ts'
import { isPosix } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'
import { bystander, deadProcess, host } from './fixtures/real-processes.ts'

let data, folder, self, lock
beforeEach(async () => {
  data = tempFolder()
  folder = join(data, 'locks', 'index')
  self = await identify(host, process.pid)
  lock = lockOf(self)
})

const lockOf = (owner, through = host) => new OwnerLock(folder, through, owner)

test('12 contenders yield one owner, and so do 12 for the lock of a dead owner', async () => {
  const script = join(import.meta.dirname, 'fixtures', 'contender.ts')
  const everyone = Array.from({ length: 13 }, () => start(process.execPath, [script, data], { stdio: 'pipe' }))
  await until(() => everyone.every(({ output }) => output.stdout === 'ready\n'))
  const contend = async (contenders) => {
    const answers = () => contenders.map(({ output }) => output.stdout.split('\n').slice(1, -1))
    const before = answers()
    for (const contender of contenders) contender.process.stdin.write('go\n')
    await until(() => answers().every((lines, index) => lines.length > before[index].length))
    const winners = contenders.filter((_, index) => answers()[index].at(-1) === 'won')
    expect(winners).toHaveLength(1)
    expect(await lock.holder()).toMatchObject({ owner: { pid: winners[0].pid }, liveness: { kind: 'alive' } })
    return winners[0]
  }
  const first = await contend(everyone.slice(1))
  first.process.kill('SIGKILL')
  await first.ended
  await contend(everyone.filter((contender) => contender !== first))
})

test.each([
  ['a dead owner', 'gone', deadProcess],
  ['a reused PID', 'pid-reused', async () => ({ ...(await bystander()), start: '1' })],
  ['an earlier boot', 'rebooted', async () => ({ ...(await bystander()), boot: 'earlier' })],
])('takes over from %s', async (_, why, owner) => {
  await lockOf(await owner()).acquire()
  expect((await lock.holder()).liveness).toEqual({ kind: 'dead', why })
  expect(await lock.acquire()).toEqual({ kind: 'won' })
  expect((await lock.holder()).owner).toEqual(self)
})

async function stopped() {
  const owner = await bystander()
  process.kill(owner.pid, 'SIGSTOP')
  return owner
}

test.each([
  ['a live owner', 'alive', bystander],
  ...(isPosix ? [['a stopped but live owner', 'alive', stopped]] : []),
  ['an owner on another host', 'unknown', async () => ({ ...(await deadProcess()), host: 'other', boot: 'other' })],
  ['an owner in another PID namespace', 'unknown', async () => ({ ...(await deadProcess()), pidNamespace: 'other' })],
])('leaves %s alone', async (_, kind, makeOwner) => {
  const owner = await makeOwner()
  await lockOf(owner).acquire()
  await lock.release()
  expect(await lock.acquire()).toMatchObject({ kind: 'held', holder: { owner, liveness: { kind } } })
})

test('leaves an owner alone when the probe fails', async () => {
  await lockOf(await deadProcess()).acquire()
  const blind = { ...host, probe: async () => ({ kind: 'unknown', cause: 'no answer' }) }
  expect(await lockOf(self, blind).acquire()).toMatchObject({ holder: { liveness: { cause: 'no answer' } } })
})

test('frees an unknown owner on request, but never a live one', async () => {
  await lockOf({ ...self, host: 'other' }).acquire()
  await lock.releaseUnknown()
  expect(await lock.acquire()).toEqual({ kind: 'won' })
  await lockOf(await bystander()).releaseUnknown()
  expect((await lock.holder()).owner).toEqual(self)
})

test('counts a lock that it cannot read as held, and names the file', async () => {
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, '3'), '{')
  const { holder } = await lock.acquire()
  expect(holder.liveness).toEqual({ kind: 'unknown', cause: expect.stringContaining(join(folder, '3')) })
  await lock.releaseUnknown()
  expect(await lock.acquire()).toEqual({ kind: 'won' })
})

test('a slow contender does not win a generation that was used and cleared meanwhile', async () => {
  await lockOf(await deadProcess()).acquire()
  const rival = await bystander()
  let overtaking
  const overtake = async () => {
    await lockOf(rival).acquire()
    await lockOf(rival).release()
    await lockOf(rival).acquire()
  }
  const slow = { ...host, probe: (pid) => (overtaking ??= overtake()).then(() => host.probe(pid)) }
  expect(await lockOf(self, slow).acquire()).toMatchObject({ kind: 'held', holder: { owner: rival } })
  expect(readdirSync(folder)).toEqual(['4'])
})

test('a release frees the lock and keeps only a tombstone', async () => {
  await lock.acquire()
  await lock.release()
  expect(await lock.holder()).toBeNull()
  expect(readdirSync(folder)).toEqual(['2'])
})

test.runIf(isPosix)('names an owner that is suspended by its PID, until it goes on', async () => {
  const owner = await stopped()
  await lockOf(owner).acquire()
  const words = async () => lockHolderText(await lock.holder())
  await until(async () => (await words()).includes(`process ${owner.pid}, is suspended`))
  process.kill(owner.pid, 'SIGCONT')
  await until(async () => (await words()).includes(`process ${owner.pid}, is at work`))
})

test('a release that fails on a full disk is made good once there is space', async ({ skip }) => {
  skip(!canMount, NEEDS_ROOT)
  const disk = smallDisk()
  folder = join(disk.path, 'lock')
  lock = lockOf(self)
  await lock.acquire()
  const free = disk.fill()
  await lock.release()
  expect((await lock.holder()).owner).toEqual(self)
  await expect(lockOf(self).acquire()).rejects.toMatchObject({ code: 'ENOSPC' })
  free()
  await until(async () => (await lock.holder()) === null)
})

test('a repeated release does not free the lock that the same process has won since', async ({ skip }) => {
  skip(!canMount, NEEDS_ROOT)
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  defer(() => vi.useRealTimers())
  const disk = smallDisk()
  folder = join(disk.path, 'lock')
  lock = lockOf(self)
  await lock.acquire()
  const free = disk.fill()
  await lock.release()
  free()
  expect(await lockOf(self).acquire()).toEqual({ kind: 'won' })
  expect(vi.getTimerCount()).toBe(1)
  await vi.runAllTimersAsync()
  for (let look = 0; look < 50; look++) expect((await lock.holder())?.owner).toEqual(self)
})

test('reading a free lock writes nothing', async () => {
  expect(await lock.holder()).toBeNull()
  expect(readdirSync(data)).toEqual([])
})
