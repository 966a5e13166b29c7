import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { describe, expect, it } from 'vitest'
import { indexNotice } from '../../../src/shared/codex/words/index-notices.ts'
import { defer } from '../../support/clean-up.ts'
import { codexHome } from '../../support/codex-home.ts'
import { ageLease, threadCount, writeIndex } from '../../support/codex-index.ts'
import { locateIn, openTestRecovery, watchedCodex } from '../../support/recovery.ts'
import { canMount, smallDisk } from '../../support/small-disk.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { until } from '../../support/until.ts'
import { makeReady, wedge } from '../../support/wedge.ts'
import { supervise } from './fixtures/supervise.ts'

async function wedgedHome(options = {}) {
  const home = codexHome({ conversations: 10 })
  await wedge(home, options)
  return home
}

it.each(['before', 'after'])("indexes the real home though the index's own folder is looked at %s it", async (when) => {
  const folder = tempFolder()
  const home = {
    ...codexHome({ conversations: 10, config: `sqlite_home = "${folder}"\n` }),
    database: join(folder, 'state_5.sqlite'),
  }
  await wedge(home)
  const recovery = await openTestRecovery()
  const look = async () => recovery.supervisorOf(await locateIn(recovery, { env: { ...home.env, CODEX_HOME: folder } }))
  if (when === 'before') await look()
  const supervisor = await recovery.supervisorOf(await locateIn(recovery, home))
  await supervisor.want()
  expect(await look()).toBe(supervisor)
  ageLease(home, 0)
  await supervisor.until(() => supervisor.isOpen)
  expect(threadCount(home)).toBe(10)
})

it('finishes the index that it has checked, and no other, when the config changes during the wait', async () => {
  const home = await wedgedHome()
  const { supervisor, ending } = await supervise(home)
  writeFileSync(join(home.path, 'config.toml'), 'sqlite_home = "elsewhere"\n', { flag: 'a' })
  ageLease(home, 0)
  await ending()
  expect([supervisor.isOpen, threadCount(home), existsSync(join(home.path, 'elsewhere'))]).toEqual([true, 10, false])
})

it('says that a home is gone, starts no Codex on it, and carries on when it is back', async () => {
  const home = await wedgedHome()
  const watched = watchedCodex()
  const { supervisor, ending } = await supervise(home, watched)
  renameSync(home.path, `${home.path}-away`)
  expect((await ending()).failure).toMatchObject({ kind: 'home-missing', paths: [home.path] })
  expect(watched.starts()).toEqual([])

  ageLease({ database: join(`${home.path}-away`, 'state_5.sqlite') }, 0)
  renameSync(`${home.path}-away`, home.path)
  await supervisor.until(() => supervisor.isOpen)
  expect(threadCount(home)).toBe(10)
})

it('names the line of a config that Codex rejects, and carries on when it is mended', async () => {
  const home = codexHome({ conversations: 2, config: 'sqlite_home = "db"\napproval_policy = "bogus"\n' })
  const config = join(home.path, 'config.toml')
  const { supervisor, ending } = await supervise(home)
  expect(indexNotice(await ending(), 0).advice).toContain(`line 10 of ${config}`)
  writeFileSync(config, readFileSync(config, 'utf8').replace('bogus', 'never'))
  await supervisor.until(() => supervisor.isOpen)
  expect(threadCount({ database: join(home.path, 'db', 'state_5.sqlite') })).toBe(2)
})

it('drops its warning about a broken config that is mended during the wait', async () => {
  const home = await wedgedHome()
  const config = join(home.path, 'config.toml')
  const mended = readFileSync(config)
  writeFileSync(config, '= oops')
  const { supervisor } = await supervise(home)
  expect(supervisor.status.configProblem).toContain('line 1')
  writeFileSync(config, mended)
  await supervisor.until(() => supervisor.status.configProblem === null)
})

it('announces a recovery by another Codex though the database was busy in between', async () => {
  const home = await wedgedHome()
  const other = new Database(home.database)
  defer(() => other.close())
  other.exec('PRAGMA journal_mode = DELETE')
  const { supervisor, events } = await supervise(home)
  other.exec("BEGIN EXCLUSIVE; UPDATE backfill_state SET status = 'complete'")
  await supervisor.until(() => supervisor.status.verdict.state === 'busy')
  other.exec('COMMIT')
  await supervisor.until(() => supervisor.isOpen)
  expect(events.recovered).toEqual([home.path])
})

describe.runIf(canMount)('on a full disk', () => {
  it('calls a home with no space full', async () => {
    const disk = smallDisk(8)
    const path = join(disk.path, 'home')
    mkdirSync(path)
    const plain = codexHome({ conversations: 1 })
    const home = { ...plain, env: { ...plain.env, CODEX_SQLITE_HOME: path }, database: join(path, 'state_5.sqlite') }
    await makeReady(home)
    // The last connection to close takes the -shm file with it, and a reader cannot make another.
    const last = new Database(home.database)
    last.pragma('wal_checkpoint(TRUNCATE)')
    last.close()
    const free = disk.fill()
    const { supervisor, ending } = await supervise(home)
    expect((await ending()).failure.kind).toBe('disk-full')
    free()
    await supervisor.until(() => supervisor.isOpen)
  })

  it('blames its own data folder, not Codex, and carries on when there is space', async () => {
    const home = await wedgedHome()
    const disk = smallDisk()
    const { supervisor, ending } = await supervise(home, { dataFolder: disk.path, log: () => {} })
    const free = disk.fill()
    ageLease(home, 0)
    expect((await ending()).failure).toMatchObject({ kind: 'data-folder', paths: [disk.path] })
    free()
    await supervisor.until(() => supervisor.isOpen)
    expect(threadCount(home)).toBe(10)
  })

  it('frees the lock on an index that became ready while the data folder was full', async () => {
    const home = await wedgedHome()
    const disk = smallDisk()
    const { recovery, supervisor, ending } = await supervise(home, { dataFolder: disk.path })
    const free = disk.fill()
    writeIndex(home, "UPDATE backfill_state SET status = 'complete'")
    await ending()
    await supervisor.refresh()
    const lock = recovery.run.lock(`index-${supervisor.home.key}`)
    expect((await lock.holder()).owner.pid).toBe(process.pid)
    free()
    await until(async () => (await lock.holder()) === null)
  })
})
