import { randomUUID } from 'node:crypto'
import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'smol-toml'
import { expect, test, vi } from 'vitest'
import { usageLimitIn } from '../../src/main/agents/codex/usage-limit.ts'
import { codexAction, codexCardIn } from '../../src/shared/codex/panes.ts'
import { leftoverText } from '../../src/shared/words/removal.ts'
import { enter, shows, testApp } from '../app/fixtures/test-app.ts'
import { defer } from '../support/clean-up.ts'
import { codexHome } from '../support/codex-home.ts'
import { codexVersions, currentCodex } from '../support/codex-versions.ts'
import { watchedCodex } from '../support/recovery.ts'
import { STUB_ANSWER, STUB_TITLE, stubModel } from '../support/stub-model.ts'
import { isPosix } from '../support/systems.ts'
import { until } from '../support/until.ts'
import { wedge } from '../support/wedge.ts'
import { repository } from '../workspaces/fixtures/repository.ts'

async function appWithCodex({ executable } = currentCodex, config = '') {
  const model = await stubModel()
  const home = codexHome({ model, config })
  const app = await testApp({ folder: home.project, variables: { ...home.env, TENDER_CODEX: executable } })
  return { app, home, model, start: (prompt) => app.open(app.agents.specOf('codex'), { prompt }) }
}

const stateOf = (pane, state) => until(() => pane.view.agent.state === state)

test.each(codexVersions)(
  'Codex $version: a usage limit is shown in the pane and on the home, until a turn succeeds',
  async (codex) => {
    const { app, model, start } = await appWithCodex(codex)
    const resetsAt = Math.floor(Date.now() / 60_000 + 3 * 1440) * 60_000
    model.script({ limitedUntil: resetsAt / 1000 })
    const pane = await start('Hello')
    await stateOf(pane, 'failed')
    expect(pane.view).toMatchObject({
      banners: [{ payload: { kind: 'usage-limit', resetsAt } }],
      agent: { state: 'failed', message: expect.stringMatching(/usage limit\. It resets at /) },
    })
    expect(app.homes.views[0].usageLimit).toEqual({ resetsAt })

    await app.tender('pane', 'send', pane.id, 'Again')
    await stateOf(pane, 'done')
    await until(() => pane.view.lastMessage === STUB_ANSWER)
    expect([pane.view.banners, app.homes.views[0].usageLimit]).toEqual([[], null])
  },
)

test.each(codexVersions)(
  'Codex $version closes at once when idle, and not at an approval after a stray key',
  async (codex) => {
    const { app, model, start } = await appWithCodex(codex, 'approval_policy = "on-request"\n')
    const done = await start('Hello')
    await stateOf(done, 'done')
    model.script({ shell: 'touch made', needsApproval: true })
    const asking = await start('Make it')
    await shows(asking, 'Yes, proceed')
    await stateOf(asking, 'needs-you')
    asking.write('7', true)
    const atStake = await app.call('pane.end', { how: 'close', paneIds: [done.id, asking.id], agreed: [] })
    expect(atStake).toMatchObject([{ id: expect.stringContaining(asking.id) }])
  },
)

test('a limit without a date is for today, and one without a time has no end', () => {
  const now = new Date(2026, 11, 26, 19)
  const error = "You've hit your usage limit. Visit somewhere or try again at 9:29 PM."
  expect(usageLimitIn(error, now)).toEqual({ resetsAt: new Date(2026, 11, 26, 21, 29).getTime() })
  expect(usageLimitIn(error.replace(/at 9.*/, 'later'), now)).toEqual({ resetsAt: null })
})

test("a pane shows its conversation's title, and keeps its id when that cannot be resumed", async () => {
  const { app: first, home, start } = await appWithCodex()
  const pane = await start('Hello')
  await until(() => pane.view.topic === STUB_TITLE && pane.saved.resume.length === 36)
  const { git } = repository({ commit: false })
  git(home.project, 'init')
  git(home.project, 'commit', '--allow-empty', '-m', 'Start')
  const commit = await first.call('worktree.ask-to-merge', { workspaceId: first.workspace.id, merges: false })
  expect(commit.message).toBe(STUB_TITLE)
  rmSync(join(home.project, '.git'), { recursive: true })
  const id = pane.saved.resume
  await first.end()
  renameSync(join(home.path, 'sessions'), join(home.path, 'elsewhere'))

  const app = await first.restart()
  const restored = app.workbench.pane(pane.id)
  await until(() => restored.state === 'ended')
  const { findingId } = codexCardIn(restored.view.phase).finding
  expect([findingId, restored.saved.resume]).toEqual([expect.stringContaining('ghost-rows'), id])
  renameSync(join(home.path, 'elsewhere'), join(home.path, 'sessions'))
  restored.start()
  await shows(restored, STUB_ANSWER)
})

test('a waiting pane keeps the id of a conversation whose file is away, though it is told to start now', async () => {
  const home = codexHome({ conversations: 4 })
  await wedge(home)
  const app = await testApp({ folder: home.project, variables: { ...home.env, TENDER_CODEX: currentCodex.executable } })
  const [id, spec] = [randomUUID(), app.agents.specOf('codex')]
  const pane = await app.open({ ...spec, options: { ...spec.options, resumeArguments: ['resume', id] } })
  await until(() => codexCardIn(pane.view.phase)?.kind === 'waiting')
  const card = codexCardIn(pane.view.phase)
  await pane.program.act(codexAction({ type: 'start-now' }))
  await until(
    () => pane.state === 'running' || (codexCardIn(pane.view.phase) !== card && codexCardIn(pane.view.phase)?.refusal),
  )
  expect([pane.saved.resume, codexCardIn(pane.view.phase)]).toMatchObject([
    id,
    { refusal: expect.stringContaining('no file') },
  ])
})

