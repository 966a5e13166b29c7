// A later Codex has an index of another name, and leaves the earlier one in the home.
import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, expect, it } from 'vitest'
import { copyLabels } from '../../../src/main/codex/labels/keep-labels.ts'
import { approachGate } from '../../../src/main/codex/recovery/start-gate.ts'
import { codexCardIn } from '../../../src/shared/codex/panes.ts'
import { shows, testApp } from '../../app/fixtures/test-app.ts'
import { wsl } from '../../hosts/stand-ins/systems.ts'
import { codexHome } from '../../support/codex-home.ts'
import { ageLease, backfillRow, readRows, threadCount } from '../../support/codex-index.ts'
import { currentCodex } from '../../support/codex-versions.ts'
import { LATER_INDEX, laterCodex } from '../../support/later-codex.ts'
import { writeProgram } from '../../support/programs.ts'
import { locateIn, openTestRecovery, watchedCodex } from '../../support/recovery.ts'
import { STUB_ANSWER, stubModel } from '../../support/stub-model.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { tender, tenderEnv } from '../../support/tender.ts'
import { until } from '../../support/until.ts'
import { makeReady, wedge } from '../../support/wedge.ts'
import { labelledHome } from '../labels/fixtures/labelled-home.ts'
import { REWINDABLE } from '../stand-by/fixtures/codex-client.ts'
import { wedgedScene } from '../stand-by/fixtures/scene.ts'

let later
beforeAll(() => void (later = laterCodex()))

const laterIndexOf = (home) => ({ ...home, database: join(home.path, LATER_INDEX) })

/** The earlier index is complete, and the later one wedged. */
async function upgradedHome() {
  const earlier = codexHome({ conversations: 4, model: await stubModel() })
  await makeReady(earlier)
  const home = laterIndexOf(earlier)
  await wedge(home, { codex: later })
  return { home, earlier }
}

/** One path that leads to one build after another, as an installation does. */
function installation(first) {
  const executable = join(tempFolder(), 'codex')
  const install = (codex) => {
    rmSync(executable, { force: true })
    symlinkSync(codex.binary, executable)
  }
  install(first)
  return { executable, install }
}

async function json(command, env) {
  const { code, stdout } = await tender([command, '--json'], env)
  return { code, ...JSON.parse(stdout) }
}

it('doctor finds the wedge, a stand-by works, and recover finishes it with that work', async () => {
  const { home, earlier } = await upgradedHome()
  const env = tenderEnv(home, { TENDER_CODEX: later.executable })
  const untouched = readFileSync(earlier.database)
  const wedged = { code: 1, state: 'leased', database: home.database }
  expect(await json('status', env)).toMatchObject(wedged)
  expect(await json('doctor', env)).toMatchObject({
    code: 1,
    findings: [{ kind: 'index-not-ready', severity: 'error', paths: [home.database] }],
  })
  expect(await json('status', env)).toMatchObject(wedged)

  const turn = await tender(['codex', '--now', '--', 'exec', '--skip-git-repo-check', 'hello'], env, home.project)
  expect(turn).toMatchObject({ code: 0, stdout: expect.stringContaining(STUB_ANSWER) })
  expect(backfillRow(home).status).toBe('running')

  ageLease(home, 0)
  expect(await tender(['recover'], env)).toMatchObject({ code: 0 })
  expect([backfillRow(home).status, threadCount(home)]).toEqual(['complete', 5])
  expect(await json('doctor', env)).toMatchObject({ code: 0, findings: [] })
  expect(readFileSync(earlier.database).equals(untouched)).toBe(true)
})

it('a pane waits for that index, and starts by itself', async () => {
  const { home } = await upgradedHome()
  const app = await testApp({ folder: home.project, variables: { ...home.env, TENDER_CODEX: later.executable } })
  const pane = await app.open(app.agents.specOf('codex'), { prompt: 'Are you back?' })
  await until(() => codexCardIn(pane.view.phase)?.kind === 'waiting')
  expect(codexCardIn(pane.view.phase)?.index.verdict).toMatchObject({ state: 'leased', database: home.database })
  ageLease(home, 0)
  await shows(pane, STUB_ANSWER)
  expect(threadCount(home)).toBe(5)
})

it('an upgrade and a downgrade are noticed while the app runs', async () => {
  const { home, earlier } = await upgradedHome()
  const { executable, install } = installation(currentCodex)
  const app = await testApp({ folder: home.project, variables: { ...home.env, TENDER_CODEX: executable } })
  for (const [codex, state, { database }] of [
    [currentCodex, 'ready', earlier],
    [later, 'leased', home],
    [currentCodex, 'ready', earlier],
  ]) {
    install(codex)
    await app.homes.look()
    const verdict = () => app.homes.views[0].index.verdict
    await until(() => verdict().state === state)
    expect(verdict().database).toBe(database)
  }
})

