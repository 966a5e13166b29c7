import { execFileSync } from 'node:child_process'
import { existsSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { defer } from '../support/clean-up.ts'
import { hermeticEnv } from '../support/hermetic-env.ts'
import { canMountFuse, NEEDS_FUSE, networkDisk } from '../support/network-disk.ts'
import { canMount, NEEDS_ROOT, smallDisk } from '../support/small-disk.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { startTender, tender, tenderEnv } from '../support/tender.ts'
import { until } from '../support/until.ts'
import { codexAccount, filesHolding, filler, testIndex } from './fixtures/histories.ts'

const envOf = (account, extra = {}) => tenderEnv({ env: hermeticEnv({ CODEX_HOME: account.path }) }, extra)
const search = (word) => ['history', 'search', word, '--limit', '999', '--json']
const sizeOf = (file) => statSync(file, { throwIfNoEntry: false })?.size ?? 0

async function found(word, env) {
  const { code, stdout, stderr } = await tender(search(word), env)
  return { code, stderr, count: JSON.parse(stdout).length }
}

test('after kills in the middle of indexing and of erasing, the next commands, run at once, lose and repeat nothing', async () => {
  const account = codexAccount()
  const said = Array.from({ length: 1000 }, (_, at) => `turn ${at} ${filler(1, 800)}`)
  const long = account.add(said)
  const secrets = Array.from({ length: 50 }, (_, at) => account.add(['zqxsecret', filler(at, 200)]))
  const env = envOf(account)
  const file = join(env.TENDER_DATA_DIR, 'history.sqlite')
  const killWhen = async (condition) => {
    const child = startTender(search('turn'), env)
    await until(() => condition() || child.process.exitCode !== null)
    child.process.kill('SIGKILL')
    expect((await child.ended).signal).toBe('SIGKILL')
  }
  for (const bytes of [1, 1e6]) await killWhen(() => sizeOf(file) + sizeOf(`${file}-wal`) > bytes)
  const atOnce = await Promise.all([1, 2, 3].map(() => found('zqxsecret', env)))
  expect(atOnce).toEqual(Array(3).fill({ code: 0, stderr: '', count: 50 }))

  for (const { file } of secrets) rmSync(file)
  // A read that is held open keeps the command from finishing.
  const [holder, watcher] = [new Database(file), new Database(file)]
  const removals = (database) => database.prepare('SELECT removals FROM state').pluck().get()
  removals(holder.exec('BEGIN'))
  await killWhen(() => removals(watcher) > 0).finally(() => [holder.close(), watcher.close()])
  const { stdout } = await tender(['history', 'show', long.id, '--json'], env)
  expect(JSON.parse(stdout).entries.map(({ text }) => text)).toEqual(said)
  expect(filesHolding(env.TENDER_DATA_DIR, 'zqx')).toEqual([])
})

test('on a full disk the command says so and answers with what it has, and later catches up', async ({ skip }) => {
  skip(!canMount, NEEDS_ROOT)
  const disk = smallDisk(8)
  const account = codexAccount()
  const secret = account.add(['needle zqxsecret'])
  const env = envOf(account, { TENDER_DATA_DIR: disk.path })
  const isFull = { code: 1, stderr: expect.stringMatching(/could not be brought up to date.*disk is full/) }
  let free = disk.fill()
  expect(await found('needle', env)).toEqual({ ...isFull, count: 0 })
  free()
  expect(await found('needle', env)).toEqual({ code: 0, stderr: '', count: 1 })

  for (let at = 0; at < 20; at++) account.add(['needle', filler(at, 3000)])
  for (const bytesLeft of [0, 100_000]) {
    free = disk.fill(bytesLeft)
    expect(await found('needle', env)).toEqual({ ...isFull, count: 1 })
    free()
  }
  expect((await found('needle', env)).count).toBe(21)
  rmSync(secret.file)
  free = disk.fill(300_000)
  expect(await found('needle', env)).toEqual({ ...isFull, count: 20 })
  free()
  expect(await found('needle', env)).toEqual({ code: 0, stderr: '', count: 20 })
  expect(filesHolding(disk.path, 'zqx')).toEqual([])
})

test('an account whose disk is not mounted is named and kept, and one that is deleted there is not', async ({
  skip,
}) => {
  skip(!canMount, NEEDS_ROOT)
  const [disk, elsewhere] = [smallDisk(), tempFolder()]
  const account = codexAccount(join(disk.path, 'codex'))
  const { id } = account.add(['needle'])
  const { update, ids } = testIndex([account])
  await update()
  execFileSync('mount', ['--move', disk.path, elsewhere])
  const away = await update().finally(() => execFileSync('mount', ['--move', elsewhere, disk.path]))
  expect(away).toEqual([{ path: account.path, cause: expect.stringContaining(`nothing is mounted at ${disk.path}`) }])
  expect(await ids('needle')).toEqual([id])
  rmSync(account.path, { recursive: true })
  expect([await update(), await ids('needle')]).toEqual([[], []])
})

test('an account on a dead mount is named and kept, and keeps no other from being read', async ({ skip }) => {
  skip(!canMountFuse(), NEEDS_FUSE)
  const [dead, alive] = [codexAccount(), codexAccount()]
  dead.add(['needle'])
  const env = envOf(dead)
  await found('needle', env)
  await (await networkDisk(dead.path)).become('silent')
  alive.add(['needle'])
  const outcome = await found('needle', { ...env, CODEX_HOME: alive.path })
  expect(outcome).toEqual({ code: 0, count: 2, stderr: expect.stringContaining(`${dead.path} does not answer`) })
})

test('a mount that dies during an update holds up neither the other accounts nor the end of the index', async ({
  skip,
}) => {
  skip(!canMountFuse(), NEEDS_FUSE)
  const [dying, alive] = [codexAccount(), codexAccount()]
  const talks = [dying, alive].map((account) => account.add(['needle']))
  const { update, ids, index, dataFolder } = testIndex([dying, alive])
  await update()
  for (const talk of talks) talk.say('later')
  const disk = await networkDisk()
  await disk.become('silent')
  let isDead = false
  const unreadable = await update(() => {
    if (!isDead) execFileSync('mount', ['--no-canonicalize', '--bind', disk.path, dying.path])
    if (!isDead) defer(() => execFileSync('umount', ['--no-canonicalize', '--lazy', dying.path]))
    isDead = true
  })
  expect(unreadable).toMatchObject([{ path: dying.path }])
  expect([(await ids('needle')).length, (await ids('later')).length]).toEqual([2, 1])
  await index.delete()
  expect(existsSync(join(dataFolder, 'history.sqlite'))).toBe(false)
})

test('an update waits while another Tender is writing, and a quit does not wait with it', async () => {
  const account = codexAccount()
  const talk = account.add(['one'])
  const { update, ids, index, file } = testIndex([account])
  await update()
  talk.say('two')
  const other = new Database(file).exec('BEGIN IMMEDIATE')
  defer(() => other.close())
  const begin = async () => {
    const begun = Promise.withResolvers()
    const ended = update(begun.resolve).then(
      () => 'done',
      () => 'ended',
    )
    await begun.promise
    return { ended }
  }
  const first = await begin()
  expect(await ids('one')).toEqual([talk.id])
  await index.close()
  expect(await first.ended).toBe('ended')
  const second = await begin()
  expect(await ids('two')).toEqual([])
  other.exec('COMMIT')
  expect([await second.ended, await ids('two')]).toEqual(['done', [talk.id]])
})
