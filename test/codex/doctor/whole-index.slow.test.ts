import { closeSync, cpSync, openSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { checkHome } from '../../../src/main/codex/doctor/check-home.ts'
import { mendHome } from '../../../src/main/codex/doctor/repair/mend-home.ts'
import { hasStandIns, wsl } from '../../hosts/stand-ins/systems.ts'
import { run } from '../../support/child.ts'
import { defer } from '../../support/clean-up.ts'
import { codexHome } from '../../support/codex-home.ts'
import { ageLease, backfillRow, threadCount, threadIds } from '../../support/codex-index.ts'
import { codexVersions, currentCodex } from '../../support/codex-versions.ts'
import { writeConversations } from '../../support/conversations.ts'
import { locateIn, openTestRecovery, watchedCodex } from '../../support/recovery.ts'
import { canMount, smallDisk } from '../../support/small-disk.ts'
import { tender, tenderEnv } from '../../support/tender.ts'
import { makeReady, wedge } from '../../support/wedge.ts'
import { wedgedScene } from '../stand-by/fixtures/scene.ts'
import { reportOf } from './fixtures/used-home.ts'

/** Moves this process's clock on, so that no conversation counts as just begun. */
function anHourLater(): void {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000, shouldAdvanceTime: true })
  defer(() => vi.useRealTimers())
}

describe.each(codexVersions)('Codex $version', (codex) => {
  it.runIf(canMount)('with 300 kB free, recovery fails and says why, and ends whole once there is room', async () => {
    const made = codexHome({ conversations: 600 })
    const disk = smallDisk(40)
    const path = join(disk.path, 'codex')
    cpSync(made.path, path, { recursive: true })
    const home = { ...made, path, database: join(path, 'state_5.sqlite'), env: { ...made.env, CODEX_HOME: path } }
    await wedge({ ...home, conversations: [] }, { codex, after: 0, leaseSecondsLeft: 0 })
    const env = tenderEnv(home, { TENDER_CODEX: codex.binary })
    const free = disk.fill(300_000)

    const { code, stdout, stderr } = await tender(['recover'], env)
    expect([code, stdout, stderr]).toEqual([1, '', expect.stringMatching(/No space|disk.* is full/)])
    const { findings } = await reportOf(env, 'doctor')
    expect(findings[0]).toMatchObject({ kind: 'disk-full', paths: expect.arrayContaining([join(path, 'sessions')]) })
    free()
    const [rows, { status }] = [threadCount(home), backfillRow(home)!]
    expect(rows).toBeLessThan(600)
    if (status === 'complete') expect(stderr).toContain(`${600 - rows} conversations could not be added`)
    else ageLease(home, 0)

    expect(await tender(['recover'], env)).toMatchObject({ code: 0, stdout: expect.stringContaining('is ready') })
    expect(threadCount(home)).toBe(600)
  })

  it('a conversation on a stand-by is not missing, and the others are added around it', async () => {
    const scene = await wedgedScene(codex)
    const { recovery, home, fixture } = scene
    await scene.recover()
    const onStandBy = await scene.onStandBy()
    const id = await onStandBy.begin('on the stand-by')
    // Its Codex has gone, so that only the stand-by's index tells.
    await onStandBy.exit()
    writeConversations(fixture.path, { count: 3, first: 9, cwd: fixture.project })
    anHourLater()

    const mended = [{ kind: 'missing-rows', count: 3 }]
    expect(await mendHome(recovery, home)).toEqual({ mended, failed: [], deferred: 1, findings: [] })
    expect(scene.row(id)).toBeUndefined()
  })

  it("a conversation of another Tender's stand-by is left alone while it is new or open", async () => {
    const scene = await wedgedScene(codex)
    await scene.recover()
    const other = await openTestRecovery({ executable: codex.binary })
    const home = await locateIn(other, scene.fixture)
    const kinds = async () => (await checkHome(other, home, { depth: 'cheap' })).map(({ kind }) => kind)
    const onStandBy = await scene.onStandBy()
    await onStandBy.begin('elsewhere')
    anHourLater()
    expect(await kinds()).toEqual([])
    await onStandBy.exit()
    expect(await kinds()).toEqual(['missing-rows'])
    vi.setSystemTime(Date.now() - 3_600_000)
    expect(await kinds()).toEqual([])
  })
})