it('an upgrade while Codex indexes is followed by the indexing of the later index', async () => {
  const home = codexHome({ conversations: 3 })
  const go = join(tempFolder(), 'go')
  const held = watchedCodex(currentCodex, `waitFor(${JSON.stringify(go)})`)
  const { executable, install } = installation({ binary: held.executable })
  const recovery = await openTestRecovery({ executable })
  const gate = await approachGate(recovery, await locateIn(recovery, home), { retry: true })
  await until(() => held.starts().length === 1)
  install(later)
  writeFileSync(go, '')
  await gate.opened()
  expect(gate.supervisor.status.verdict).toEqual({ state: 'ready', database: laterIndexOf(home).database })
})

it('an upgrade behind a shim is noticed by the index that it writes, and a downgrade by doctor', async () => {
  const home = codexHome({ conversations: 4 })
  await makeReady(home)
  const chosen = installation(currentCodex)
  const shim = writeProgram(tempFolder(), 'codex', `become(${JSON.stringify(chosen.executable)}, ...args)`)
  const recovery = await openTestRecovery({ executable: shim })
  const approach = async () => approachGate(recovery, await locateIn(recovery, home), { retry: true })
  await (await approach()).opened()

  chosen.install(later)
  await wedge(laterIndexOf(home), { codex: later })
  expect((await approach()).supervisor.status.verdict.state).toBe('leased')

  chosen.install(currentCodex)
  const env = tenderEnv(home, { TENDER_CODEX: shim, TENDER_DATA_DIR: recovery.run.dataFolder })
  expect(await json('doctor', env)).toMatchObject({ code: 0, findings: [] })
})

it.each(['an outdated copy', 'no copy'])('a name and a pin reach the later index, with %s of them', async (copy) => {
  const { fixture, recovery, home, ids, asUser } = await labelledHome(currentCodex)
  if (copy !== 'no copy') await copyLabels(recovery.run, home)
  await asUser(async (client) => {
    const [pinned] = (await client.call('threadSection/list', {})).data
    await client.on(ids[3], 'section/move', { sectionId: pinned.id })
  })
  const env = tenderEnv(fixture, { TENDER_CODEX: later.executable, TENDER_DATA_DIR: recovery.run.dataFolder })
  // Codex itself ends at once on this option, after Tender has done its part.
  await tender(['codex', '--', 'exec', '--no-such-option'], env, fixture.project)

  const rows = (where) => readRows(laterIndexOf(fixture), `SELECT id FROM threads WHERE ${where} ORDER BY id`)
  expect(rows(`'Новое "имя"' IN (name, title)`)).toEqual([{ id: ids[0] }])
  expect(rows('thread_section_id IS NOT NULL')).toEqual([{ id: ids[1] }, { id: ids[3] }])
})

it('a stand-by of the earlier build is handed back, but for a rewind, which only that build can fork', async () => {
  const { fixture, recovery, onStandBy } = await wedgedScene(currentCodex)
  const [plain, rewinding] = [await onStandBy(), await onStandBy()]
  const id = await plain.begin('first')
  await plain.on(id, 'name/set', { name: 'From before' })
  const rewound = await rewinding.begin('second', REWINDABLE)
  await plain.finish()
  const upgraded = laterIndexOf(fixture)
  const env = tenderEnv(fixture, { TENDER_CODEX: later.executable, TENDER_DATA_DIR: recovery.run.dataFolder })
  recovery.halt()
  await recovery.supervisors[0].releaseLock()

  expect(await tender(['recover'], env)).toMatchObject({ code: 0 })
  expect(readRows(upgraded, "SELECT id FROM threads WHERE 'From before' IN (name, title)")).toEqual([{ id }])

  await rewinding.rewind(rewound, 'regretted')
  await rewinding.finish()
  const { code, stderr } = await tender(['recover'], env)
  expect([code, stderr]).toEqual([1, expect.stringContaining('made by a Codex whose index is state_5.sqlite')])
  expect(existsSync(join(rewinding.standBy.folder, LATER_INDEX))).toBe(false)
})

it('a Codex in a distro is asked there', async () => {
  const { home } = await upgradedHome()
  const { hosts, host: real } = wsl()
  const host = { ...real, outsidePath: (path) => path }
  const recovery = await openTestRecovery({ hosts: { ...hosts, get: () => host } })
  const env = { ...home.env, TENDER_CODEX: later.executable }
  const gate = await approachGate(recovery, await recovery.locate({ host, path: home.path, env }), { retry: true })
  expect(gate.supervisor.status.verdict).toMatchObject({ state: 'leased', database: home.database })
  ageLease(home, 0)
  await gate.opened()
  expect(threadCount(home)).toBe(4)
})
