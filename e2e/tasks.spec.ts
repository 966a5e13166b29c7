import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import axe from 'axe-core'
import { isAlive, trackPidIn } from '../test/process/fixtures/real-processes.ts'
import { LAST_STATUS, typed } from '../test/support/programs.ts'
import { isPosix } from '../test/support/systems.ts'
import { tempFolder } from '../test/support/temp-folder.ts'
import { tenderEnv } from '../test/support/tender.ts'
import { until } from '../test/support/until.ts'
import { freePort, SERVER } from '../test/tasks/fixtures/ports.ts'
import { STOPPED } from '../test/tasks/fixtures/test-tasks.ts'
import { repository } from '../test/workspaces/fixtures/repository.ts'
import { type App, launchApp } from './support/app.ts'
import { expect, test } from './support/test.ts'

const taskRow = (page: Page, name: string) => page.getByRole('list', { name: 'Tasks' }).getByRole('button', { name })

/** Fills the open dialog's fields, by label, and submits it from the keyboard. */
async function submit({ page }: App, fields: Record<string, string>) {
  for (const [label, text] of Object.entries(fields)) await page.getByRole('dialog').getByLabel(label).fill(text)
  await page.keyboard.press('Enter')
}

/** What axe finds in the sidebar and the open dialog, in either theme. */
async function violations(page: Page): Promise<string[]> {
  await page.evaluate(axe.source)
  const found: string[] = []
  for (const theme of ['dark', 'light']) {
    await page.evaluate(`document.documentElement.dataset.theme = '${theme}'`)
    const results = await page.evaluate<axe.AxeResults>(`axe.run('nav, dialog', { resultTypes: ['violations'] })`)
    found.push(...results.violations.map(({ id, nodes }) => `${theme} ${id}: ${nodes[0]?.html}`))
  }
  return found
}

test('a server started from a shell turns healthy, and goes with its worktree, port and folder', async () => {
  const [repo, port] = [repository(), await freePort()]
  const app = await launchApp(tenderEnv(repo), repo.path)
  const { page } = app
  await app.command('New Worktree')
  await submit(app, { Branch: 'agent' })
  await expect(page.getByRole('button', { name: 'agent', exact: true })).toHaveAttribute('aria-current', 'true')
  const worktree = `${repo.path}.worktrees/agent`
  const shell = await app.newShell()

  // The first check ends by itself, so the row's words are recorded as they change and not looked for in time.
  await page.evaluate(`window.seen = new Set()
    new MutationObserver(() => seen.add(document.querySelector('.task-badge')?.textContent))
      .observe(document.body, { subtree: true, childList: true, characterData: true })`)
  const url = `http://127.0.0.1:${port}/`
  const starting = `tender task start --name web --health ${url} -- node '${SERVER}' ${port} 127.0.0.1`
  await shell.run(`${starting}; echo "status ${LAST_STATUS}"`)
  await expect.poll(() => page.evaluate('[...seen]')).toContain('checking')
  writeFileSync(join(worktree, 'listen'), '')
  await expect(taskRow(page, 'web')).toContainText('healthy')
  await shell.shows('status 0')
  await expect(freePort(port)).rejects.toThrow('EADDRINUSE')
  expect(await violations(page)).toEqual([])

  // Windows has no sessions for a process to detach into.
  await shell.run(typed(isPosix ? "detach('daemon')" : "notePid('daemon'); stay()"))
  const daemon = await trackPidIn(join(worktree, 'daemon'))
  await app.command('Remove Workspace')
  const dialog = page.getByRole('dialog')
  await expect(dialog).toContainText(/1 pane and 1 task will be stopped.*worktree has 3 uncommitted files/)
  expect(await violations(page)).toEqual([])

  await dialog.getByLabel('Discard uncommitted work').check()
  if (isPosix) {
    await dialog.getByRole('button', { name: 'Remove' }).click()
    await expect(dialog.getByRole('button', { name: 'Remove', exact: true })).toHaveAttribute('aria-busy', 'false')
    await expect(dialog.getByRole('alert')).toContainText(`sleep (process ${daemon.pid}) detached`)
    await expect(taskRow(page, 'web')).toContainText('healthy')
    expect([existsSync(worktree), await isAlive(daemon)]).toEqual([true, true])
    await dialog.getByRole('button', { name: 'Stop' }).click()
    await expect(dialog.getByRole('alert')).toBeHidden()
  }
  await dialog.getByRole('button', { name: 'Remove' }).click()

  await expect(page.getByRole('button', { name: 'agent', exact: true })).toBeHidden()
  await expect(taskRow(page, 'web')).toBeHidden()
  expect([existsSync(worktree), await freePort(port)]).toEqual([false, port])
})

