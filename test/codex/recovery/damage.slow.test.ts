import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { explain } from '../../../src/main/codex/recovery/giving-up.ts'
import { shortCall } from '../../../src/main/codex/recovery/short-call.ts'
import { approachGate } from '../../../src/main/codex/recovery/start-gate.ts'
import { failureNotice } from '../../../src/shared/codex/words/failure-notices.ts'
import { indexNotice } from '../../../src/shared/codex/words/index-notices.ts'
import { codexHome } from '../../support/codex-home.ts'
import { threadCount } from '../../support/codex-index.ts'
import { codexVersions, currentCodex, oldCodex } from '../../support/codex-versions.ts'
import { locateIn, openTestRecovery, watchedCodex } from '../../support/recovery.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { makeReady } from '../../support/wedge.ts'
import { damageTable, leakPage, setAside } from './fixtures/damage.ts'
import { supervise } from './fixtures/supervise.ts'

const DATABASE_NAMES = ['state_5.sqlite', 'goals_1.sqlite', 'memories_1.sqlite', 'queue_1.sqlite', 'logs_2.sqlite']

/** A home that an earlier run has made ready, so that its Codex needs no first start. */
async function knownHome(codex = currentCodex) {
  const home = codexHome({ conversations: 5 })
  const watched = watchedCodex(codex)
  const options = { ...watched, dataFolder: tempFolder('d') }
  const { recovery, ending } = await supervise(home, options)
  await ending()
  recovery.halt()
  return { home, options, laterStarts: () => watched.starts().slice(1) }
}

async function nextRun(fixture, options) {
  const recovery = await openTestRecovery(options)
  const located = await locateIn(recovery, fixture)
  const findDamage = vi.fn(located.reader.findDamage)
  const home = { ...located, reader: { ...located.reader, findDamage } }
  const approach = () => approachGate(recovery, home, { retry: true })
  return { recovery, home, approach, checked: () => findDamage.mock.calls.map(([path]) => basename(path)) }
}

it.each(DATABASE_NAMES)('lets no start of a new run reach a damaged %s', async (name) => {
  const { home, options, laterStarts } = await knownHome()
  leakPage(join(home.path, name))
  const { approach } = await nextRun(home, options)
  for (const { supervisor } of await Promise.all([approach(), approach()])) {
    expect(supervisor.isOpen).toBe(false)
    expect(supervisor.status.failure).toMatchObject({ kind: 'damaged', paths: [join(home.path, name)] })
  }
  expect(laterStarts()).toEqual([])
})

it('checks each database once a run, for any number of starts, and again once it is replaced', async () => {
  const fixture = await knownHome()
  const { home, approach, checked } = await nextRun(fixture.home, fixture.options)
  const gates = await Promise.all([approach(), approach(), approach()])
  expect([gates[0].supervisor.isOpen, checked()]).toEqual([true, DATABASE_NAMES])

  setAside(join(home.path, 'goals_1.sqlite'))
  writeFileSync(join(home.path, 'goals_1.sqlite'), 'garbage '.repeat(500))
  expect((await approach()).supervisor.status.failure.kind).toBe('damaged')
  expect(checked().slice(DATABASE_NAMES.length)).toEqual(['goals_1.sqlite'])
})

it('checks a database again before a short call, if it has been written to', async () => {
  const fixture = await knownHome()
  const { recovery, home, checked } = await nextRun(fixture.home, fixture.options)
  const call = () => shortCall(recovery, home, { label: 'test' }, async () => {})
  await call()
  expect(checked()).toEqual(DATABASE_NAMES)
  leakPage(join(home.path, 'goals_1.sqlite'))
  await expect(call()).rejects.toThrow('goals_1.sqlite')
})

