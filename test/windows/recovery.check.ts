// Tender's main job, through the built command, with Windows' Node and Codex.
import { mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join, relative } from 'node:path'
import { describe, expect, test } from 'vitest'
import { TERMINAL } from '../../src/shared/codex/words/stand-by.ts'
import { codexHome } from '../support/codex-home.ts'
import { ageLease, backfillRow, threadCount } from '../support/codex-index.ts'
import { codexVersions, currentCodex, oldCodex } from '../support/codex-versions.ts'
import { writeConversations } from '../support/conversations.ts'
import { STUB_ANSWER, stubModel, userTexts } from '../support/stub-model.ts'
import { isWine } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { startTender, tender, tenderEnv } from '../support/tender.ts'
import { until } from '../support/until.ts'
import { makeReady, wedge } from '../support/wedge.ts'
import { asLong, inCapitals, SPELLINGS, withSlashes } from './fixtures/spellings.ts'

const name = 'Cödex & дом (2)'
const EXEC = ['exec', '--skip-git-repo-check']
const codex = oldCodex

async function jsonOf(args, env) {
  return JSON.parse((await tender([...args, '--json'], env)).stdout)
}

describe.each(codexVersions)('Codex $version', (codex) => {
  // wine-faults.check.ts shows why.
  test.skipIf(isWine && codex === currentCodex)('recovers a wedge, under every name of its home', async () => {
    const home = codexHome({ conversations: 210, name })
    await wedge(home, { codex })
    const env = tenderEnv(home, { TENDER_CODEX: asLong(codex.executable), CODEX_HOME: asLong(home.path) })
    const recovering = startTender(['recover', '--json'], env)
    await until(() => recovering.output.stdout.includes('"event":"waiting"'))
    for (const spell of SPELLINGS) {
      const respelled = { ...env, TENDER_DATA_DIR: spell(env.TENDER_DATA_DIR) }
      expect(await jsonOf(['status', '--home', spell(home.path)], respelled)).toMatchObject({
        home: home.path,
        database: home.database,
        state: 'leased',
        progress: { filesDone: 200, filesTotal: 210 },
        supervisor: { pid: recovering.pid, liveness: 'alive' },
      })
    }
    ageLease(home, 0)
    expect(await recovering.ended).toMatchObject({ code: 0, stdout: expect.stringContaining('"event":"ready"') })
    expect([backfillRow(home).status, threadCount(home)]).toEqual(['complete', 210])
  })
})

test('works on a stand-by while the home is wedged, and hands the work back', async () => {
  const model = await stubModel()
  const home = codexHome({ conversations: 2, model, name })
  await wedge(home, { codex })
  const lease = backfillRow(home)
  const env = tenderEnv(home, { TENDER_CODEX: codex.executable, CODEX_HOME: inCapitals(home.path) })
  const respelled = { ...env, TENDER_DATA_DIR: asLong(env.TENDER_DATA_DIR) }
  expect(await tender(['codex', '--now', '--', ...EXEC, 'first'], respelled, withSlashes(home.project))).toMatchObject({
    code: 0,
    stdout: `${STUB_ANSWER}\n`,
    stderr: expect.stringContaining(TERMINAL.onStandBy),
  })
  expect(backfillRow(home)).toEqual(lease)

  ageLease(home, 0)
  const { code, stdout } = await tender(['recover', '--json', '--home', home.path], env)
  const events = stdout.trim().split('\n')
  expect(events.slice(-2).map((line) => JSON.parse(line))).toMatchObject([
    { event: 'handed-back', handBack: { conversations: 1, kept: null } },
    { event: 'ready' },
  ])
  expect([code, threadCount(home)]).toEqual([0, 3])
  const left = readdirSync(env.TENDER_DATA_DIR, { recursive: true, encoding: 'utf8' })
  expect(left.filter((path) => /^stand-bys.*sqlite/.test(path))).toEqual([])
  await tender(['codex', '--', ...EXEC, 'resume', '--last', 'second'], env, home.project)
  expect(userTexts(model.requests.at(-1))).toEqual(expect.arrayContaining(['first', 'second']))
})

test('doctor adds what the index lacks, corrects it after a move, and names folders as a user would', async () => {
  const home = codexHome({ conversations: 2, name })
  await makeReady(home, { codex })
  const env = tenderEnv(home, { TENDER_CODEX: codex.binary })
  writeConversations(home.path, { count: 3, first: 9, cwd: home.project })
  // To Windows, the same home as before.
  const path = join(dirname(home.path), inCapitals(name))
  renameSync(home.path, `${path}-`)
  renameSync(`${path}-`, path)
  const mended = [{ kind: 'missing-rows', count: 3 }]
  expect(await jsonOf(['doctor', '--fix'], env)).toMatchObject({ home: path, findings: [], mended })
  expect(threadCount(home)).toBe(5)

  const moved = join(tempFolder(), name)
  renameSync(path, moved)
  renameSync(home.project, `${home.project}-2`)
  expect(await jsonOf(['doctor', '--fix', '--home', asLong(moved)], env)).toMatchObject({
    mended: [{ kind: 'stale-paths', count: 5 }],
    findings: [{ kind: 'moved-project', count: 5, paths: [home.project] }],
  })
})

test("starts Codex through npm's shim, with arguments that cmd.exe would change", async () => {
  const model = await stubModel()
  const home = codexHome({ model, name })
  const bin = join(tempFolder(), 'npm & co')
  mkdirSync(bin)
  // What npm 11 writes, and the file beside it that is for Git Bash.
  writeFileSync(join(bin, 'codex'), '#!/bin/sh\n')
  const shim = String.raw`@ECHO off
GOTO start
:find_dp0
SET dp0=%~dp0
EXIT /b
:start
SETLOCAL
CALL :find_dp0

IF EXIST "%dp0%\node.exe" (
  SET "_prog=%dp0%\node.exe"
) ELSE (
  SET "_prog=node"
  SET PATHEXT=%PATHEXT:;.JS;=;%
)

endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%"  "%dp0%\SCRIPT" %*
`.replace('SCRIPT', relative(bin, codex.executable))
  writeFileSync(join(bin, 'codex.cmd'), shim.replaceAll('\n', '\r\n'))
  const env = tenderEnv(home, { TENDER_CODEX: '', PATH: bin + delimiter + home.env.PATH })
  const prompt = 'say "a & b" | 100% %PATH% !OS! ^ <in >out é 日本\nC:\\a b\\'
  const outcome = await tender(['codex', '--', ...EXEC, prompt], env, home.project)
  expect(outcome).toMatchObject({ code: 0, stdout: `${STUB_ANSWER}\n`, stderr: expect.stringContaining(codex.version) })
  expect([userTexts(model.requests[0]).at(-1), readdirSync(home.project)]).toEqual([prompt, []])
})
