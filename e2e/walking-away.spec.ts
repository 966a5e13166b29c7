import { readdirSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { unlessAborted } from '../src/main/hosts/sharing.ts'
import { host } from '../test/process/fixtures/real-processes.ts'
import { node } from '../test/support/programs.ts'
import { stubModel, userTexts } from '../test/support/stub-model.ts'
import { tender } from '../test/support/tender.ts'
import { launchApp } from './support/app.ts'
import { appOnNewHome } from './support/new-home.ts'
import { checkBothSizes } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

/** Notes what the app asks of the desktop, which Xvfb lacks: notifications, the tray's menu, and locks against sleep. */
async function desktopOf({ electron }) {
  await electron.evaluate(({ Notification, Tray, powerSaveBlocker }) => {
    const desktop = (globalThis.desktop = { shown: [], menu: null, locks: [] })
    Notification.prototype.show = function () {
      desktop.shown.push(this)
    }
    const [{ setContextMenu }, { start }] = [Tray.prototype, powerSaveBlocker]
    Tray.prototype.setContextMenu = function (menu) {
      setContextMenu.call(this, (desktop.menu = menu))
    }
    powerSaveBlocker.start = (type) => desktop.locks[desktop.locks.push(start.call(powerSaveBlocker, type)) - 1]
  })
  return {
    isVisible: () => electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].isVisible()),
    isAwake: () =>
      electron.evaluate(({ powerSaveBlocker }) => desktop.locks.some((id) => powerSaveBlocker.isStarted(id))),
    notifications: () =>
      electron.evaluate(() => desktop.shown.map(({ title, body }) => `${title}\n${body}`).join('\n')),
    clickNotification: (text) =>
      electron.evaluate(
        (_, text) => void desktop.shown.findLast(({ title }) => title.includes(text)).emit('click'),
        text,
      ),
    trayMenu: () => electron.evaluate(() => desktop.menu.items.map(({ label }) => label).join('\n')),
    clickTray: (text) =>
      electron.evaluate((_, text) => void desktop.menu.items.find(({ label }) => label === text).click(), text),
  }
}

test(
  'a real turn finishes with the window closed, is answered in the Overview, and "Quit when done" leaves nothing',
  SLOW,
  async () => {
    test.slow()
    const model = await stubModel()
    const app = await appOnNewHome({ model })
    const { page, env, home } = app
    const desktop = await desktopOf(app)
    const run = (...args) => tender(args, env, home.project)
    const leave = async (testId) => {
      await app.closeWindow()
      await page.getByTestId(testId).click()
      await expect.poll(desktop.isVisible).toBe(false)
    }
    const [first, second, last] = [Promise.withResolvers(), Promise.withResolvers(), Promise.withResolvers()]
    model.script(first.promise, second.promise, last.promise)
    const codex = await app.newCodex()

    await test.step('the turn goes on with no window, and the machine stays awake for it', async () => {
      await codex.prompt('Plant the apples')
      await expect.poll(() => model.requests.length).toBe(1)
      await expect.poll(desktop.isAwake).toBe(true)
      await leave('keep-running')
      expect(await desktop.notifications()).toMatch(/still running\n.*run "tender"/)
      first.resolve({ text: 'The apples are **planted**. Pears too?' })
      expect(await run('pane', 'wait', codex.id, '--for', 'done', '--timeout', '100')).toMatchObject({ code: 0 })
      await expect.poll(desktop.notifications).toMatch(/Done\nThe apples are/)
      expect([await desktop.isAwake(), await desktop.isVisible()]).toEqual([false, false])
      // The page's own terminal, which the watchers of Codex's failures read, has kept up.
      await expect(codex.element.locator('.xterm-rows')).toContainText('Pears too?')
    })

    await test.step('tender brings the same window back, where the answer is read and answered', async () => {
      expect(await run()).toMatchObject({ code: 0 })
      expect(await desktop.isVisible()).toBe(true)
      await page.getByTestId('show-overview').click()
      await expect(page.getByTestId('overview-answer').locator('strong')).toHaveText('planted')
      await page.getByTestId('overview-reply').fill('Yes, pears too')
      await page.getByTestId('overview-reply').press('Enter')
      await expect.poll(() => userTexts(model.requests.at(-1)).at(-1)).toBe('Yes, pears too')
      await expect(page.getByTestId('overview-reply')).toHaveValue('')
    })

    await test.step('the question tells a turn from a server, and the wait can be seen and cancelled', async () => {
      const server = node("require('net').createServer().listen(0, '127.0.0.1')")
      expect(await run('task', 'start', '--name', 'web', '--', ...server)).toMatchObject({ code: 0 })
      await app.closeWindow()
      await expect(page.getByLabel('Wait for it: Codex')).toBeChecked()
      await expect(page.getByLabel('Wait for it: web')).not.toBeChecked()
      await expect(page.getByRole('button', { name: 'Cancel' })).toBeFocused()
      await checkBothSizes(app, 'quit-question')
      await page.getByTestId('quit-when-done').click()
      await expect.poll(desktop.trayMenu).toMatch(/quits when.*\nCodex.*Its agent is working/)
      await desktop.clickTray('Show Tender')
      await page.getByRole('button', { name: 'Do not quit' }).click()
      await expect(page.getByTestId('quit-wait')).toHaveCount(0)
      await desktop.clickTray('Quit Tender')
      await page.getByRole('button', { name: 'Cancel' }).click()
    })

    await test.step('an approval holds the quit up, and its notification leads to its pane', async () => {
      await app.newShell()
      await leave('quit-when-done')
      await desktop.clickTray('Show Tender')
      await page.getByTestId('show-overview').click()
      await app.closeWindow()
      await expect.poll(desktop.isVisible).toBe(false)
      second.resolve({ shell: 'echo pears', needsApproval: true })
      await expect.poll(desktop.notifications).toMatch(/Needs you/)
      await expect.poll(desktop.notifications).toMatch(/has not quit.*\nCodex.*waiting for you/)
      await desktop.clickNotification('Needs you')
      await expect(page.getByTestId('overview')).toHaveCount(0)
      await expect(codex.element).toBeVisible()
      await expect(page.getByTestId('quit-wait')).toContainText('Its agent is waiting for you')
      await codex.shows(/Yes, proceed/)
      await checkBothSizes(app, 'quit-wait')
      await run('pane', 'key', codex.id, 'y')
      await expect.poll(() => model.requests.length).toBe(3)
      await app.closeWindow()
      await expect.poll(desktop.isVisible).toBe(false)
    })

    await test.step('once the turn is done, nothing is left running', async () => {
      const ledger = () => readdirSync(join(env.TENDER_DATA_DIR, 'children')).filter((name) => name.endsWith('.json'))
      // The record of a short call, such as one of git, may go between the listing and the read.
      const reads = await Promise.allSettled(
        ledger().map((name) => readFile(join(env.TENDER_DATA_DIR, 'children', name), 'utf8')),
      )
      const pids = reads.flatMap(({ value }) => (value ? JSON.parse(value).leader.pid : []))
      // Codex, the shell, the task and the guardian.
      expect(pids.length).toBeGreaterThanOrEqual(4)
      last.resolve({ text: 'The pears are planted' })
      // An app that has not quit says in its tray what it waits for.
      expect(await unlessAborted(app.exited, AbortSignal.timeout(100_000)).catch(desktop.trayMenu)).toEqual({
        code: 0,
        signal: null,
      })
      for (const pid of pids) expect((await host.probe(pid)).kind).not.toBe('running')
      expect(ledger()).toEqual([])
      const [{ id }] = JSON.parse((await run('history', 'search', '--json')).stdout)
      expect((await run('history', 'show', id)).stdout).toContain('The pears are planted')
    })
  },
)

