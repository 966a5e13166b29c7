import { copyFileSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { approachGate } from '../../../src/main/codex/recovery/start-gate.ts'
import { indexNotice, indexSummary } from '../../../src/shared/codex/words/index-notices.ts'
import { codexHome } from '../../support/codex-home.ts'
import { writeIndex } from '../../support/codex-index.ts'
import { currentCodex, oldCodex } from '../../support/codex-versions.ts'
import { openTestRecovery, watchedCodex } from '../../support/recovery.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { tender, tenderEnv } from '../../support/tender.ts'
import { makeReady, wedge } from '../../support/wedge.ts'
import { supervise } from './fixtures/supervise.ts'

const GARBAGE = 'garbage '.repeat(500)

async function approach(home, options, choices = {}) {
  const recovery = await openTestRecovery(options)
  const located = await recovery.locate({ host: recovery.run.hosts.local, env: home.env, path: null, ...choices })
  return approachGate(recovery, located, { retry: true })
}

async function json(command, env) {
  const { code, stdout } = await tender([command, '--json'], env)
  return { code, ...JSON.parse(stdout) }
}

/** Leaves a complete index under the name that a later Codex would give it. */
async function addLaterIndex(home) {
  const other = codexHome()
  await makeReady(other)
  writeIndex(other, 'PRAGMA wal_checkpoint(TRUNCATE)')
  copyFileSync(other.database, join(home.path, 'state_6.sqlite'))
}

it("asks a build once, whatever the number of runs, also beside another build's index", async () => {
  const home = codexHome({ conversations: 2 })
  await makeReady(home)
  await addLaterIndex(home)
  const codex = watchedCodex(currentCodex, '', { onEmptyHome: true })
  const options = { executable: codex.executable, dataFolder: tempFolder('d') }
  for (let run = 0; run < 2; run++) {
    const gate = await approach(home, options)
    await gate.opened()
    expect(gate.supervisor.status.verdict).toEqual({ state: 'ready', database: home.database })
    expect([codex.starts().length, codex.startsOnIndex()]).toEqual([2, ['app-server']])
  }
})

it('status calls no wedge ready behind a later index, and neither starts Codex nor writes', async () => {
  const home = codexHome({ conversations: 2 })
  await wedge(home)
  await addLaterIndex(home)
  const codex = watchedCodex(currentCodex, '', { onEmptyHome: true })
  const env = tenderEnv(home, { TENDER_CODEX: codex.executable })
  expect(await json('status', env)).toMatchObject({
    code: 1,
    state: 'unsupported',
    advice: expect.stringMatching(/not checked.*state_5\.sqlite is unfinished/),
  })
  expect([codex.starts(), readdirSync(env.TENDER_DATA_DIR)]).toEqual([[], []])

  await tender(['doctor'], env)
  expect(await json('status', env)).toMatchObject({ code: 1, state: 'leased', database: home.database })
})

/** A Codex whose empty index has been through `sql`. */
const withTables = (sql) => `if (args.includes('skills.bundled.enabled=false')) {
  require('node:child_process').spawnSync(${JSON.stringify(currentCodex.binary)}, args)
  return new (require('node:sqlite').DatabaseSync)(path.join(process.env.CODEX_HOME, 'state_5.sqlite')).exec('${sql}')
}`
const refusing = (words, code) =>
  `if (args.includes('app-server')) { console.error('${words}'); process.exit(${code}) }`

it.each([
  ['no table of the backfill', withTables('ALTER TABLE backfill_state RENAME TO jobs'), 'no index with the table'],
  ['another column', withTables('ALTER TABLE threads RENAME rollout_path TO file'), 'no such column: rollout_path'],
  ['no app-server', refusing('error: unrecognized subcommand', 2), 'unrecognized subcommand'],
  ['a failure on an empty home', refusing('Error: sign in first', 1), 'sign in first'],
])('says "not checked" and why of a Codex with %s, and lets it start', async (_, prelude, why) => {
  const home = codexHome({ conversations: 2 })
  await makeReady(home)
  const { executable } = watchedCodex(currentCodex, prelude, { onEmptyHome: true })
  const { supervisor } = await approach(home, { executable })
  expect([supervisor.isOpen, indexSummary(supervisor.status, 0)]).toEqual([true, 'not checked'])
  await supervisor.measured()
  expect([indexNotice(supervisor.status, 0).advice, supervisor.status.progress]).toEqual([
    expect.stringContaining(why),
    null,
  ])
  expect(await json('doctor', tenderEnv(home, { TENDER_CODEX: executable }))).toMatchObject({
    code: 1,
    findings: [{ summary: expect.stringMatching(new RegExp(`not checked.*${why}`)) }],
  })
})

it('lets no Codex discard a damaged memories_v2_1.sqlite unasked', async () => {
  const home = codexHome()
  await makeReady(home)
  const paths = [join(home.path, 'memories_v2_1.sqlite')]
  writeFileSync(paths[0], GARBAGE)
  expect(await json('doctor', tenderEnv(home))).toMatchObject({ findings: [{ kind: 'damaged-database', paths }] })
  const { supervisor } = await approach(home)
  expect(supervisor.status.failure).toMatchObject({ kind: 'damaged', paths })
  expect(indexNotice(supervisor.status, 0).advice).toContain('makes its memories')
})

describe('With log_dir set,', () => {
  function homeWithDamagedLogs(config = 'log_dir = "my logs"\n') {
    const home = codexHome({ config })
    mkdirSync(join(home.path, 'my logs'))
    const [moved, inHome] = ['my logs', '.'].map((folder) => join(home.path, folder, 'logs_2.sqlite'))
    for (const path of [moved, inHome]) writeFileSync(path, GARBAGE)
    return { home, moved, inHome }
  }

  it.each([
    [currentCodex.version, currentCodex, 'moved'],
    [oldCodex.version, oldCodex, 'inHome'],
  ])('the log database is checked where Codex %s keeps it, and its rebuild reported', async (_, codex, place) => {
    const { home, [place]: path } = homeWithDamagedLogs()
    const { findings } = await json('doctor', tenderEnv(home, { TENDER_CODEX: codex.binary }))
    expect(findings).toMatchObject([{ kind: 'damaged-database', paths: [path] }])
    const { supervisor, ending, events } = await supervise(home, { executable: codex.binary })
    expect((await ending()).failure).toMatchObject({ kind: 'damaged', paths: [path] })
    await supervisor.want({ retry: true, rebuild: true })
    expect(await ending()).toMatchObject({ failure: null, verdict: { state: 'ready' } })
    expect(events.backups.map((backup) => existsSync(backup) && join(backup, '../../../logs_2.sqlite'))).toEqual([path])
  })

  it("by an argument, that folder's is checked", async () => {
    const { home, moved } = homeWithDamagedLogs('')
    const args = ['codex', '--', '-c', `log_dir=${JSON.stringify(join(moved, '..'))}`, 'exec', '--no-such-option']
    writeFileSync(join(home.path, 'logs_2.sqlite'), '')
    expect(await tender(args, tenderEnv(home))).toMatchObject({ code: 1, stderr: expect.stringContaining('logs_2') })
    expect(readdirSync(join(moved, '..'))).toEqual(['logs_2.sqlite'])
  })
})