test('a pane that knows only the start of its id finds its conversation though the index cannot be read for it', async () => {
  const { app: first, start } = await appWithCodex()
  const pane = await start('Hello')
  await until(() => pane.view.agent.state === 'done' && pane.saved.resume?.length === 36)
  await first.end()
  const path = join(first.run.dataFolder, 'workbench.json')
  writeFileSync(path, readFileSync(path, 'utf8').replace(pane.saved.resume, pane.saved.resume.slice(0, 29)))

  const app = await first.restart({ swept: false })
  const home = await app.homes.locate('system')
  const locate = app.homes.locate.bind(app.homes)
  const query = (database, sql, ...values) =>
    sql.includes('id >= ?')
      ? Promise.reject(new Error('database is locked'))
      : home.reader.query(database, sql, ...values)
  vi.spyOn(app.homes, 'locate').mockImplementation(async (...args) => ({
    ...(await locate(...args)),
    reader: { ...home.reader, query },
  }))
  app.workbench.startPanes()
  await shows(app.workbench.pane(pane.id), STUB_ANSWER)
})

test('a Codex that rejects the settings for signals starts without them, and one that only exits says so', async () => {
  const picky = watchedCodex(
    currentCodex,
    `if (args.join().includes('tui.terminal_title')) console.log('unknown variant in tui.terminal_title'), process.exit(1)
    if (args.at(-1) === 'quit') console.log('Error: no reason'), process.exit(3)`,
  )
  const { start } = await appWithCodex(picky)
  const [pane, failing] = [await start('Hello'), await start('quit')]
  await shows(pane, STUB_ANSWER)
  expect(pane.view.banners).toMatchObject([{ headline: expect.stringContaining('rejected -c tui.terminal_title') }])
  await until(() => failing.state === 'ended')
  expect(failing.view).toMatchObject({
    banners: [],
    phase: { kind: 'not-started', cause: expect.stringContaining('Error: no reason') },
  })
})

test.runIf(isPosix)("a typed codex's daemon and updater are named, with what Stop would break", async () => {
  const { app } = await appWithCodex()
  await app.homes.get('system').supervise()
  const shell = await app.shell()
  enter(shell, '"$TENDER_CODEX"')
  defer(async () => {
    await app.workbench.closePane(shell)
    await app.leftovers.refresh()
    for (const { childId, pid } of app.leftovers.current) await app.call('leftover.stop', { childId, pid })
  })
  const named = await until(async () => {
    await app.leftovers.refresh()
    const known = app.leftovers.current.filter((leftover) => leftover.known)
    return known.length === 2 && known.map(leftoverText).sort()
  })
  expect(named).toEqual([
    expect.stringMatching(/^Codex's daemon \(process \d+\).*ends their turns/),
    expect.stringMatching(/^Codex's updater \(process \d+\).*No turn is ended/),
  ])
})

test('a new home can have a copy of the config without credentials, and be the default for new panes', async () => {
  const config = `# old key: sk-SECRET
profiles.fast = { model = "small", sqlite_home = "/SECRET" }
model_auto_compact_token_limit = 90000
model_providers.own = { name = "own", env_key = "OWN_KEY", experimental_bearer_token = "SECRET", http_headers = { A = "SECRET" } }
mcp_servers.a = { url = "https://example.test/hooks/SECRET" }
notify = ["curl", "-u", "me:SECRET"]
`
  const { app, home } = await appWithCodex(currentCodex, config)
  writeFileSync(join(home.path, 'auth.json'), '{"OPENAI_API_KEY":"SECRET"}')
  const leftOut = await app.call('home.create', { name: 'Work', withConfig: true })
  const { id } = app.homes.names[1]
  const { path } = await app.homes.locate(id)
  const copy = readFileSync(join(path, 'config.toml'), 'utf8')
  expect(copy).not.toContain('SECRET')
  expect(parse(copy)).toMatchObject({
    model_auto_compact_token_limit: 90_000,
    profiles: { fast: { model: 'small' } },
    model_providers: { own: { env_key: 'OWN_KEY' } },
  })
  expect(leftOut).toEqual(expect.arrayContaining(['profiles.fast.sqlite_home', 'mcp_servers', 'notify']))
  expect(statSync(join(path, 'auth.json'), { throwIfNoEntry: false })).toBeUndefined()

  await app.call('app.save-settings', { ...app.preferences.settings, defaultHome: id })
  const pane = await app.open(app.agents.specOf('codex'), { prompt: 'Hello' })
  await shows(pane, STUB_ANSWER)
  expect(pane.view.title).toBe('Codex on Work')
  await app.homes.remove(id)
  expect(app.agents.specOf('codex').options.homeId).toBe('system')

  writeFileSync(join(home.path, 'config.toml'), 'model =')
  await expect(app.call('home.create', { name: 'Third', withConfig: true })).rejects.toThrow(/no home was made.*line 1/)
  expect(app.homes.names).toHaveLength(1)
})