test('a task is started, read, stopped and dismissed from the window, and its output stays text', async () => {
  const [repo, port] = [repository(), await freePort()]
  const app = await launchApp(tenderEnv(repo), repo.path)
  const dialog = app.page.getByRole('dialog')
  await app.command('Start Task')
  const Command = typed("printNumbers(1, 500); console.log('<b>' + process.env.TENDER_WORKSPACE + '</b>'); stay()")
  await submit(app, { Name: 'web', Command, 'Health check': 'http://localhost/' })
  await expect(dialog.getByRole('alert')).toContainText('needs an explicit port')
  expect(await violations(app.page)).toEqual([])
  await submit(app, { 'Health check': `http://localhost:${port}/` })
  await expect(dialog).toBeHidden()

  await taskRow(app.page, 'web').press('Enter')
  const log = dialog.getByRole('region', { name: 'Log' })
  await expect(log).toContainText(/500\s<b>\w+<\/b>/)
  expect(await log.evaluate((view) => view.scrollHeight - view.scrollTop - view.clientHeight)).toBeLessThan(1)
  await expect(dialog.getByRole('status')).toContainText('connection refused. The task listens on no port.')
  expect(await violations(app.page)).toEqual([])

  await dialog.getByRole('button', { name: 'Stop' }).dblclick()
  await expect(log).toContainText(new RegExp(`${STOPPED} after a stop\\.`))
  await dialog.getByRole('button', { name: 'Dismiss' }).click()
  await expect(taskRow(app.page, 'web')).toBeHidden()
  await expect(dialog).toBeHidden()
})

test('a command goes to the background without a restart, and ends when Tender quits', async () => {
  const repo = repository()
  const app = await launchApp(tenderEnv(repo), repo.path)
  const { page } = app
  const pane = await app.newPane(async () => {
    await app.command('Run Command')
    const Command = typed("notePid('pid'); printNumbers(7, 9); waitFor('more'); printNumbers(10, 12); stay()")
    await submit(app, { Command, 'Time limit': '3600' })
  })
  await pane.shows('7\n8\n9')
  const command = await trackPidIn(join(repo.path, 'pid'))
  await app.command('Send to Background')
  await submit(app, { Name: 'build' })
  await expect(pane.element).toBeHidden()

  writeFileSync(join(repo.path, 'more'), '')
  await taskRow(page, 'build').click()
  await expect(page.getByRole('region', { name: 'Log' })).toContainText('7 8 9 10 11 12')
  await expect(page.getByRole('dialog')).toContainText(new RegExp(`${command.pid}, running.*Time limit`))
  await page.keyboard.press('Escape')
  await app.terminate()
  expect(await isAlive(command)).toBe(false)
})

test('tender open in a pane hands its folder to the running app', async () => {
  const [repo, other] = [repository(), tempFolder('other')]
  const app = await launchApp(tenderEnv(repo), repo.path)
  const shell = await app.newShell()
  await shell.run(`tender open '${other}'; echo ${LAST_STATUS} > status`)
  await expect(app.page.getByTitle(other, { exact: true })).toHaveAttribute('aria-current', 'true')
  const status = join(repo.path, 'status')
  expect(await until(() => existsSync(status) && readFileSync(status, 'utf8').trim())).toBe('0')
})