describe.each(codexVersions)('Codex $version', (codex) => {
  it('is not started on damage by its first start, and rebuilds only what the user was shown', async () => {
    const home = codexHome({ conversations: 2 })
    const damaged = [home.database, join(home.path, 'goals_1.sqlite')]
    for (const path of damaged) writeFileSync(path, 'garbage '.repeat(500))
    const { supervisor, events, ending } = await supervise(home, { executable: codex.binary })
    expect((await ending()).failure.paths).toEqual(damaged)
    expect(existsSync(join(home.path, 'db-backups'))).toBe(false)

    await supervisor.want({ retry: true, rebuild: true })
    expect(indexNotice(await ending(), 0).kind).toBe('ready')
    expect(events.backups.map((path) => basename(path)).sort()).toEqual(['goals_1.sqlite', 'state_5.sqlite'])
    expect(events.recovered).toEqual([home.path])
  })

  it('carries on by itself once the user has set the damaged index aside', async () => {
    const { home, options } = await knownHome(codex)
    damageTable(home.database)
    const { supervisor, events } = await supervise(home, options)
    expect(supervisor.status.phase).toBe('gave-up')
    const backup = setAside(home.database)
    await supervisor.until(() => supervisor.isOpen)
    expect(threadCount(home)).toBe(5)
    expect(events).toEqual({ backups: [backup], recovered: [home.path] })
  })
})

it('never says ready when Codex does not rebuild, offers that rebuild no more, and starts anyway if asked', async () => {
  const { home, options } = await knownHome(oldCodex)
  leakPage(home.database)
  const first = await supervise(home, options, { retry: true, rebuild: true })
  const notice = indexNotice(await first.ending(), 0)
  expect(notice).toMatchObject({ kind: 'not-rebuilt', actions: ['start-anyway', 'reveal'] })
  expect(notice.advice).toContain('tender doctor')
  expect([first.supervisor.isOpen, first.events.recovered]).toEqual([false, []])
  first.recovery.halt()

  const { supervisor, ending } = await supervise(home, options)
  expect(supervisor.status.failure.kind).toBe('not-rebuilt')
  await supervisor.want({ retry: true, startAnyway: true })
  expect(indexNotice(await ending(), 0).kind).toBe('started-anyway')
  await supervisor.verify()
  expect([supervisor.isOpen, readdirSync(home.path).includes('db-backups')]).toEqual([true, false])
})

it('lets a Codex that rebuilds on "Start anyway" do so alone, and reports it', async () => {
  const { home, options, laterStarts } = await knownHome()
  leakPage(home.database)
  const { supervisor, events, ending } = await supervise(home, options, { retry: true, startAnyway: true })
  expect(supervisor.isOpen).toBe(false)
  expect(indexNotice(await ending(), 0).kind).toBe('ready')
  expect([laterStarts(), events.backups.length, threadCount(home)]).toEqual([['app-server'], 1, 5])
})

it("reports another Codex's rebuild once, whether or not a Tender was running", async () => {
  const { home, options } = await knownHome()
  const rebuild = (name) => {
    leakPage(join(home.path, name))
    return makeReady(home)
  }
  await rebuild('goals_1.sqlite')
  const { supervisor, events } = await supervise(home, options)
  await rebuild('state_5.sqlite')
  await supervisor.refresh()
  expect(events.backups.map((path) => basename(path))).toEqual(['goals_1.sqlite', 'state_5.sqlite'])
  expect(events.recovered).toHaveLength(2)
  expect((await supervise(home, options)).events).toEqual({ backups: [], recovered: [] })
})

it('blames no disk and no permissions for a start that met a rebuild', async () => {
  const { home: fixture, options } = await knownHome()
  const { home } = await nextRun(fixture, options)
  const noticeOf = async (kind) =>
    failureNotice(await explain({ kind, detail: '', paths: [] }, home, { state: 'ready', database: null }))
  expect(await noticeOf('disk-io')).toMatchObject({ kind: 'disk-io', actions: expect.arrayContaining(['retry']) })
  leakPage(fixture.database)
  await makeReady(fixture)
  for (const kind of ['disk-io', 'read-only']) {
    expect(await noticeOf(kind)).toMatchObject({ kind: 'rebuild-race', actions: ['retry'] })
  }
})
