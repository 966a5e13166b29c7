import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { describe, expect, it } from 'vitest'
import { fingerprintOf } from '../../../src/main/codex/home/executable.ts'
import { updateIndexMemory } from '../../../src/main/codex/recovery/index-memory.ts'
import { shortCall } from '../../../src/main/codex/recovery/short-call.ts'
import { approachGate } from '../../../src/main/codex/recovery/start-gate.ts'
import { indexNotice } from '../../../src/shared/codex/words/index-notices.ts'
import { kill } from '../../process/fixtures/real-processes.ts'
import { run, start } from '../../support/child.ts'
import { defer } from '../../support/clean-up.ts'
import { codexHome } from '../../support/codex-home.ts'
import { ageLease, backfillRow, threadCount, threadIds, writeIndex } from '../../support/codex-index.ts'
import { codexVersions, currentCodex } from '../../support/codex-versions.ts'
import { locateIn, openTestRecovery, watchedCodex } from '../../support/recovery.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { tender, tenderEnv } from '../../support/tender.ts'
import { until } from '../../support/until.ts'
import { makeReady, obstructIndexing, wedge } from '../../support/wedge.ts'
import { damageTable } from './fixtures/damage.ts'
import { supervise } from './fixtures/supervise.ts'

describe.each(codexVersions)('Codex $version', (codex) => {
  it('recovers a wedged home with one start, timed to the lease', async () => {
    const home = codexHome({ conversations: 230, name: 'my Codex дом' })
    await wedge(home, { codex })
    const watched = watchedCodex(codex)
    const { recovery, supervisor, reaches, ending } = await supervise(home, watched)
    await reaches('waiting')
    await supervisor.measured()
    expect(supervisor.status).toMatchObject({
      verdict: { state: 'leased' },
      progress: { filesDone: 200, filesTotal: 230 },
    })
    expect(watched.starts()).toEqual([])

    ageLease(home, 2)
    expect(await ending()).toMatchObject({ verdict: { state: 'ready' }, failure: null, progress: null })
    expect(watched.starts()).toEqual(['app-server'])
    expect(threadIds(home)).toEqual(home.conversations.map(({ id }) => id).sort())
    await supervisor.refresh()
    expect(supervisor.status.supervisor).toBeNull()
    expect(await recovery.run.children.ledger.read()).toEqual({ records: [], unreadable: [] })
  })

  it('leaves a garbage database alone until the user agrees, then reports the backup', async () => {
    const home = codexHome({ conversations: 3 })
    writeFileSync(home.database, 'not a database, '.repeat(500))
    const watched = watchedCodex(codex)
    const { supervisor, ending } = await supervise(home, watched)
    expect((await ending()).failure).toMatchObject({ kind: 'damaged', paths: [home.database] })
    expect(watched.starts()).toEqual([])

    await supervisor.want({ retry: true, rebuild: true })
    const { verdict, backups } = await ending()
    expect(verdict.state).toBe('ready')
    expect(threadCount(home)).toBe(3)
    expect(readFileSync(join(backups[0], 'state_5.sqlite'), 'utf8')).toContain('not a database')
  })

  it('runs one start alone for a Codex that is new to a ready index, and none after that', async () => {
    const home = codexHome()
    await makeReady(home, { codex })
    const watched = watchedCodex(codex)
    const recovery = await openTestRecovery(watched)
    const approach = async () => approachGate(recovery, await locateIn(recovery, home), { retry: true })
    const gates = await Promise.all([approach(), approach(), approach()])
    expect(gates[0].supervisor.isOpen).toBe(false)
    await Promise.all(gates.map((gate) => gate.opened()))
    expect((await approach()).supervisor.isOpen).toBe(true)
    expect(watched.starts()).toEqual(['app-server'])
  })
})

it('finds damage that a read of the row does not show, before a claimant can rebuild', async () => {
  const home = codexHome({ conversations: 20 })
  await makeReady(home)
  writeIndex(home, "UPDATE backfill_state SET status = 'pending'")
  damageTable(home.database)
  const watched = watchedCodex()
  const { ending } = await supervise(home, watched)
  expect((await ending()).failure.kind).toBe('damaged')
  expect(watched.starts()).toEqual([])
  expect(readdirSync(home.path)).not.toContain('db-backups')
})