test(
  'thirty agents fit the question and the wait, a signal ends them, and one click continues their turns',
  SLOW,
  async () => {
    test.slow()
    const app = await appOnNewHome()
    const call = ({ page }, ...args) =>
      page.evaluate(async ([name, input]) => (await window.tender.call(name, input)).value, args)
    const { activeWorkspaceId: workspaceId } = await call(app, 'app.state')
    // Thirty of Node would take most of the test's time.
    const script = String.raw`say() { printf '\033]7501;state=%s\007' $1; }
    case $1 in '') say working;; asks) say blocked;; *) say idle; read line; say working;; esac; read line`
    for (let at = 0; at < 30; at++) {
      const resumeArguments = [[], ['asks']][at] ?? ['again']
      const options = { name: `Agent ${at + 1}`, command: ['sh', '-c', script, 'sh'], resumeArguments }
      await call(app, 'pane.open', { workspaceId, spec: { kind: 'agent', agent: 'program', options }, focus: false })
    }
    const working = async (one) =>
      (await call(one, 'app.state')).panes.filter(({ agent }) => agent.state === 'working').length
    await expect.poll(() => working(app)).toBe(30)
    await app.closeWindow()
    await expect(app.page.getByRole('checkbox', { checked: true })).toHaveCount(30)
    await checkBothSizes(app, 'quit-question-30')
    await app.page.getByTestId('quit-when-done').click()
    await expect(app.page.getByTestId('quit-wait').getByRole('listitem')).toHaveCount(30)
    await tender([], app.env)
    await checkBothSizes(app, 'quit-wait-30')
    await app.closeWindow()
    expect(await app.terminate()).toEqual({ code: null, signal: 'SIGTERM' })

    const again = await launchApp(app.env)
    const rows = again.page.getByTestId('interrupted').getByRole('listitem')
    await expect(rows).toHaveCount(30)
    await checkBothSizes(again, 'cut-turns-30')
    await again.page.getByRole('button', { name: 'Continue all' }).dblclick()
    await expect(rows).toHaveText([
      /Agent 1.*Not continued.*has not resumed/,
      /Agent 2.*Waiting for you to answer the dialog/,
    ])
    expect(await working(again)).toBe(29)
  },
)
