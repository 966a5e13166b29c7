import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, it } from 'vitest'
import { StandBys } from '../../../src/main/codex/stand-by/stand-bys.ts'
import { readRows, threadIds } from '../../support/codex-index.ts'
import { currentCodex } from '../../support/codex-versions.ts'
import { writeConversations } from '../../support/conversations.ts'
import { locateIn, openTestRecovery, watchedCodex } from '../../support/recovery.ts'
import { REWINDABLE } from './fixtures/codex-client.ts'
import { wedgedScene } from './fixtures/scene.ts'

it('hands nothing back before its release or before the index is ready, and then once among two Tenders', async () => {
  const scene = await wedgedScene(currentCodex)
  const { standBys, home, fixture } = scene
  const standBy = await standBys.create(scene.gate)
  const other = await openTestRecovery({ executable: currentCodex.binary, dataFolder: scene.recovery.run.dataFolder })
  const [others, otherHome] = [new StandBys(other), await locateIn(other, fixture)]
  expect(await others.handBack(otherHome)).toEqual([])

  await standBys.release(standBy)
  await expect(standBys.handBack(home, AbortSignal.timeout(100))).rejects.toThrow('aborted')
  expect(existsSync(standBy.folder)).toBe(true)
  await scene.recover()
  const reports = await Promise.all([standBys.handBack(home), others.handBack(otherHome)])
  expect(reports.flat()).toMatchObject([{ standBy: standBy.id, conversations: 0, kept: null }])
  expect(readdirSync(dirname(standBy.folder))).toEqual([])
})

it('keeps a stand-by when Codex refuses a change, and later repeats only that one', async () => {
  const scene = await wedgedScene(currentCodex)
  const { standBys, home, fixture } = scene
  const [aimed, named] = scene.ids
  const user = await scene.onStandBy()
  await user.on(aimed, 'goal/set', { objective: 'Ship it', status: 'usageLimited' })
  await user.on(named, 'name/set', { name: 'First name' })
  const { section } = await user.call('threadSection/create', { name: 'Later' })
  await user.on(named, 'section/move', { sectionId: section.id })
  await user.finish()
  await scene.recover()
  const configPath = join(fixture.path, 'config.toml')
  const config = readFileSync(configPath)
  appendFileSync(configPath, 'features.goals = false\n')

  const reason = { kind: 'failed', cause: expect.stringMatching(new RegExp(`${aimed}.*goals`)) }
  expect(await standBys.handBack(home)).toMatchObject([{ kept: { folder: user.standBy.folder, reason } }])
  expect(scene.row(named).title).toBe('First name')
  expect(
    readRows(fixture, 'SELECT name FROM thread_sections WHERE id = ?', scene.row(named).thread_section_id),
  ).toEqual([{ name: 'Later' }])
  writeFileSync(configPath, config)
  const real = await scene.onReal()
  await real.on(named, 'name/set', { name: 'Second name' })
  await real.exit()

  expect(await standBys.handBack(home)).toMatchObject([{ conversations: 1, kept: null }])
  expect(scene.goals()).toMatchObject([{ thread_id: aimed, status: 'usage_limited' }])
  expect(scene.row(named).title).toBe('Second name')
})

it("takes a lock whose owner cannot be checked only on the user's word", async () => {
  const scene = await wedgedScene(currentCodex)
  const { standBys, home, recovery } = scene
  const standBy = await standBys.create(scene.gate)
  await standBys.release(standBy)
  await scene.recover()
  const lock = join(recovery.run.dataFolder, 'locks', `hand-back-${home.key}`)
  mkdirSync(lock)
  writeFileSync(
    join(lock, '1'),
    JSON.stringify({ version: 1, owner: { ...recovery.run.children.self, host: 'another' } }),
  )

  expect(await standBys.handBack(home)).toMatchObject([
    { kept: { reason: { cause: expect.stringContaining('another host') } } },
  ])
  expect(await scene.tender('recover', '--release-lock')).toMatchObject({ code: 0 })
  expect(existsSync(standBy.folder)).toBe(false)
})

it('keeps a damaged stand-by as it is, and forgets it once the user has deleted it', async () => {
  const scene = await wedgedScene(currentCodex)
  const { standBys, home } = scene
  const standBy = await standBys.create(scene.gate)
  await standBys.release(standBy)
  await scene.recover()
  const database = join(standBy.folder, 'state_5.sqlite')
  for (const suffix of ['-wal', '-shm']) rmSync(database + suffix, { force: true })
  writeFileSync(database, 'This is no database. '.repeat(100))

  expect(await standBys.handBack(home)).toMatchObject([
    { kept: { reason: { cause: expect.stringContaining('damaged') } } },
  ])
  expect(await scene.tender('recover')).toMatchObject({ code: 1, stderr: expect.stringContaining(standBy.folder) })
  expect(readFileSync(database, 'utf8')).toContain('This is no database.')
  rmSync(standBy.folder, { recursive: true })
  expect(await standBys.handBack(home)).toEqual([])
  expect(readdirSync(dirname(standBy.folder))).toEqual([])
})

it('neither deletes nor forks what the stand-by did not change', async () => {
  const scene = await wedgedScene(currentCodex, { conversations: 1 })
  const { standBys, home, fixture } = scene
  const [lost] = writeConversations(fixture.path, { count: 1, first: 500, cwd: fixture.project })
  const [away] = writeConversations(fixture.path, { count: 1, first: 1000, cwd: fixture.project })
  await scene.recover()
  const real = await scene.onReal()
  const shown = await real.begin('shown', REWINDABLE)
  rmSync(lost.path)

  const [finished, running] = [await scene.onStandBy(), await scene.onStandBy()]
  await finished.call('thread/list', {})
  await finished.finish()
  rmSync(dirname(away.path), { recursive: true })
  await running.on(scene.ids[0], 'archive')
  await real.rewind(shown, 'regretted')
  await real.exit()

  expect(await standBys.handBack(home)).toMatchObject([{ conversations: 0, forks: [], kept: null }])
  expect(threadIds(fixture)).toEqual([scene.ids[0], lost.id, away.id, shown])
})

it('says why Codex made no stand-by, and leaves nothing of it', async () => {
  const { gate, standBys, recovery, home } = await wedgedScene(currentCodex)
  const { executable } = watchedCodex(currentCodex, "console.error('No space left on device'); process.exit(3)", {
    onEmptyHome: true,
  })
  await expect(standBys.create({ ...gate, executable })).rejects.toThrow(/No space left on device[^]*status 3/)
  expect(readdirSync(join(recovery.run.dataFolder, 'stand-bys', home.key))).toEqual([])
})
