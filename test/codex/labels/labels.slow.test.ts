import { appendFileSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { run } from '../../support/child.ts'
import { writeIndex } from '../../support/codex-index.ts'
import { currentCodex } from '../../support/codex-versions.ts'
import { labelledHome } from './fixtures/labelled-home.ts'

const names = (labels) =>
  labels
    .filter(({ kind }) => kind === 'name')
    .map(({ name }) => name)
    .sort()

it('never puts an old value over a newer one, set before the rebuild or after it', async () => {
  const { sync, labels, rebuild, asUser, ids } = await labelledHome(currentCodex)
  await asUser((client) => client.on(ids[3], 'name/set', { name: 'Old' }))
  await sync()
  await asUser(async (client) => {
    await client.on(ids[0], 'name/set', { name: 'Since the copy' })
    await client.on(ids[1], 'name/set', { name: 'Never copied' })
  })
  await rebuild('state_5', 'goals_1')
  await asUser(async (client) => {
    await client.on(ids[3], 'name/set', { name: 'Since the rebuild' })
    await client.on(ids[2], 'goal/set', { objective: 'Another', status: 'paused' })
  })
  await sync()
  expect(names(await labels())).toEqual(['Never copied', 'Since the copy', 'Since the rebuild'])
  expect((await labels()).at(-1)).toMatchObject({ goal: { objective: 'Another' } })
})

it('does not bring back what the user took off, or deleted', async () => {
  const { sync, labels, rebuild, asUser, ids, recovery, home } = await labelledHome(currentCodex)
  await sync()
  await asUser(async (client) => {
    await client.on(ids[0], 'delete')
    await client.on(ids[1], 'section/move', { sectionId: null })
    await client.on(ids[2], 'goal/clear')
  })
  expect(await sync()).toBeNull()
  expect(readFileSync(join(recovery.run.dataFolder, 'labels', `${home.key}.json`), 'utf8')).not.toContain('имя')
  await rebuild('state_5', 'goals_1')
  expect([await sync(), await labels()]).toEqual([null, []])
})

it('keeps its copy through an empty index, a rebuilt one and an emptied one', async () => {
  const { sync, labels, rebuild, fixture } = await labelledHome(currentCodex)
  const before = await labels()
  await sync()
  writeIndex(fixture, 'DELETE FROM threads')
  expect(await sync()).toBeNull()
  const [sessions, away] = [join(fixture.path, 'sessions'), join(fixture.path, 'away')]
  renameSync(sessions, away)
  await rebuild('state_5', 'goals_1')
  expect(await sync()).toBeNull()

  renameSync(away, sessions)
  await rebuild('state_5')
  await sync()
  expect(await labels()).toEqual(before)
})

it('restores more than a page of sections, each once and in its order', async () => {
  const { sync, labels, rebuild, asUser, ids } = await labelledHome(currentCodex)
  await asUser(async (client) => {
    let last
    for (let at = 0; at < 30; at++) last = await client.call('threadSection/create', { name: `Section ${at}` })
    for (const id of [ids[3], ids[0], ids[2]]) await client.on(id, 'section/move', { sectionId: last.section.id })
  })
  const before = await labels()
  await sync()
  await rebuild('state_5')
  expect(await sync()).toMatchObject({ sections: 30, places: 3, pins: 1, goals: 0, refused: 0 })
  expect(await labels()).toEqual(before)
})

it("keeps what Codex refuses, and an archived conversation's name, until they can go back", async () => {
  const { sync, labels, rebuild, asUser, ids, fixture } = await labelledHome(currentCodex)
  const before = await labels()
  await asUser((client) => client.on(ids[0], 'archive'))
  await sync()
  await rebuild('state_5', 'goals_1')
  const config = join(fixture.path, 'config.toml')
  const plain = readFileSync(config)
  appendFileSync(config, 'features.goals = false\n')
  expect(await sync()).toMatchObject({ pins: 1, archived: 1, refused: 1, cause: expect.stringContaining('goals') })

  writeFileSync(config, plain)
  await asUser((client) => client.on(ids[0], 'unarchive'))
  await sync()
  expect(await labels()).toEqual(before)
})

it('finishes a restore that is killed after each step', async () => {
  const { sync, labels, rebuild, recovery, fixture } = await labelledHome(currentCodex)
  const before = await labels()
  await sync()
  await rebuild('state_5', 'goals_1')
  const args = [join(import.meta.dirname, 'fixtures', 'killed-sync.ts'), recovery.run.dataFolder, currentCodex.binary]
  const endings = []
  for (let attempt = 0; attempt < 4; attempt++) {
    const { code, signal } = await run(process.execPath, args, { env: fixture.env })
    endings.push(signal ?? code)
  }
  expect([endings, await labels()]).toEqual([['SIGKILL', 'SIGKILL', 'SIGKILL', 0], before])
})
