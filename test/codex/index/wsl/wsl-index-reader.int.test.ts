import { copyFileSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { beforeEach, describe, expect, test } from 'vitest'
import which from 'which'
import { listHistory, progressAt } from '../../../../src/main/codex/index/history.ts'
import { wslIndexReader } from '../../../../src/main/codex/index/wsl/wsl-index-reader.ts'
import { hasStandIns, install, wsl } from '../../../hosts/stand-ins/systems.ts'
import { defer } from '../../../support/clean-up.ts'
import { codexHome } from '../../../support/codex-home.ts'
import { tempFolder } from '../../../support/temp-folder.ts'

const installed = (name) => which.sync(name, { path: '/usr/bin:/bin', nothrow: true })

/** A reader for a distro whose PATH is `bin`, which holds only `programs`. */
function readerWith(...programs) {
  const { host, sabotage } = wsl()
  const bin = tempFolder()
  const add = (name) => symlinkSync(installed(name), join(bin, name))
  programs.forEach(add)
  return { reader: wslIndexReader({ ...host, environment: async () => ({ PATH: bin }) }), bin, add, sabotage }
}

function index(status = 'complete', mode = 'WAL') {
  const folder = join(tempFolder(), `Zoë's "home" ?#%41`)
  mkdirSync(folder)
  const database = join(folder, 'state_5.sqlite')
  writeFileSync(join(folder, 'state_6.sqlite'), 'left by another build')
  const writer = new Database(database)
  defer(() => writer.close())
  writer.pragma(`journal_mode = ${mode}`)
  writer.exec(`CREATE TABLE backfill_state (status, last_watermark, updated_at); CREATE TABLE threads (id);
    INSERT INTO backfill_state VALUES ('${status}', 'sessions/é', 1000); INSERT INTO threads VALUES ('a'), ('''日" --')`)
  return { folder, database, writer }
}

describe.runIf(hasStandIns).each(['python3', 'sqlite3'])('With only %s, a distro', (program) => {
  beforeEach(({ skip }) => skip(!installed(program), `${program} is not installed`))

  test('shows a lease that is still in the write-ahead log, and leaves the database as it was', async () => {
    const { folder, database } = index('running')
    const copy = join(tempFolder(), 'state_5.sqlite')
    for (const suffix of ['', '-wal']) copyFileSync(database + suffix, copy + suffix)
    const before = readFileSync(copy)
    const { reader } = readerWith(program)
    const lease = { state: 'stale', watermark: 'sessions/é', leaseExpiresAt: 1_900_000, rows: 2 }

    expect(await reader.inspect(folder, 'state_5.sqlite')).toEqual({ ...lease, database })
    expect(await reader.inspect(dirname(copy))).toEqual({ ...lease, database: copy })
    await expect(reader.query(copy, 'DELETE FROM threads')).rejects.toThrow('readonly')
    expect(readFileSync(copy)).toEqual(before)
  })

  test('keeps the values of a query apart from its text', async () => {
    const { database } = index()
    const { reader } = readerWith(program)
    const sql = 'SELECT id, ? AS number FROM threads WHERE id = ?'
    expect(await reader.query(database, sql, 7, `'日" --`)).toEqual([{ id: `'日" --`, number: 7 }])
    expect(await reader.query(database, sql, 7, "' OR 1 --")).toEqual([])
  })

  test('tells a lock, a hot journal, a missing table and damage apart', async () => {
    const { folder, database, writer } = index('complete', 'DELETE')
    const { reader } = readerWith(program)
    expect(await reader.findDamage(database)).toBeNull()

    // A small cache spills the transaction into the file, as in a crash.
    writer.exec('PRAGMA cache_size = 1; BEGIN EXCLUSIVE; INSERT INTO threads VALUES (zeroblob(500000))')
    expect(await reader.inspect(folder, 'state_5.sqlite')).toEqual({
      state: 'busy',
      database,
      cause: 'database is locked',
    })
    const crashed = join(tempFolder(), 'state_5.sqlite')
    for (const suffix of ['', '-journal']) copyFileSync(database + suffix, crashed + suffix)
    expect(await reader.inspect(dirname(crashed))).toMatchObject({ state: 'unindexed', database: crashed })

    writer.exec('ROLLBACK; ALTER TABLE backfill_state DROP COLUMN status')
    expect(await reader.inspect(folder, 'state_5.sqlite')).toMatchObject({ state: 'unsupported' })
    writer.exec('DROP TABLE backfill_state')
    expect(await reader.inspect(folder, 'state_5.sqlite')).toMatchObject({ state: 'unindexed', database })

    writeFileSync(database, readFileSync(database).fill(0xff, 2 * 4096))
    expect(await reader.findDamage(database)).toMatch(/page|malformed/i)
    writeFileSync(database, 'not SQLite '.repeat(100))
    expect(await reader.inspect(folder, 'state_5.sqlite')).toEqual({
      state: 'damaged',
      database,
      cause: 'file is not a database',
    })
  })
})

describe.runIf(hasStandIns)('A distro', () => {
  test.runIf(installed('sqlite3'))(
    'with nothing that reads SQLite says what to install, and is read once that is there',
    async () => {
      const { folder, database } = index()
      const { reader, bin, add } = readerWith()
      install(bin, 'python3', 'echo False')
      const cause = expect.stringContaining('Install python3 or sqlite3')
      expect(await reader.inspect(folder, 'state_5.sqlite')).toEqual({ state: 'uninspectable', database, cause })
      add('sqlite3')
      expect(await reader.inspect(folder, 'state_5.sqlite')).toEqual({ state: 'ready', database })
    },
  )

  test('has an unindexed home where there is no folder, and an unreadable one when it does not answer', async () => {
    const { reader, sabotage } = readerWith()
    const missing = join(tempFolder(), 'missing')
    expect(await reader.inspect(missing)).toEqual({ state: 'unindexed', database: null, watermark: null })
    sabotage('echo "The service is not running."; exit 255')
    expect(await reader.inspect(missing)).toMatchObject({
      state: 'unreadable',
      cause: expect.stringContaining('service'),
    })
  })

  test('counts the same history as a local walk, through a linked folder', async () => {
    const { path, conversations } = codexHome({ conversations: 5 })
    const elsewhere = join(tempFolder(), 'moved')
    renameSync(join(path, 'sessions'), elsewhere)
    symlinkSync(elsewhere, join(path, 'sessions'))
    symlinkSync(conversations[0].path, join(elsewhere, 'rollout-link.jsonl'))
    const watermark = conversations[1].path.slice(path.length + 1)
    const { reader } = readerWith()

    expect(await reader.progress(path, watermark)).toEqual({
      ...progressAt(await listHistory(path), watermark),
      filesDone: 2,
    })
    expect(await reader.largestAfter(path, watermark)).toHaveLength(3)
    expect(await reader.realPath(join(path, 'sessions', 'new'))).toBe(join(elsewhere, 'new'))
  })

  test('does not take the conversations of a disk that is not connected for deleted ones', async ({ skip }) => {
    skip(!installed('python3'), 'It needs python3.')
    const { folder, database, writer } = index()
    writer.exec(`DROP TABLE threads;
      CREATE TABLE threads (id, rollout_path, cwd, model_provider, updated_at, name, title, preview, archived, source)`)
    const { reader } = readerWith('python3')
    expect(await reader.compareHistory(folder, database, null)).toMatchObject({ fileCount: 0 })

    symlinkSync(join(tempFolder(), 'unplugged'), join(folder, 'sessions'))
    await expect(reader.compareHistory(folder, database, null)).rejects.toThrow('sessions')
    expect(await reader.progress(folder, null)).toMatchObject({ filesTotal: 0 })
  })
})
