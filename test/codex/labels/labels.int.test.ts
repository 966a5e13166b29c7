import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { wordsOf } from '../../../src/shared/codex/words/labels.ts'
import { testApp } from '../../app/fixtures/test-app.ts'
import { codexVersions, currentCodex } from '../../support/codex-versions.ts'
import { tender, tenderEnv } from '../../support/tender.ts'
import { until } from '../../support/until.ts'
import { labelledHome } from './fixtures/labelled-home.ts'

const names = (labels) => labels.flatMap(({ name }) => name ?? [])

it.each(codexVersions)(
  'Codex $version gets its name, pin and goal back after a rebuild, and no file changes',
  async (codex) => {
    const { sync, labels, rebuild, files } = await labelledHome(codex)
    const [before, filesBefore] = [await labels(), files()]
    expect(before.map(({ kind }) => kind)).toEqual(['name', 'place', 'goal'])
    expect(await sync()).toBeNull()

    await rebuild('state_5', 'goals_1')
    expect(await labels()).toEqual([])
    expect(wordsOf(await sync())).toBe("Put back 1 name, 1 pin and 1 goal that Codex's rebuild had lost.")
    expect([await labels(), files()]).toEqual([before, filesBefore])
    expect(await sync()).toBeNull()
  },
)

it.each(codexVersions)(
  'Codex $version keeps its names through a rebuild of a home that Tender has never seen healthy',
  async (codex) => {
    const { fixture, labels, asUser, ids } = await labelledHome(codex)
    await asUser(async (client) => {
      for (const name of ['First try', 'Parser']) await client.on(ids[1], 'name/set', { name })
      // The index cannot tell this name from none, so it must not count as lost for ever.
      await client.on(ids[3], 'name/set', { name: fixture.conversations[3].prompt })
    })
    const before = names(await labels())
    for (const suffix of ['-wal', '-shm']) rmSync(fixture.database + suffix, { force: true })
    writeFileSync(fixture.database, Buffer.alloc(8192, 0xa5))
    const list = join(fixture.path, 'session_index.jsonl')
    writeFileSync(list, `\ufeff${readFileSync(list, 'utf8').replaceAll('\n', '\r\n')}`)

    const outcome = await tender(['recover', '--rebuild'], tenderEnv(fixture, { TENDER_CODEX: codex.binary }))
    expect(names(await labels())).toEqual(before)
    expect([outcome.code, before]).toEqual([0, expect.arrayContaining(['Новое "имя"', 'Parser'])])
  },
)

it('the app puts back the names of an index that was made anew before it ever looked', async () => {
  const { fixture, labels, rebuild } = await labelledHome(currentCodex)
  await rebuild('state_5')
  const app = await testApp({ variables: { ...fixture.env, TENDER_CODEX: currentCodex.binary } })
  await app.homes.get('system').supervise()
  await until(async () => names(await labels()).length > 0, { timeoutMs: 20_000 })
  expect(names(await labels())).toEqual(['Новое "имя"'])

  // The repair is still ending, and a quit waits for it to release its lock.
  await app.end()
  const name = readdirSync(join(app.run.dataFolder, 'locks')).find((lock) => lock.startsWith('repair-'))
  expect([name, await app.run.lock(name).holder()]).toEqual([expect.any(String), null])
})

it('a conversation that comes back after the rebuild gets its name too', async () => {
  const { fixture, labels, rebuild, sync, asUser, ids } = await labelledHome(currentCodex)
  const [{ path }] = fixture.conversations
  renameSync(path, join(fixture.project, 'away'))
  await rebuild('state_5')
  expect(await sync()).toBeNull()
  renameSync(join(fixture.project, 'away'), path)
  await asUser((client) => client.on(ids[0], 'read'))
  await sync()
  expect(names(await labels())).toEqual(['Новое "имя"'])
})
