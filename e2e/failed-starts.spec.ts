import { appendFileSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { leakPage } from '../test/codex/recovery/fixtures/damage.ts'
import { defer } from '../test/support/clean-up.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { threadCount, writeIndex } from '../test/support/codex-index.ts'
import { codexVersions, currentCodex, oldCodex } from '../test/support/codex-versions.ts'
import { shellLine, writeProgram } from '../test/support/programs.ts'
import { watchedCodex } from '../test/support/recovery.ts'
import { isPosix } from '../test/support/systems.ts'
import { tempFolder } from '../test/support/temp-folder.ts'
import { tenderEnv } from '../test/support/tender.ts'
import { CODEX_IS_UP, launchApp } from './support/app.ts'
import { appOnNewHome } from './support/new-home.ts'
import { expect, SLOW, test, tierOf } from './support/test.ts'

const GARBAGE = 'not a database, '.repeat(500)

const button = (pane, name) => pane.notice.getByRole('button', { name, exact: true })

test('a missing Codex and a missing home are named, and picking Codex starts the pane', async () => {
  const home = codexHome()
  const missing = join(home.project, 'no such home')
  const app = await launchApp(tenderEnv(home, { CODEX_HOME: missing, TENDER_CODEX: '' }), home.project)
  const pane = await app.newCodex()
  await expect(pane.notice).toHaveAttribute('data-kind', 'home-missing')
  await expect(pane.notice).toContainText(missing)
  expect(existsSync(missing)).toBe(false)

  await app.command('Settings')
  await app.page.getByLabel('Codex executable').fill('/nowhere/codex')
  await app.page.getByRole('button', { name: 'Save' }).click()
  await expect(app.page.getByRole('dialog')).toBeHidden()
  symlinkSync(home.path, missing)
  await expect(pane.notice).toHaveAttribute('data-kind', 'codex-missing')
  await expect(pane.notice).toContainText(/\/nowhere\/codex.*npm install -g @openai\/codex/)

  await app.electron.evaluate(({ dialog }, file) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [file] })
  }, currentCodex.executable)
  await button(pane, 'Choose Codex…').click()
  await pane.shows(CODEX_IS_UP)
})

test("Codex and other agents are found on the login shell's PATH, which a launch from the Dock lacks", async () => {
  test.skip(!isPosix, 'Windows has no login shell.')
  const home = codexHome()
  const watched = watchedCodex()
  const folder = join(watched.executable, '..')
  writeProgram(folder, 'claude', "console.log('I am', __filename); stay()")
  writeFileSync(
    join(home.env.HOME, '.bash_profile'),
    `echo a banner\nexport PATH='${folder}:${dirname(process.execPath)}':"$PATH"\n`,
  )
  const app = await launchApp(tenderEnv(home, { PATH: '/usr/bin:/bin', TENDER_CODEX: '' }), home.project)
  await (await app.newCodex()).shows(CODEX_IS_UP)
  expect(watched.starts().filter((args) => /app-server|sqlite_home/.test(args))).toHaveLength(2)

  await app.command('New Pane from Profile')
  const agent = await app.newPane(() => app.page.getByRole('option', { name: 'Claude Code' }).click())
  await agent.shows(`I am ${folder}/claude`)
})

test('a garbage database is rebuilt only on the word of the user, and kept', async () => {
  const home = codexHome({ conversations: 3 })
  writeFileSync(home.database, GARBAGE)
  const app = await launchApp(tenderEnv(home), home.project)
  const pane = await app.newCodex()
  await expect(pane.notice).toHaveAttribute('data-kind', 'damaged')
  await expect(pane.notice).toContainText('names, pins and sections, which Tender puts back')
  expect(readFileSync(home.database, 'utf8')).toBe(GARBAGE)

  await button(pane, 'Let Codex rebuild').click()
  await pane.shows(CODEX_IS_UP)
  await expect(app.page.getByText('Codex set a damaged database aside')).toBeVisible()
  expect(threadCount(home)).toBe(3)
})

test('a restored pane waits for the check of a home that was damaged meanwhile, and can start anyway', async () => {
  const home = codexHome({ conversations: 3 })
  const env = tenderEnv(home, { TENDER_CODEX: oldCodex.binary })
  const first = await launchApp(env, home.project)
  await (await first.newCodex()).shows(CODEX_IS_UP)
  // A signal, since closing the window asks first if Codex is still busy with its start.
  await first.terminate()
  leakPage(home.database)

  const app = await launchApp(env)
  await expect(app.page.getByTestId('pane')).toHaveCount(1)
  const pane = app.pane((await app.paneIds())[0])
  await expect(pane.notice).toHaveAttribute('data-kind', 'damaged')
  await button(pane, 'Let Codex rebuild').click()
  await expect(pane.notice).toHaveAttribute('data-kind', 'not-rebuilt')
  await button(pane, 'Start anyway').click()
  await expect(pane.notice).toHaveCount(0)
  await pane.shows(CODEX_IS_UP)
  expect(existsSync(join(home.path, 'db-backups'))).toBe(false)
})