it('keeps the gate shut on damage behind a ready row, through a retry, until the user agrees to a rebuild', async () => {
  const home = codexHome({ conversations: 20 })
  const { recovery, supervisor, ending } = await supervise(home)
  await ending()
  damageTable(home.database)
  await supervisor.verify()
  await approachGate(recovery, supervisor.home, { retry: true })
  expect((await ending()).failure.kind).toBe('damaged')
  const env = tenderEnv(home, { TENDER_DATA_DIR: recovery.run.dataFolder })
  expect(JSON.parse((await tender(['status', '--json'], env)).stdout).state).toBe('damaged')

  await supervisor.want({ retry: true, rebuild: true })
  expect((await ending()).backups).toHaveLength(1)
  expect([supervisor.isOpen, threadCount(home)]).toEqual([true, 20])
})

it('reports a missing Codex before the wait for the lease, and lets the lock go', async () => {
  const home = codexHome({ conversations: 2 })
  await wedge(home)
  const { recovery, supervisor } = await supervise(home, { executable: '/no/codex' })
  expect(supervisor.status.failure.kind).toBe('codex-missing')
  expect(await recovery.run.lock(`index-${supervisor.home.key}`).holder()).toBeNull()
})

it('names a config that Codex rejects, and keeps short calls on the index that the config names', async () => {
  const home = codexHome({ config: 'sqlite_home = "db"\napproval_policy = "bogus"\n' })
  const { recovery, supervisor, ending } = await supervise(home)
  expect((await ending()).failure).toMatchObject({
    kind: 'config',
    detail: expect.stringMatching(/config\.toml:\d+:\d+: unknown variant/),
  })

  rmSync(home.database)
  await run(currentCodex.binary, ['-c', `sqlite_home=${JSON.stringify(join(home.path, 'db'))}`, 'app-server'], {
    env: home.env,
  })
  await supervisor.want({ retry: true })
  await ending()
  rmSync(home.database, { force: true })
  await updateIndexMemory(recovery.run, supervisor.home.key, {
    codex: await fingerprintOf(supervisor.home.host, currentCodex.executable),
  })
  await shortCall(recovery, supervisor.home, { label: 'test' }, async () => {})
  expect(existsSync(home.database)).toBe(false)
})

it('gives up on a Codex that exits at once, with its words, and starts over on Retry', async () => {
  const home = codexHome()
  const broken = join(tempFolder(), 'broken')
  writeFileSync(broken, '')
  const watched = watchedCodex(
    currentCodex,
    `if (fs.existsSync(${JSON.stringify(broken)})) console.error('libfoo is missing'), process.exit(7)`,
  )
  const { supervisor, ending, recovery } = await supervise(home, watched)
  const status = await ending()
  expect(status.failure).toMatchObject({ kind: 'exits', detail: 'libfoo is missing\nCodex exited with status 7.' })
  expect(indexNotice(status, 0)).toMatchObject({ kind: 'gave-up', actions: ['retry', 'pick-codex'] })
  expect(watched.starts()).toHaveLength(3)
  await supervisor.refresh()
  expect(await recovery.run.lock(`index-${supervisor.home.key}`).holder()).toBeNull()

  rmSync(broken)
  await supervisor.want({ retry: true })
  expect((await ending()).verdict.state).toBe('ready')
})

it('notices a wrapper that swaps the home', async () => {
  const home = codexHome()
  const other = codexHome()
  const watched = watchedCodex(currentCodex, `process.env.CODEX_HOME = ${JSON.stringify(other.path)}`)
  const { ending } = await supervise(home, watched)
  expect((await ending()).failure).toMatchObject({ kind: 'wrong-home', paths: [other.path] })
  expect(watched.starts()).toHaveLength(1)
})

it('names the largest files of a batch on which the claimant dies three times', async () => {
  const home = codexHome({ conversations: 5 })
  obstructIndexing(home, 2)
  const { ending, claimant } = await supervise(home)
  for (let death = 1; death <= 3; death++) {
    const child = await claimant()
    await until(() => backfillRow(home)?.updated_at > Date.now() / 1000 - 600 && backfillRow(home).status === 'running')
    await kill(...(await child.survey()).owned)
    await child.ended
    if (death < 3) ageLease(home, 0)
    if (death < 3) await until(async () => (await claimant()) !== child)
  }
  const { failure } = await ending()
  expect(failure.kind).toBe('bad-batch')
  expect(failure.paths[0]).toMatch(/\.jsonl\.zst$/)
})

