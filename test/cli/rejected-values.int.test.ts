// People paste logs and reports into bug trackers, and a value that was rejected may be a secret in the wrong place.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { failureInOutput } from '../../src/main/codex/home/failure.ts'
import { appServerCommand, startClaimant } from '../../src/main/codex/recovery/claimant.ts'
import { withAppServer } from '../../src/main/codex/recovery/short-call.ts'
import { readStored } from '../../src/main/storage/stored-file.ts'
import { readUserState } from '../../src/main/storage/user-state-file.ts'
import { testApp } from '../app/fixtures/test-app.ts'
import { run } from '../support/child.ts'
import { codexHome } from '../support/codex-home.ts'
import { codexVersions } from '../support/codex-versions.ts'
import { node, writeProgram } from '../support/programs.ts'
import { locateIn, openTestRecovery } from '../support/recovery.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { tender, tenderEnv } from '../support/tender.ts'
import { until } from '../support/until.ts'

const SECRET = '7355608'

const BAD_ENV = `[mcp_servers.a]\ncommand = "a"\nenv = {}\n[mcp_servers.b]\ncommand = "b"\nenv = "TÖKEN=\\"${SECRET}"\n`

test('a rejected setting is named by its key and its line', async () => {
  const env = tenderEnv(codexHome())
  const profile = (variables) => JSON.stringify({ id: 'a', name: 'A', command: ['a'], variables })
  const profiles = [profile([`KEY=${SECRET}`]), profile({ [`KEY=${SECRET}`]: '' })]
  mkdirSync(env.TENDER_DATA_DIR, { recursive: true })
  writeFileSync(
    join(env.TENDER_DATA_DIR, 'settings.json'),
    `\ufeff{\r\n// Mine\r\n"theme": "${SECRET}",\r\n"profiles": [\r\n${profiles.join(',\r\n')}]}`,
  )

  const { stderr } = await tender(['status', '--json'], env)

  expect(stderr).not.toContain(SECRET)
  expect(stderr).toMatch(/Line 3: theme .*\nLine 5: profiles\[0\]\.variables .*\nLine 6: .*profiles\[1\]\.variables /)
})

test.each([
  [`{"version": 1,\n"env": x${SECRET}}`, /Line 2: /],
  [`{"version": 1,\n"env": {"A=${SECRET}": ""}}`, /Line 2: .*env /],
  [`{"version": 1,\n\n"env": "${SECRET}"}`, /Line 3: env /],
])('a damaged file is described without its text: %j', async (text, words) => {
  const path = join(tempFolder(), 'file.json')
  const format = { schema: z.object({ env: z.record(z.string().regex(/^\w+$/), z.string()) }) }
  writeFileSync(path, text)
  for (const read of [readStored, readUserState]) {
    const said = await read(path, format).then((stored) => stored.cause ?? stored.value.problems.join())
    expect(said).not.toContain(SECRET)
    expect(said).toMatch(words)
  }
})

test("a task's rejected input is not repeated", async () => {
  const app = await testApp()
  for (const [args, words] of [
    [['--health', `http://me:${SECRET}@localhost:1/`, '--', 'a'], '--health'],
    [['--health', `http://localhost:1/?key=${SECRET}`, '--', 'a'], '--health'],
    [['--name', `KEY='${SECRET}\n`, '--', 'a'], '--name'],
    [[`--key=${SECRET}`, '--', 'a'], '--key'],
    [['--', `KEY=${SECRET}`, ...node('')], 'KEY='],
  ]) {
    const { code, stdout, stderr } = await app.tender('task', 'start', '--name', 'web', ...args)
    expect(code).not.toBe(0)
    expect(stdout + stderr).toContain(words)
    expect(stdout + stderr + app.run.logged).not.toContain(SECRET)
  }
})

describe.each(codexVersions)('Codex $version', (codex) => {
  function homeWith(config) {
    const home = codexHome()
    writeFileSync(join(home.path, 'config.toml'), config)
    return home
  }

  test.each([
    [BAD_ENV, /(:|line )6:.*expected a map.*mcp_servers\.b\.env/],
    [`\nsandbox_mode = "a\`\\n${SECRET}"`, /(:|line )2:.*expected one of `read-only`.*sandbox_mode/],
    [`\nmodel = ${SECRET}`, /(:|line )2:.*expected a string.*model/],
    [`\nmodel_provider = "${SECRET}"`, /line 2: .*Model provider/],
    [`\nprofile = "${SECRET}"`, /line 2: .*profile/],
    [`\nkey = x${SECRET}`, /:2:/],
  ])('doctor, and the card of a failed start, leave out the value in %j', async (config, words) => {
    const home = homeWith(config)
    const env = tenderEnv(home, { TENDER_CODEX: codex.binary })
    const { stdout, stderr } = await tender(['doctor', '--json'], env)
    const printed = (await run(codex.binary, ['features', 'list'], { env })).stderr

    expect(stdout + stderr).not.toContain(SECRET)
    expect(JSON.parse(stdout).findings.find(({ kind }) => kind === 'config').summary).toMatch(words)
    expect(printed).toContain(SECRET)
    expect(failureInOutput(printed).detail).not.toContain(SECRET)
  })

  test('doctor leaves out what a damaged sign-in holds', async () => {
    const home = codexHome()
    writeFileSync(join(home.path, 'auth.json'), JSON.stringify({ tokens: SECRET }))
    const { stdout } = await tender(['doctor', '--json'], tenderEnv(home, { TENDER_CODEX: codex.binary }))
    expect(stdout).toContain('cannot read its saved sign-in')
    expect(stdout).not.toContain(SECRET)
  })

  test("neither the indexer's failure, nor its log, nor a refused request has the value", async () => {
    const recovery = await openTestRecovery({ executable: codex.binary })
    const home = await locateIn(recovery, homeWith(`sqlite_home = ${JSON.stringify(tempFolder())}\n${BAD_ENV}`))

    const outcome = await (await startClaimant(recovery.run, home, codex.binary)).outcome
    const asking = withAppServer(
      recovery.run,
      home,
      appServerCommand(home, codex.binary),
      { label: 'Test' },
      (server) => server.request('config/read', {}, z.unknown()),
    )

    for (const said of [outcome.failure.detail, claimantLog(recovery), await asking.catch(String)]) {
      expect(said).toContain('expected a map')
      expect(said).not.toContain(SECRET)
    }
  })
})

test("the indexer's log loses the value while it still runs, since Tender may not see its end", async () => {
  const line = `invalid type: string "${SECRET}", expected a map`
  const slow = writeProgram(tempFolder(), 'codex', `console.error(${JSON.stringify(line)}); stay()`)
  const recovery = await openTestRecovery({ executable: slow })
  const claimant = await startClaimant(recovery.run, await locateIn(recovery, codexHome()), slow)

  await until(() => claimantLog(recovery).includes('string "*******", expected a map'))

  await claimant.child.stop()
  await claimant.outcome
})

test('a value whose beginning was cut off with the rest of the output is left out too', () => {
  expect(failureInOutput(`aaa${SECRET}", expected a map\nin \`env\``).detail).toBe('…", expected a map\nin `env`')
})

function claimantLog({ run: { dataFolder } }) {
  const folder = join(dataFolder, 'logs')
  return readFileSync(join(folder, readdirSync(folder)[0]), 'utf8')
}
