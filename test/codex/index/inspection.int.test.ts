import { copyFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { beforeEach, expect, it } from 'vitest'
import { localIndexReader } from '../../../src/main/codex/index/index-readers.ts'
import { defer } from '../../support/clean-up.ts'
import { codexHome } from '../../support/codex-home.ts'
import { ageLease, backfillRow, writeIndex } from '../../support/codex-index.ts'
import { WORKER_FILES } from '../../support/recovery.ts'
import { canMount, NEEDS_ROOT, smallDisk } from '../../support/small-disk.ts'
import { isPosix } from '../../support/systems.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { makeReady, wedge } from '../../support/wedge.ts'

let reader
beforeEach(() => {
  reader = localIndexReader(WORKER_FILES)
  defer(() => reader.close())
})

const stateOf = async (folder) => (await reader.inspect(folder)).state

function open(path) {
  const database = new Database(path)
  defer(() => database.close())
  return database
}

it("leaves the bytes of a wedged database and of its log unchanged, and follows Codex's row", async () => {
  const home = codexHome({ conversations: 205 })
  await wedge(home)
  const bytes = () => [readFileSync(home.database), readFileSync(`${home.database}-wal`)]
  const before = bytes()
  const verdict = await reader.inspect(home.path)
  expect(await reader.findDamage(home.database)).toBeNull()
  expect(bytes().map((after, at) => after.equals(before[at]))).toEqual([true, true])

  expect(verdict).toMatchObject({ state: 'leased', leaseExpiresAt: (backfillRow(home).updated_at + 900) * 1000 })
  const sizes = home.conversations.map(({ path }) => readFileSync(path).length)
  const sum = (values) => values.reduce((total, size) => total + size, 0)
  expect(await reader.progress(home.path, verdict.watermark)).toEqual({
    filesDone: 200,
    filesTotal: 205,
    bytesDone: sum(sizes.slice(0, 200)),
    bytesTotal: sum(sizes),
  })

  ageLease(home, 0)
  expect(await stateOf(home.path)).toBe('stale')
  for (const [status, state] of [
    ['pending', 'unindexed'],
    ['complete', 'ready'],
    ['paused', 'unsupported'],
  ]) {
    writeIndex(home, 'UPDATE backfill_state SET status = ?', status)
    expect(await stateOf(home.path)).toBe(state)
  }
})

it('creates no database where there was none', async () => {
  const folder = tempFolder()
  expect(await reader.inspect(folder)).toMatchObject({ state: 'unindexed', database: null })
  expect(await stateOf(join(folder, 'not yet'))).toBe('unindexed')
  await expect(reader.findDamage(join(folder, 'state_5.sqlite'))).rejects.toThrow('unable to open')
  expect(readdirSync(folder)).toEqual([])
})

it('tells no table, damage and an unreadable path apart', async () => {
  const [early, garbage, folder] = [tempFolder(), tempFolder(), tempFolder()]
  open(join(early, 'state_5.sqlite')).exec('CREATE TABLE early (a)')
  expect(await stateOf(early)).toBe('unindexed')
  const database = join(garbage, 'state_5.sqlite')
  writeFileSync(database, 'garbage '.repeat(200))
  expect(await reader.inspect(garbage)).toEqual({ state: 'damaged', database, cause: 'file is not a database' })
  mkdirSync(join(folder, 'state_5.sqlite'))
  expect(await stateOf(folder)).toBe('unreadable')
  // Windows says of a path through a file only that it is missing.
  if (!isPosix) return
  expect(await reader.inspect(database)).toMatchObject({
    state: 'unreadable',
    cause: expect.stringContaining('ENOTDIR'),
  })
})

it('sees a wedge behind the complete index that another build has left', async () => {
  const home = codexHome({ conversations: 2 })
  await wedge(home)
  open(join(home.path, 'state_6.sqlite')).exec(
    "CREATE TABLE backfill_state AS SELECT 'complete' AS status, NULL AS last_watermark, 0 AS updated_at",
  )
  expect(await reader.inspect(home.path, 'state_5.sqlite')).toMatchObject({ state: 'leased', database: home.database })
})

it('says that the disk is full where SQLite blames its I/O', async ({ skip }) => {
  skip(!canMount, NEEDS_ROOT)
  const disk = smallDisk(2)
  const writer = new Database(join(disk.path, 'state_5.sqlite'))
  writer.exec('PRAGMA journal_mode = WAL; CREATE TABLE early (a)').close()
  const free = disk.fill()
  expect(await reader.inspect(disk.path)).toMatchObject({ cause: expect.stringContaining('No space left on device') })
  free()
  expect(await stateOf(disk.path)).toBe('unindexed')
})

it('reads a locked database as busy, and a hot journal as unindexed without rolling it back', async () => {
  const home = codexHome()
  await makeReady(home)
  const writer = open(home.database)
  writer.exec('PRAGMA journal_mode = DELETE; PRAGMA cache_size = 1; BEGIN EXCLUSIVE')
  writer.exec('CREATE TABLE spill AS SELECT randomblob(500000)')
  expect(await stateOf(home.path)).toBe('busy')

  const crashed = tempFolder()
  for (const name of ['state_5.sqlite', 'state_5.sqlite-journal'])
    copyFileSync(join(home.path, name), join(crashed, name))
  expect(await stateOf(crashed)).toBe('unindexed')
  expect(readdirSync(crashed)).toContain('state_5.sqlite-journal')
})

it('waits for a lock to pass, such as that of a Codex which is closing the database', async () => {
  const locked = join(tempFolder(), 'locked.sqlite')
  const writer = open(locked).exec('CREATE TABLE t (a); BEGIN EXCLUSIVE')
  const reads = Promise.allSettled([reader.findDamage(locked), reader.query(locked, 'SELECT * FROM t')])
  // The walk has the same thread, so by its end both have met the lock.
  await reader.progress(tempFolder(), null)
  writer.exec('COMMIT')
  expect(await reads).toMatchObject([{ value: null }, { value: [] }])
})

it('counts what Codex indexes: the archive first, compressed files, a linked top folder, and no link below', async () => {
  const [home, elsewhere] = [tempFolder(), tempFolder()]
  mkdirSync(join(home, 'archived_sessions'))
  symlinkSync(elsewhere, join(home, 'sessions'))
  writeFileSync(join(home, 'archived_sessions', 'rollout-z.jsonl'), '1')
  writeFileSync(join(elsewhere, 'rollout-a.jsonl.zst'), '22')
  writeFileSync(join(elsewhere, 'rollout-b.jsonl'), '4444')
  writeFileSync(join(elsewhere, 'notes.jsonl'), 'other')
  symlinkSync(join(elsewhere, 'rollout-b.jsonl'), join(elsewhere, 'rollout-link.jsonl'))
  symlinkSync(elsewhere, join(elsewhere, 'loop'))
  expect(await reader.progress(home, 'sessions/rollout-a.jsonl.zst')).toEqual({
    filesDone: 2,
    filesTotal: 3,
    bytesDone: 3,
    bytesTotal: 7,
  })
  expect(await reader.largestAfter(home, 'archived_sessions/rollout-z.jsonl')).toEqual([
    { path: 'sessions/rollout-b.jsonl', bytes: 4 },
    { path: 'sessions/rollout-a.jsonl.zst', bytes: 2 },
  ])
})

it('gives a verdict while the walk of the history is held up', async () => {
  const folder = tempFolder()
  const locked = join(tempFolder(), 'locked.sqlite')
  open(locked).exec('CREATE TABLE t (a); BEGIN EXCLUSIVE')
  // Each of these waits out SQLite's busy timeout, ahead of the walk.
  const obstacles = Array.from({ length: 100 }, () => reader.findDamage(locked).catch(() => {}))
  const walk = reader.progress(folder, null).catch(() => 'closed')
  expect(await Promise.race([walk, stateOf(folder)])).toBe('unindexed')
  await reader.close()
  await Promise.all(obstacles)
})
