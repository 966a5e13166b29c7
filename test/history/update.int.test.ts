import {
  chmodSync,
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { describe, expect, test } from 'vitest'
import { defer } from '../support/clean-up.ts'
import { isPosix } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { codexAccount, DAY_MS, filesHolding, filler, testIndex } from './fixtures/histories.ts'

test('a new turn is added without reading the earlier ones, and a rewound conversation is one hit, at its branch', async () => {
  const account = codexAccount()
  const talk = account.add(['Begin', `apples ${filler(1, 200)}`])
  const { update, ids, index } = testIndex([account])
  await update()
  writeFileSync(talk.file, readFileSync(talk.file, 'utf8').replace('apples', 'grapes'))
  talk.say('Regretted', 'pears')
  await update()
  expect([await ids('apples pears'), await ids('grapes')]).toEqual([[talk.id], []])

  talk.write('event_msg', { type: 'thread_rolled_back', num_turns: 1 })
  talk.say('Instead', 'plums')
  await update()
  expect([await ids('begin plums'), await ids('pears'), await ids('')]).toEqual([[talk.id], [], [talk.id]])
  const { conversation } = await index.find(talk.id)
  const { passages } = await index.transcript({ conversation, passage: 1, direction: 'later' })
  expect(passages.flatMap(({ entries }) => entries.map(({ text }) => text.slice(0, 5)))).toEqual([
    'Begin',
    'grape',
    'Inste',
    'plums',
  ])
})

describe('private', () => {
  test.runIf(isPosix)('the index and its journals can be read by the user alone', async () => {
    const account = codexAccount()
    account.add(['hello'])
    const { update, dataFolder, file } = testIndex([account], join(tempFolder(), 'new'))
    const modes = () =>
      Object.fromEntries(readdirSync(dataFolder).map((name) => [name, statSync(join(dataFolder, name)).mode & 0o777]))
    const expected = {
      'history.sqlite': 0o600,
      'history.sqlite-wal': 0o600,
      'history.sqlite-shm': 0o600,
      'history-accounts.json': 0o600,
    }
    for (const round of ['new', 'restored with a wide mode']) {
      let during
      await update(() => (during ??= modes()))
      expect(during, round).toEqual(expected)
      chmodSync(file, 0o644)
    }
  })

  test('what is deleted, or edited out of a file, leaves the bytes of the data folder', async () => {
    const account = codexAccount()
    const secret = (at) => Array.from({ length: 150 }, (_, word) => `zqx${at}y${word}`).join(' ')
    const talks = Array.from({ length: 60 }, (_, at) => account.add([at % 3 ? 'Hello' : secret(at), filler(at, 300)]))
    const { update, dataFolder, ids, file } = testIndex([account])
    await update()
    // While another connection is open, no close empties the journal.
    const other = new Database(file)
    defer(() => other.close())
    other.pragma('user_version')
    for (const [at, talk] of talks.entries()) {
      talk.say(at % 3 ? 'More' : secret(at + 100), filler(at + 100, 100))
      if (at % 20 === 19) await update()
    }
    expect(await ids('zqx')).toHaveLength(20)

    for (const talk of talks.filter((_, at) => at > 0 && at % 3 === 0)) rmSync(talk.file)
    writeFileSync(talks[0].file, readFileSync(talks[0].file, 'utf8').replaceAll('zqx', 'x'))
    await update()
    expect([await ids('zqx'), (await ids('hello more')).length]).toEqual([[], 40])
    expect(filesHolding(dataFolder, 'zqx')).toEqual([])
    expect(filesHolding(dataFolder, 'hello')).toContain('history.sqlite')

    rmSync(account.path, { recursive: true })
    expect(await update()).toEqual([])
    expect(filesHolding(dataFolder, 'hello')).toEqual([])
  })
})

test('the first update reports its progress, and stores what it has read as it goes', async () => {
  const account = codexAccount()
  const long = `hay ${'x'.repeat(19)} `.repeat(30_000)
  for (let at = 0; at < 4; at++) account.add(['hay', long])
  const { update, ids, file } = testIndex([account])
  expect(await ids('hay')).toEqual([])
  const seen = []
  await update(({ progress }) => {
    const database = new Database(file)
    seen.push({ ...progress, stored: database.prepare('SELECT count(*) FROM conversations').pluck().get() })
    database.close()
  })
  expect([seen[0], seen.at(-1)]).toEqual([
    { done: 0, total: 4, stored: 0 },
    { done: 4, total: 4, stored: 4 },
  ])
  expect(seen.some(({ done, stored }) => done > 0 && done < 4 && stored >= done)).toBe(true)
})

test('a damaged index, or one of another version, is built again', async () => {
  const account = codexAccount()
  for (let at = 0; at < 9; at++) account.add(['needle', filler(at, 300)])
  const { update, ids, file } = testIndex([account])
  const overwrite = (from) => {
    const descriptor = openSync(file, 'r+')
    writeSync(descriptor, Buffer.alloc(statSync(file).size - from, 0xa5), 0, undefined, from)
    closeSync(descriptor)
  }
  const run = (sql) => new Database(file).exec(sql).close()
  const harms = [
    () => overwrite(0),
    () => overwrite(20_000),
    () => truncateSync(file, 40_000),
    () => truncateSync(file, 0),
    () => rmSync(file),
    () => writeFileSync(`${file}-wal`, 'garbage'.repeat(9999)),
    () => run('PRAGMA user_version = 99'),
    () => run('DROP TABLE conversations'),
  ]
  await update()
  for (const harm of harms) {
    harm()
    await update()
    expect(await ids('needle'), String(harm)).toHaveLength(9)
  }
})

test('two Tenders that index at once store each turn once', async () => {
  const account = codexAccount()
  const talks = Array.from({ length: 40 }, () => account.add(['one', 'two']))
  const first = testIndex([account])
  const both = [first, testIndex([account], first.dataFolder)]
  await Promise.all(both.map(({ update }) => update()))
  for (const talk of talks) talk.say('three', 'four')
  await Promise.all(both.map(({ update }) => update()))
  const hits = await first.hits('one four')
  expect(hits).toHaveLength(40)
  for (const { openAt } of hits) {
    const { passages } = await first.index.transcript({ ...openAt, direction: 'around' })
    expect(passages.flatMap(({ entries }) => entries.map(({ text }) => text))).toEqual(['one', 'two', 'three', 'four'])
  }
})

test('a file that cannot be read is named, stops no other, and is read once it can be', async () => {
  const account = codexAccount()
  const [before, broken, after] = ['a', 'b', 'c'].map(() => account.add(['needle']))
  const compressed = `${broken.file}.zst`
  renameSync(broken.file, compressed)
  const { update, ids } = testIndex([account])
  for (const _ of ['first', 'again']) expect(await update()).toEqual([{ path: compressed, cause: expect.any(String) }])
  expect((await ids('needle')).sort()).toEqual([before.id, after.id])
  renameSync(compressed, broken.file)
  expect([await update(), (await ids('needle')).length]).toEqual([[], 3])
})

test.runIf(isPosix)('a folder that cannot be listed is named, and what it held is not taken for deleted', async () => {
  const account = codexAccount()
  const hidden = account.add(['needle'], { at: Date.now() - 9 * DAY_MS })
  const deleted = account.add(['needle'])
  const folder = join(account.path, 'archived_sessions')
  renameSync(dirname(hidden.file), folder)
  const { update, ids } = testIndex([account])
  await update()
  rmSync(folder, { recursive: true })
  symlinkSync(join(tempFolder(), 'unplugged'), folder)
  rmSync(deleted.file)
  expect(await update()).toMatchObject([{ path: folder }])
  expect(await ids('needle')).toEqual([hidden.id])
})

test('an account that was named once stays, under one name, even if the index is deleted, until it is removed', async () => {
  const account = codexAccount()
  const { id } = account.add(['needle'])
  const link = join(tempFolder(), 'link')
  symlinkSync(account.path, link, 'junction')
  const { index, ids } = testIndex([])
  await index.update(async () => ({ found: [], seen: [account.named, codexAccount(link).named] }))
  await index.delete()
  await index.update(async () => ({ found: [] }))
  expect(await ids('needle')).toEqual([id])
  await index.update(async () => ({ found: [], removed: [account.path] }))
  expect(await ids('needle')).toEqual([])
})