it('adds a conversation that another program is reading, and not one that is open for writing', async () => {
  const home = codexHome()
  await makeReady(home)
  const [read, written] = writeConversations(home.path, { count: 2, cwd: home.project })
  for (const file of [openSync(read.path, 'r'), openSync(written.path, 'a')]) defer(() => closeSync(file))
  await tender(['doctor', '--fix'], tenderEnv(home, { TENDER_CODEX: currentCodex.binary }))
  expect(threadIds(home)).toEqual([read.id])
})

it('two Tenders that mend one home add each conversation once', async () => {
  const home = codexHome()
  await makeReady(home)
  writeConversations(home.path, { count: 230, cwd: home.project })
  const env = tenderEnv(home, { TENDER_CODEX: currentCodex.binary })
  const reports = await Promise.all([reportOf(env, 'doctor', '--fix'), reportOf(env, 'doctor', '--fix')])
  expect(reports).toMatchObject(Array(2).fill({ code: 0, findings: [] }))
  expect(reports.flatMap(({ mended }) => mended)).toEqual([{ kind: 'missing-rows', count: 230 }])
})

it('recovery fails, with the number and the cause, when Codex will not start to add what is missing', async () => {
  const home = codexHome()
  const codex = watchedCodex(
    currentCodex,
    "if (args.at(-1) === 'app-server' && process.env.BROKEN) console.error('Out of order'), process.exit(3)",
  )
  const env = tenderEnv(home, { TENDER_CODEX: codex.executable })
  expect((await tender(['recover'], env)).code).toBe(0)
  writeConversations(home.path, { count: 2, cwd: home.project })
  const { code, stdout, stderr } = await tender(['recover', '--json'], { ...env, BROKEN: '1' })
  expect([code, stderr]).toEqual([1, expect.stringMatching(/2 conversations could not be added.*Out of order/)])
  expect(JSON.parse(stdout.trim().split('\n').at(-1)!)).toMatchObject({ event: 'gave-up', notMended: [{ count: 2 }] })
})

it.each([
  ['config.toml', 'sandbox_mode = "wide-open"', 'error (config)'],
  ['auth.json', '{}', 'error (auth)'],
])('recovery does not say "ready" of a home whose %s is broken', async (name, text, line) => {
  const home = codexHome()
  writeFileSync(join(home.path, name), text)
  const { code, stdout } = await tender(['recover'], tenderEnv(home, { TENDER_CODEX: currentCodex.binary }))
  expect([code, stdout]).toEqual([0, expect.stringContaining(line)])
  expect(stdout).not.toContain('ready')
})

it.runIf(process.platform === 'linux')(
  'a frozen daemon is a finding, and one that answers or has died is none',
  async () => {
    const home = codexHome()
    const env = tenderEnv(home, { TENDER_CODEX: currentCodex.binary })
    await makeReady(home)
    await run(currentCodex.binary, ['app-server', 'daemon', 'start'], { env: home.env })
    const [daemon = 0, updater = 0] = ['daemon.pid', 'daemon-updater.pid'].map(
      (name) => JSON.parse(readFileSync(join(home.path, 'app-server-daemon', name), 'utf8')).pid,
    )
    const kinds = async () => (await reportOf(env, 'doctor')).kinds
    try {
      expect(await kinds()).toEqual({})
      process.kill(daemon, 'SIGSTOP')
      expect(await kinds()).toEqual({ daemon: 'warning' })
    } finally {
      for (const pid of [updater, daemon]) process.kill(pid, 'SIGKILL')
    }
    expect(await kinds()).toEqual({})
  },
)

it.runIf(hasStandIns)('a home in a WSL distro is checked and mended from inside', async () => {
  const fixture = codexHome({ conversations: 1, name: `Zoë's "codex"` })
  await makeReady(fixture)
  const [added] = writeConversations(fixture.path, { count: 1, first: 9, cwd: fixture.project })
  const { hosts, host: distro } = wsl()
  const host = { ...distro, outsidePath: (path: string) => path }
  const recovery = await openTestRecovery({ hosts: { ...hosts, get: () => host } })
  const env = { ...fixture.env, TENDER_CODEX: currentCodex.binary }
  const home = await recovery.locate({ host, path: fixture.path, env })
  expect(await checkHome(recovery, home, { depth: 'cheap' })).toMatchObject([
    { kind: 'missing-rows', paths: [added!.path] },
  ])
  expect(await mendHome(recovery, home)).toMatchObject({ mended: [{ count: 1 }], findings: [] })
})
