import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { Ledger } from '../../src/main/process/ledger.ts'
import { TERMINAL } from '../../src/shared/codex/words/stand-by.ts'
import { inTerminal } from '../codex/stand-by/fixtures/terminal-ui.ts'
import { codexHome } from '../support/codex-home.ts'
import { ageLease, backfillRow, threadCount } from '../support/codex-index.ts'
import { codexVersions, currentCodex } from '../support/codex-versions.ts'
import { watchedCodex } from '../support/recovery.ts'
import { STUB_ANSWER, stubModel } from '../support/stub-model.ts'
import { isPosix } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { startTender, TENDER, tender, tenderEnv } from '../support/tender.ts'
import { until } from '../support/until.ts'
import { makeReady, wedge } from '../support/wedge.ts'

const EXEC = ['exec', '--skip-git-repo-check', 'hi']

/** Real Codex for the index, and `source` in the place of the user's own run. */
function scripted(home, source) {
  const { executable } = watchedCodex(currentCodex, `if (args.at(-1) !== 'app-server') { ${source}; return }`)
  return tenderEnv(home, { TENDER_CODEX: executable })
}

describe.each(codexVersions)('Codex $version', (codex) => {
  it('works on a wedged home with --now, and tender recover hands the work back', async () => {
    const home = codexHome({ conversations: 2, model: await stubModel() })
    await wedge(home, { codex })
    const lease = backfillRow(home)
    const env = tenderEnv(home, { TENDER_CODEX: codex.executable })
    const outcome = await tender(['codex', '--now', '--', ...EXEC], env, home.project)
    expect(outcome).toMatchObject({ code: 0, stdout: `${STUB_ANSWER}\n` })
    expect(outcome.stderr).toContain(TERMINAL.onStandBy)
    expect(outcome.stderr).toContain(TERMINAL.handBackLater)
    expect(backfillRow(home)).toEqual(lease)

    ageLease(home, 0)
    const { code, stdout } = await tender(['recover', '--json'], env)
    const events = stdout.trim().split('\n')
    expect(events.slice(-2).map((line) => JSON.parse(line))).toMatchObject([
      { event: 'handed-back', handBack: { conversations: 1, kept: null } },
      { event: 'ready' },
    ])
    expect([code, threadCount(home)]).toEqual([0, 3])
  })
})

it('shows its progress while it waits, then runs Codex on the real index, as --now does from then on', async () => {
  const home = codexHome({ conversations: 2, model: await stubModel() })
  await wedge(home)
  const env = tenderEnv(home)
  expect(await tender(['codex', '--', '--version'], env)).toMatchObject({
    code: 0,
    stdout: `codex-cli ${currentCodex.version}\n`,
  })
  const waiting = startTender(['codex', '--', ...EXEC], env, home.project)
  await until(() => waiting.output.stderr.includes('0 of 2 conversations'))
  expect(waiting.output.stdout).toBe('')
  ageLease(home, 0)
  expect(await waiting.ended).toMatchObject({ code: 0, stdout: `${STUB_ANSWER}\n` })

  const { stderr } = await tender(['codex', '--now', '--', ...EXEC], env, home.project)
  expect(stderr).not.toContain('stand-by')
  expect(threadCount(home)).toBe(4)
})

it("gates the index that the user names, and leaves the home's own alone", async () => {
  const home = codexHome({ model: await stubModel() })
  const outcome = await tender(['codex', '--', '-c', 'sqlite_home=my index', ...EXEC], tenderEnv(home), home.project)
  expect(outcome.code).toBe(0)
  expect(threadCount({ database: join(home.project, 'my index', 'state_5.sqlite') })).toBe(1)
  expect([existsSync(home.database), existsSync(join(home.path, 'my index'))]).toEqual([false, false])
})

it('passes arguments as they are under the shared daemon, and ends as Codex did', async () => {
  const home = codexHome()
  const env = scripted(
    home,
    `for (const arg of args) print('[' + arg + ']')
    if (args[0] === 'die') process.kill(process.pid, 'SIGTERM')
    process.exitCode = 42`,
  )
  writeFileSync(join(env.TENDER_DATA_DIR, 'settings.json'), JSON.stringify({ version: 1, sharedDaemon: true }))
  expect(await tender(['codex', '--', '$(a b)', '--now', '--', ''], env)).toMatchObject({
    code: 42,
    stdout: '[$(a b)][--now][--][]',
  })
  if (isPosix) expect(await tender(['codex', 'die'], env)).toMatchObject({ code: null, signal: 'SIGTERM' })
})

