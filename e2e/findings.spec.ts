import { existsSync, globSync, mkdirSync, readFileSync, renameSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { connect } from '../test/codex/stand-by/fixtures/codex-client.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { readRows, threadCount, writeIndex } from '../test/support/codex-index.ts'
import { currentCodex, oldCodex } from '../test/support/codex-versions.ts'
import { writeConversations } from '../test/support/conversations.ts'
import { openTestRecovery } from '../test/support/recovery.ts'
import { stubModel, userTexts } from '../test/support/stub-model.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { makeReady, wedge } from '../test/support/wedge.ts'
import { CODEX_IS_UP, launchApp } from './support/app.ts'
import { checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

const status = (app) => app.page.getByTestId('home-status')
const finding = (app, kind) => app.page.getByRole('dialog').locator(`[data-kind=${kind}]`)

async function readyHome(options, codex = currentCodex) {
  const home = codexHome({ conversations: 3, ...options })
  await makeReady(home, { codex })
  return home
}

async function nameAndPin(home, codex = currentCodex) {
  const command = { file: codex.binary, args: ['app-server'], cwd: home.project, env: home.env }
  const client = await connect((await openTestRecovery()).run, command)
  const { id } = home.conversations[0]
  await client.on(id, 'name/set', { name: 'Parser' })
  if (codex === oldCodex) await client.on(id, 'metadata/update', { isPinned: true })
  else await client.on(id, 'section/move', { sectionId: (await client.call('threadSection/list', {})).data[0].id })
  await client.exit()
}

/** Overwrites three pages of a long index, and gives the file's new bytes. */
function damageRows(home) {
  writeIndex(home, 'PRAGMA wal_checkpoint(TRUNCATE)')
  const leaves = readRows(
    home,
    "SELECT pageno FROM dbstat WHERE name = 'threads' AND pagetype = 'leaf' LIMIT 3 OFFSET 5",
  )
  const bytes = readFileSync(home.database)
  for (const { pageno } of leaves) bytes.fill(0xa5, (pageno - 1) * 4096, pageno * 4096)
  writeFileSync(home.database, bytes)
  return bytes
}

/** A pane that was left in the home's first conversation, for the next launch to restore. */
function savePaneIn(home, env) {
  const tab = { id: 't', layout: { kind: 'pane', id: 'a' }, activePaneId: 'a', zoomed: false }
  const workspace = { id: 'w', name: 'project', hostId: 'local', path: home.project, tabs: [tab] }
  const pane = {
    id: 'a',
    spec: { kind: 'codex', homeId: 'system', start: 'new' },
    conversation: home.conversations[0].id,
  }
  const workbench = { version: 1, workspaces: [workspace], panes: [pane] }
  writeFileSync(join(env.TENDER_DATA_DIR, 'workbench.json'), JSON.stringify(workbench))
}

test('a home is checked at start, and each finding has its remedy as a button', async () => {
  const model = await stubModel()
  const home = await readyHome({ model })
  writeConversations(home.path, { count: 2, first: 10, cwd: home.project })
  writeIndex(home, "UPDATE threads SET cwd = '/no/such project' WHERE id = ?", home.conversations[1].id)
  writeConversations(home.path, { count: 1, first: 1, cwd: '/no/such project' })
  const auth = join(home.path, 'auth.json')
  writeFileSync(auth, Buffer.alloc(300))
  const app = await launchApp(tenderEnv(home), home.project)
  await expect(status(app)).toHaveAttribute('data-findings', 'auth missing-rows moved-project')
  await expect(status(app)).toContainText('problems')
  await status(app).click()
  await checkScreen(app, 'findings')

  await finding(app, 'auth').getByRole('button', { name: 'Sign out…' }).click()
  await expect(finding(app, 'auth').getByRole('button', { name: 'Cancel' })).toBeFocused()
  expect(existsSync(auth)).toBe(true)
  await finding(app, 'auth').getByRole('button', { name: 'Sign out', exact: true }).click()
  await expect(status(app)).toHaveAttribute('data-findings', 'missing-rows moved-project')
  await finding(app, 'missing-rows').getByRole('button').first().click()
  await expect(status(app)).toHaveAttribute('data-findings', 'moved-project')
  expect([existsSync(auth), threadCount(home)]).toEqual([false, 5])

  await finding(app, 'moved-project').getByRole('button', { name: 'Show in History' }).click()
  await expect(app.page.getByTestId('history-results').getByRole('option')).toHaveText([/Conversation 1/])
  await app.page.getByRole('button', { name: 'Resume', exact: true }).click()
  const pane = await app.newPane(() => app.page.getByRole('button', { name: home.project }).click())
  await pane.prompt('Found you')
  await expect
    .poll(() => model.requests.map(userTexts))
    .toContainEqual(expect.arrayContaining(['Conversation 1', 'Found you']))
})

test('a recovery in the window ends with a whole index, and Check now finds what came later', SLOW, async () => {
  const home = codexHome({ conversations: 210 })
  await wedge(home, { leaseSecondsLeft: 0 })
  // These sort before the place that Codex has saved, so it never comes back to them.
  writeConversations(home.path, { count: 2, first: 900, cwd: home.project, archived: true })
  const app = await launchApp(tenderEnv(home), home.project)
  await expect(app.page.locator('.message')).toContainText("Added 2 conversations to Codex's index.")
  await expect(status(app)).toHaveText('Codex: ready')
  expect(threadCount(home)).toBe(212)

  writeConversations(home.path, { count: 1, first: 950, cwd: home.project })
  await status(app).click()
  await app.page.getByRole('button', { name: 'Check now' }).click()
  await expect(status(app)).toHaveAttribute('data-findings', 'missing-rows')
})

test(
  'a resume on a moved home shows its finding, and after the one command all carries on, with its name and pin',
  SLOW,
  async () => {
    const model = await stubModel()
    const before = await readyHome({ model })
    await nameAndPin(before)
    const path = `${before.path} it's moved`
    renameSync(before.path, path)
    const home = { ...before, path, database: join(path, 'state_5.sqlite') }
    const env = tenderEnv(home, { CODEX_HOME: path })
    savePaneIn(home, env)
    const app = await launchApp(env)
    const pane = app.pane('a')
    await expect(pane.notice).toHaveAttribute('data-kind', 'stale-paths')
    await checkScreen(app, 'failed-resume')

    const shell = await app.newPane(() => pane.notice.getByRole('button', { name: 'Type it in a shell' }).click())
    await shell.shows('db-backups')
    await checkScreen(app, 'command-typed')
    expect(globSync('db-backups', { cwd: path })).toEqual([])
    await app.page.keyboard.press('Enter')
    await expect(app.page.getByText(/Put back 1 name and 1 pin/)).toBeVisible()
    await expect(status(app)).toHaveText('Codex: ready')
    await app.press('previous-tab')
    await pane.prompt('Still there?')
    await expect
      .poll(() => model.requests.map(userTexts))
      .toContainEqual(expect.arrayContaining(['Conversation 0', 'Still there?']))
  },
)

test(
  'a remedy stops the panes in its way, after asking about a turn and a draft, and starts them again',
  SLOW,
  async () => {
    const model = await stubModel()
    const home = await readyHome({ model })
    renameSync(home.path, `${home.path} moved`)
    const app = await launchApp(tenderEnv(home, { CODEX_HOME: `${home.path} moved` }), home.project)
    const drafting = await app.newCodex()
    await drafting.shows(CODEX_IS_UP)
    await app.page.keyboard.type('half a thought')
    await drafting.shows('half a thought')
    const working = await app.newCodex()
    model.script(new Promise(() => {}))
    await working.prompt('Think hard')
    await expect.poll(() => model.requests.length).toBe(1)
    const notice = finding(app, 'stale-paths')
    const isAskedFirst = async () => {
      await status(app).click()
      await notice.getByRole('button', { name: 'Stop those 2 panes for now' }).click()
      await expect(notice).toContainText(/First quit codex in the pane "Codex/)
      await expect(notice.getByRole('listitem')).toContainText([/working/, /typed and not sent/])
    }
    await isAskedFirst()
    // A new page has not seen the screen of the pane in the other tab.
    await app.page.reload()
    await working.shows('Think hard')
    await isAskedFirst()
    await checkScreen(app, 'stop-panes')
    await expect(working.element).toHaveAttribute('data-phase', 'running')
    await notice.getByRole('button', { name: 'Stop anyway' }).click()
    await expect(notice).not.toContainText('First quit')
    await app.page.keyboard.press('Escape')
    await expect(working.notice).toContainText('This pane is stopped')
    await checkScreen(app, 'stopped-for-remedy')

    const shell = await app.newPane(() => working.notice.getByRole('button', { name: 'Type it in a shell' }).click())
    await shell.shows('db-backups')
    await app.page.keyboard.press('Enter')
    for (const { element } of [drafting, working]) await expect(element).toHaveAttribute('data-phase', 'running')
    await app.press('previous-tab')
    await working.shows(/Think hard[^]*stub default/)
  },
)

test('abandoned clones are named, and go when the user runs the command', SLOW, async () => {
  const home = await readyHome({ name: "Zoë's home" })
  const clone = join(home.path, '.tmp', 'marketplaces', '.staging', 'marketplace-upgrade-a')
  mkdirSync(clone, { recursive: true })
  writeFileSync(join(clone, 'pack'), '')
  truncateSync(join(clone, 'pack'), 3e9)
  const app = await launchApp(tenderEnv(home), home.project)
  await expect(status(app)).toHaveAttribute('data-findings', 'bulk')
  await status(app).click()
  await expect(finding(app, 'bulk')).toContainText('GB of clones')
  await checkScreen(app, 'bulk')

  const shell = await app.newPane(() =>
    finding(app, 'bulk').getByRole('button', { name: 'Type it in a shell' }).click(),
  )
  await shell.shows('rm -rf')
  expect(existsSync(clone)).toBe(true)
  await app.page.keyboard.press('Enter')
  await expect(status(app)).toHaveText('Codex: ready')
  expect(existsSync(clone)).toBe(false)
})

test('restored panes do not start on damage, and a rebuild loses no name or pin', SLOW, async () => {
  const home = await readyHome({ conversations: 650 })
  await nameAndPin(home)
  const env = tenderEnv(home)
  const first = await launchApp(env, home.project)
  const panes = [await first.newCodex(), await first.newCodex()]
  for (const pane of panes) await pane.shows(CODEX_IS_UP)
  await expect(status(first)).toHaveAttribute('data-findings', '')
  await first.quit()
  const bytes = damageRows(home)

  const app = await launchApp(env)
  for (const { id } of panes) await expect(app.pane(id).notice).toHaveAttribute('data-kind', 'damaged')
  const pane = app.pane(panes[1].id)
  await expect(status(app)).toHaveAttribute('data-findings', 'damaged-database')
  await expect(pane.element.locator('.notice')).toHaveCount(1)
  await checkScreen(app, 'damaged')
  expect(readFileSync(home.database).equals(bytes)).toBe(true)
  await pane.notice.getByRole('button', { name: 'Let Codex rebuild' }).click()
  await expect(app.page.getByText(/Put back 1 name and 1 pin/)).toBeVisible()
  for (const { id } of panes) await app.pane(id).shows(CODEX_IS_UP)
  expect(threadCount(home)).toBe(650)
})

test('damage that Codex tolerates offers Start anyway', SLOW, async () => {
  const home = await readyHome({}, oldCodex)
  const index = new Database(home.database).unsafeMode()
  index
    .exec("CREATE TABLE leak (a); PRAGMA writable_schema = ON; DELETE FROM sqlite_master WHERE name = 'leak'")
    .close()
  const app = await launchApp(tenderEnv(home, { TENDER_CODEX: oldCodex.binary }), home.project)
  const pane = await app.newCodex()
  await pane.notice.getByRole('button', { name: 'Start anyway' }).click()
  await pane.shows(CODEX_IS_UP)
  await expect(status(app)).toHaveAttribute('data-findings', 'damaged-database')
})

test('a config that Codex rejects is named with its line, and the notices go when it is mended', SLOW, async () => {
  const home = await readyHome()
  const env = tenderEnv(home)
  await tender(['recover'], env)
  const config = join(home.path, 'config.toml')
  const sound = readFileSync(config, 'utf8')
  writeFileSync(config, `# Mine\nsandbox_mode = "wide-open"\n${sound}`)
  const app = await launchApp(env, home.project)
  const pane = await app.newCodex()
  await expect(pane.notice).toHaveAttribute('data-kind', 'config')
  await expect(pane.notice).toContainText(/config\.toml(, line |:)2/)

  writeFileSync(config, sound)
  await pane.shows(CODEX_IS_UP)
  await expect(pane.notice).toHaveCount(0)
  await expect(status(app)).toHaveText('Codex: ready')
})

test('a pane that waits on damage shows one card: first the pane to stop, then the rebuild', SLOW, async () => {
  const home = await readyHome({ conversations: 650 })
  const app = await launchApp(tenderEnv(home), home.project)
  const running = await app.newCodex()
  await running.shows(CODEX_IS_UP)
  await expect(status(app)).toHaveAttribute('data-findings', '')
  damageRows(home)
  // Not through the dialog, which starts a Codex that would rebuild the index first.
  await app.page.evaluate(() => window.tender.call('home.check', { homeId: 'system' }))

  const waiting = await app.newCodex()
  await expect(waiting.element.locator('.notice')).toHaveAttribute('data-kind', 'damaged-database')
  await checkScreen(app, 'damage-held-open')
  await waiting.notice.getByRole('button', { name: 'Stop that pane for now' }).click()
  await waiting.notice.getByRole('button', { name: 'Let Codex rebuild' }).click()
  for (const { element } of [running, waiting]) await expect(element).toHaveAttribute('data-phase', 'running')
  expect(threadCount(home)).toBe(650)
})