it('starts no claimant while another Codex holds the lease', async () => {
  const home = codexHome({ conversations: 5 })
  const clear = obstructIndexing(home, 2)
  const foreign = start(currentCodex.binary, ['app-server'], { env: home.env })
  await until(() => threadCount(home) === 2)
  const watched = watchedCodex()
  const { supervisor, reaches, ending } = await supervise(home, watched)
  await reaches('waiting')
  // A start is decided at a read, and shows in the phase at once, long before its process has run.
  for (let read = 0; read < 10; read++) {
    await supervisor.refresh()
    expect(supervisor.status).toMatchObject({ phase: 'waiting', verdict: { state: 'leased' } })
  }
  expect(watched.starts()).toEqual([])

  foreign.process.kill('SIGKILL')
  await foreign.ended
  clear()
  ageLease(home, 0)
  expect((await ending()).verdict.state).toBe('ready')
  expect(watched.starts()).toEqual(['app-server'])
})

it('shows a claimant that stops advancing as stalled, and restarts it only when asked', async () => {
  const home = codexHome({ conversations: 5 })
  const clear = obstructIndexing(home, 2)
  const { recovery, supervisor, claimant, ending } = await supervise(home)
  const child = await claimant()
  await supervisor.until(() => supervisor.status.verdict.rows === 2)
  const env = tenderEnv(home, { TENDER_DATA_DIR: recovery.run.dataFolder })
  expect((await tender(['status'], env)).stdout).toContain('Codex is indexing its history')
  expect(indexNotice(supervisor.status, Date.now() + 600_000)).toMatchObject({
    kind: 'stalled',
    actions: ['restart-claimant'],
  })

  await supervisor.restartClaimant()
  await child.ended
  clear()
  ageLease(home, 0)
  expect((await ending()).verdict.state).toBe('ready')
})

it('waits out a busy database, and gives up on one that stays locked', async () => {
  const home = codexHome()
  await makeReady(home)
  const holder = new Database(home.database)
  defer(() => holder.close())
  holder.exec('PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE')
  const { supervisor, ending } = await supervise(home, { timing: { busyLimitMs: 300, gaveUpWatchMs: 50 } })
  expect(supervisor.status.verdict.state).toBe('busy')
  expect((await ending()).failure.kind).toBe('locked')
  holder.exec('COMMIT')
  await supervisor.until(() => supervisor.isOpen)
})

it('indexes where the config says, past a stale copy in the home', async () => {
  const home = codexHome({ conversations: 2 })
  await makeReady(home)
  mkdirSync(join(home.path, 'db'))
  const config = join(home.path, 'config.toml')
  writeFileSync(config, `\uFEFFsqlite_home = "db"\n${readFileSync(config, 'utf8')}`.replaceAll('\n', '\r\n'))
  const { ending } = await supervise(home)
  const database = join(home.path, 'db', 'state_5.sqlite')
  expect((await ending()).verdict).toEqual({ state: 'ready', database })
  expect(threadCount({ database })).toBe(2)
})

it('has saved all that it has to of a stopped claimant by the time that it is released', async () => {
  const home = codexHome({ conversations: 2 })
  const hanging = watchedCodex(currentCodex, 'return setInterval(() => {}, 1000)')
  const { recovery, supervisor, claimant } = await supervise(home, hanging)
  await until(() => hanging.starts().includes('app-server'))
  const gaveUp = { failure: { kind: 'exits' as const, detail: 'earlier', paths: [] }, evidence: '' }
  await updateIndexMemory(recovery.run, supervisor.home.key, { gaveUp })
  recovery.halt()
  await (await claimant()).stop()
  // These come first, as on a slow disk.
  const others = Array.from({ length: 100 }, () => updateIndexMemory(recovery.run, 'other', { gaveUp }))
  defer(() => Promise.all(others))
  await recovery.release()
  const memory = readFileSync(join(recovery.run.dataFolder, 'indexes', `${supervisor.home.key}.json`), 'utf8')
  expect(JSON.parse(memory).gaveUp).toBeNull()
})