it.runIf(isPosix)('leaves an interrupt to Codex, which gets it once, from a terminal or from a script', async () => {
  const home = codexHome()
  const program = `let n = 0; process.on("SIGINT", () => console.log("interrupt " + ++n)); process.on("SIGUSR2", () => process.exit(40 + n)); console.log("pid " + process.pid + " ."); setInterval(() => {}, 1e6)`
  const env = scripted(home, program)
  const finish = (output) => process.kill(Number(/pid (\d+) \./.exec(output)[1]), 'SIGUSR2')

  const terminal = inTerminal({ file: process.execPath, args: [TENDER, 'codex'], cwd: home.project, env })
  await terminal.shows(/pid \d+ \./)
  terminal.press('\x03')
  await terminal.shows('interrupt 1')
  finish(terminal.screen())
  expect(await terminal.ended).toMatchObject({ exitCode: 41 })

  const piped = startTender(['codex'], env)
  await until(() => piped.output.stdout.includes('pid'))
  piped.process.kill('SIGINT')
  await until(() => piped.output.stdout.includes('interrupt 1'))
  finish(piped.output.stdout)
  expect(await piped.ended).toMatchObject({ code: 41 })
})

it('leaves the claimant to finish, on record, when Codex exits first', async () => {
  const home = codexHome({ conversations: 2, model: await stubModel() })
  await wedge(home, { leaseSecondsLeft: 0 })
  const go = join(tempFolder(), 'go')
  const held = `if (args.join() === 'app-server') waitFor(${JSON.stringify(go)})`
  const env = tenderEnv(home, { TENDER_CODEX: watchedCodex(currentCodex, held).executable })
  const { code, stderr } = await tender(['codex', '--now', '--', ...EXEC], env, home.project)
  const { records } = await new Ledger(env.TENDER_DATA_DIR).read()
  writeFileSync(go, '')
  expect([code, stderr.trim().split('\n').at(-1)]).toEqual([0, `tender: ${TERMINAL.claimantLeft}`])
  expect(records).toMatchObject([{ role: 'claimant', owner: null }])

  await until(() => backfillRow(home).status === 'complete')
  expect((await tender(['codex', '--', ...EXEC], env, home.project)).stderr).toContain(
    'Brought 1 conversation from a stand-by',
  )
})

it('hands back at once when the index has come back meanwhile', async () => {
  const model = await stubModel()
  const home = codexHome({ conversations: 2, model })
  await wedge(home)
  const reply = Promise.withResolvers<{ text: string }>()
  model.script(reply.promise)
  const running = startTender(['codex', '--now', '--', ...EXEC], tenderEnv(home), home.project)
  await until(() => model.requests.length > 0)
  ageLease(home, 0)
  await until(() => backfillRow(home).status === 'complete')
  reply.resolve({ text: 'Done.' })
  expect(await running.ended).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('Brought 1 conversation from a stand-by'),
  })
})

it('ends with the notice and status 1 when the supervisor gives up, and starts no Codex', async () => {
  const home = codexHome()
  writeFileSync(home.database, 'This is no database. '.repeat(100))
  const watched = watchedCodex()
  const outcome = await tender(['codex', '--', ...EXEC], tenderEnv(home, { TENDER_CODEX: watched.executable }))
  expect(outcome).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('tender recover --rebuild') })
  expect(watched.starts()).toEqual([])
})

it.runIf(isPosix)("keeps the caller's PATH first for a Codex that only the login shell finds", async () => {
  const home = codexHome()
  await makeReady(home)
  const { TENDER_CODEX, ...env } = scripted(home, 'print(process.env.PATH)')
  const [venv, installed] = [tempFolder(), tempFolder()]
  symlinkSync(TENDER_CODEX, join(installed, 'codex'))
  symlinkSync(process.execPath, join(venv, 'node'))
  mkdirSync(env.HOME, { recursive: true })
  writeFileSync(join(env.HOME, '.profile'), `PATH='${installed}':/usr/bin:/bin`)
  const { stdout } = await tender(['codex'], { ...env, SHELL: '/bin/sh', PATH: `${venv}:/usr/bin:/bin` })
  expect(stdout).toBe(`${venv}:/usr/bin:/bin:${installed}`)
})