test('a Codex that exits at once ends in "gave up" with its words, and the diagnostics leave them out', async () => {
  const broken = join(tempFolder(), 'broken')
  writeFileSync(broken, '')
  const watched = watchedCodex(
    currentCodex,
    `if (fs.existsSync(${JSON.stringify(broken)})) console.error('bad key', process.env.OPENAI_API_KEY), process.exit(7)`,
  )
  const app = await appOnNewHome({}, { TENDER_CODEX: watched.executable, OPENAI_API_KEY: 'sk-secret' })
  const pane = await app.newCodex()
  await expect(pane.notice).toHaveAttribute('data-kind', 'gave-up')
  await expect(pane.notice).toContainText('bad key sk-secret Codex exited with status 7.')

  await button(pane, 'Details').click()
  await button(pane, 'Copy diagnostics').click()
  await expect(app.page.getByText('Diagnostics copied.')).toBeVisible()
  const report = await app.electron.evaluate(({ clipboard }) => clipboard.readText())
  expect(JSON.parse(report).homes[0]).toMatchObject({ phase: 'gave-up', failure: 'exits' })
  expect(report).not.toContain('sk-secret')

  rmSync(broken)
  await button(pane, 'Retry').click()
  await pane.shows(CODEX_IS_UP)
})

for (const codex of codexVersions) {
  test(
    `Codex ${codex.version}: a foreign checksum, a broken config and a rebuild each get their own notice`,
    tierOf(codex),
    async () => {
      const app = await appOnNewHome({}, { TENDER_CODEX: codex.executable })
      const { home } = app
      await expect(app.page.locator('[data-state=ready][data-phase=idle]')).toBeVisible()
      writeIndex(home, "UPDATE _sqlx_migrations SET checksum = x'00' WHERE version = 1")
      const pane = await app.newCodex()
      await expect(pane.notice).toHaveAttribute('data-kind', 'checksum')
      await expect(button(pane, 'Retry')).toHaveCount(0)

      const shell = await app.newShell()
      const line = `clear; ${shellLine(codex.binary, '-c', `sqlite_home=${home.path}`)}`
      await shell.run(line)
      await expect(shell.notice).toHaveAttribute('data-kind', 'checksum')

      for (const suffix of ['-wal', '-shm']) rmSync(home.database + suffix, { force: true })
      writeFileSync(home.database, GARBAGE)
      await shell.run(line)
      await expect(shell.notice).toHaveAttribute('data-kind', 'rebuilt')

      appendFileSync(join(home.path, 'config.toml'), '= oops\n')
      const misconfigured = await app.newCodex()
      await expect(misconfigured.notice).toHaveAttribute('data-kind', 'config')
      await expect(misconfigured.notice).toContainText(join(home.path, 'config.toml'))
    },
  )
}

test('a locked database is named as such, and Retry starts the pane once it is free', SLOW, async () => {
  const app = await appOnNewHome({}, { TENDER_CODEX: oldCodex.executable })
  await expect(app.page.locator('[data-state=ready][data-phase=idle]')).toBeVisible()
  const holder = new Database(app.home.database)
  defer(() => holder.close())
  holder.exec('BEGIN EXCLUSIVE')
  const pane = await app.newCodex()
  await expect(pane.notice).toHaveAttribute('data-kind', 'locked')

  await button(pane, 'Retry').click()
  await expect(pane.notice).toContainText('Trying again in')
  holder.exec('COMMIT')
  await pane.shows(CODEX_IS_UP)
})

test('six Codex 0.146.0 panes opened at once on an empty home all start', SLOW, async () => {
  const home = codexHome()
  const config = readFileSync(join(home.path, 'config.toml'))
  // The home comes into being only after the app's own first look, so the panes are the first to want it.
  const path = join(tempFolder(), 'late')
  const app = await launchApp(tenderEnv(home, { CODEX_HOME: path, TENDER_CODEX: oldCodex.binary }), home.project)
  await expect(app.page.getByTestId('home-status')).toContainText('home missing')
  symlinkSync(tempFolder(), path)
  writeFileSync(join(path, 'config.toml'), config)

  await app.page.getByTestId('new-codex-pane').evaluate((add) => Array.from({ length: 6 }, () => add.click()))
  await expect(app.page.getByTestId('pane')).toHaveCount(6)
  for (const id of await app.paneIds()) await app.pane(id).shows(CODEX_IS_UP)
})
