import { cpSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { copiedFrom } from '../../../src/main/codex/doctor/copied-home.ts'
import { conversationsInReach } from '../../../src/main/codex/home/codex-arguments.ts'
import { codexCardIn } from '../../../src/shared/codex/panes.ts'
import { shows, testApp } from '../../app/fixtures/test-app.ts'
import { codexHome } from '../../support/codex-home.ts'
import { currentCodex, oldCodex } from '../../support/codex-versions.ts'
import { locateIn, openTestRecovery } from '../../support/recovery.ts'
import { STUB_ANSWER, stubModel } from '../../support/stub-model.ts'
import { isPosix } from '../../support/systems.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { tender, tenderEnv } from '../../support/tender.ts'
import { until } from '../../support/until.ts'
import { makeReady } from '../../support/wedge.ts'
import { runAsUser } from '../doctor/fixtures/faults.ts'
import { conversationFiles, reportOf } from '../doctor/fixtures/used-home.ts'

const EXEC = ['codex', '--', 'exec', '--skip-git-repo-check']

async function copiedHome(codex, prepare = (_original) => {}) {
  const model = await stubModel()
  const original = codexHome({ conversations: 2, model })
  prepare(original)
  await makeReady(original, { codex })
  const path = `${original.path} copy`
  cpSync(original.path, path, { recursive: true })
  const env = tenderEnv(original, { CODEX_HOME: path, TENDER_CODEX: codex.binary })
  const [{ id, path: file }] = original.conversations
  const before = conversationFiles(original)
  return {
    model,
    original,
    path,
    env,
    id,
    run: (...args) => tender(args, env, original.project),
    textOfCopy: () => readFileSync(file.replace(original.path, path), 'utf8'),
    expectOriginalUntouched: () => expect(conversationFiles(original)).toEqual(before),
  }
}

test('old Codex has its paths mended first, and the turn goes into the copy', async () => {
  const copy = await copiedHome(oldCodex)
  const outcome = await copy.run(...EXEC, 'resume', copy.id, 'In the copy')
  copy.expectOriginalUntouched()
  expect(outcome).toMatchObject({ code: 0, stderr: expect.stringContaining('corrected the place of 2') })
  expect(copy.textOfCopy()).toContain('In the copy')
})

test('new Codex is refused whatever could resume, with a remedy that works, and may still begin anew', async () => {
  const copy = await copiedHome(currentCodex)
  const refusal = await copy.run(...EXEC, 'resume', copy.id, 'Astray')
  copy.expectOriginalUntouched()
  const [{ command }] = (await reportOf(copy.env, 'doctor')).findings
  expect(refusal).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining(command) })
  expect(refusal.stderr).toContain(`is a copy of ${copy.original.path}`)
  for (const args of [[...EXEC, 'resume', '--last', 'Astray'], ['codex']])
    expect(await copy.run(...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(command) })
  expect(copy.model.requests).toEqual([])

  const fresh = await copy.run(...EXEC, 'Anew')
  const [, id] = /session id: (\S+)/.exec(fresh.stderr)
  expect(await copy.run(...EXEC, 'resume', id, 'And on')).toMatchObject({ code: 0 })
  if (isPosix) {
    await runAsUser(copy, command)
    expect(await copy.run(...EXEC, 'resume', copy.id, 'In the copy')).toMatchObject({ code: 0 })
    expect(copy.textOfCopy()).toContain('In the copy')
  }
  copy.expectOriginalUntouched()
})

test("a copy whose config names the original's index is refused, and that index is left as it is", async () => {
  const config = ({ path }) => join(path, 'config.toml')
  let plain
  const copy = await copiedHome(oldCodex, (original) => {
    plain = readFileSync(config(original), 'utf8')
    writeFileSync(config(original), `${plain}sqlite_home = ${JSON.stringify(original.path)}\n`)
  })
  const refusal = await copy.run(...EXEC, 'resume', copy.id, 'Astray')
  expect(refusal).toMatchObject({ code: 1, stderr: expect.stringContaining('sqlite_home') })
  expect((await reportOf({ ...copy.env, CODEX_HOME: copy.original.path }, 'doctor')).findings).toEqual([])
  writeFileSync(config(copy), plain)
  expect(await copy.run(...EXEC, 'resume', copy.id, 'In the copy')).toMatchObject({ code: 0 })
  copy.expectOriginalUntouched()
})

test('a pane on old Codex mends the paths and resumes in the copy', async () => {
  const copy = await copiedHome(oldCodex)
  const app = await testApp({ folder: copy.original.project, variables: copy.env })
  const spec = app.agents.specOf('codex')
  const options = { ...spec.options, resumeArguments: ['resume', copy.id] }
  await shows(await app.open({ ...spec, options }, { prompt: 'In the copy' }), STUB_ANSWER)
  copy.expectOriginalUntouched()
  expect(copy.textOfCopy()).toContain('In the copy')
})

test.runIf(isPosix)('even a new pane, which could /resume, waits for the remedy and then starts', async () => {
  const copy = await copiedHome(currentCodex)
  const app = await testApp({ folder: copy.original.project, variables: copy.env })
  const pane = await app.open(app.agents.specOf('codex'), { prompt: 'Hello' })
  await until(() => ['running', 'ended'].includes(pane.state))
  expect(codexCardIn(pane.view.phase)).toMatchObject({ kind: 'failed', finding: { findingId: 'stale-paths' } })
  await runAsUser(copy, app.checks.find(codexCardIn(pane.view.phase)?.finding).finding.command)
  await shows(pane, STUB_ANSWER)
})

test('a copy without its history counts, and a moved, a linked or a sharing home does not', async () => {
  const { original, path, env } = await copiedHome(currentCodex)
  const recovery = await openTestRecovery()
  const look = async (variables) => {
    const home = await locateIn(recovery, { env: { ...env, ...variables } })
    return copiedFrom(recovery, home, await home.reader.inspect(home.sqliteHome))
  }
  expect(await look({ CODEX_HOME: original.path })).toBeNull()
  expect(await look({ CODEX_HOME: tempFolder(), CODEX_SQLITE_HOME: original.path })).toBeNull()
  rmSync(join(path, 'sessions'), { recursive: true })
  expect(await look({})).toMatchObject({ original: original.path, hasEveryFile: false })

  const moved = `${original.path} moved`
  renameSync(original.path, moved)
  expect(await look({ CODEX_HOME: moved })).toBeNull()
  symlinkSync(moved, original.path, 'junction')
  expect(await look({ CODEX_HOME: moved })).toBeNull()
})

const ID = '00000000-0000-4000-8000-000000000001'

test.each([
  ['', 'any'],
  ['resume', 'any'],
  [`resume ${ID}`, 'any'],
  [`fork ${ID}`, 'any'],
  ['app-server', 'any'],
  ['-p exec', 'any'],
  ['-- exec', 'any'],
  ['exec resume Parser hi', 'any'],
  [`exec resume Parser ${ID}`, 'any'],
  [`exec resume --last ${ID}`, 'any'],
  [`e -o out resume -m big ${ID} hi`, [ID]],
  [`exec fork ${ID}`, [ID]],
  ['-m big exec hi', []],
  ['exec -- resume', []],
  ['review --uncommitted', []],
])('codex %s can write to the conversations %j', (line, expected) => {
  expect(conversationsInReach(line.split(' ').filter(Boolean))).toEqual(expected)
})
