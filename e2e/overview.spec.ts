import { existsSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { run } from '../test/support/child.ts'
import { node } from '../test/support/programs.ts'
import { stubModel, userTexts } from '../test/support/stub-model.ts'
import { tempFolder } from '../test/support/temp-folder.ts'
import { launchApp } from './support/app.ts'
import { appOnNewHome } from './support/new-home.ts'
import { recordNotifications } from './support/notifications.ts'
import { checkBothSizes } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

const ANSWER = `## Uploads now retry

I changed **two things** in \`src/upload.ts\`, as [the guide](https://example.com/guide) says:

- a failed request is tried *three* times
- the wait doubles each time

\`\`\`ts
const waitMs = 100 * 2 ** attempt
\`\`\`

| Case | Before | Now |
| --- | --- | --- |
| A dropped connection | failed | retried |

${'The server drops a connection now and then, most often while it is being deployed. '.repeat(60)}

Shall I add a test?`

const resize = (app, width, height) =>
  app.electron.evaluate(
    ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setContentSize(...size),
    [width, height],
  )
const call = (app, name, input) => app.page.evaluate(([name, input]) => window.tender.call(name, input), [name, input])

test('a real turn is read and answered in the Overview, where words never answer a dialog', SLOW, async () => {
  const model = await stubModel()
  const app = await appOnNewHome({ model })
  const { page, home } = app
  const notifications = await recordNotifications(app)
  const byId = (id) => page.getByTestId(id)
  const [row, field] = [byId('overview').getByRole('option'), byId('overview-reply')]
  const sidebarRow = page.locator('.sidebar-pane').first()
  await run('git', ['init', '-q', home.project], { env: app.env })

  await byId('show-overview').click()
  await expect(byId('overview')).toContainText('No agent is open')
  await page.keyboard.press('Escape')

  const turn = Promise.withResolvers()
  model.script(turn.promise)
  const pane = await app.newCodex()
  await pane.prompt('Make uploads retry')
  await expect(sidebarRow).toContainText(/Working.*(<1|\d) min/)
  await app.newShell()
  writeFileSync(join(home.project, 'upload.ts'), 'one\ntwo\n')
  turn.resolve({ text: ANSWER })

  await test.step('the sidebar and the notification have no marks', async () => {
    const line =
      /^Uploads now retry I changed two things in src\/upload.ts, as the guide says: - a failed request is tried three/
    await expect(sidebarRow.locator('.sidebar-detail')).toHaveText(line)
    await expect.poll(async () => (await notifications()).at(-1)?.body).toMatch(line)
    await expect(sidebarRow).toHaveAttribute('data-unseen', 'true')
  })

  await test.step('the whole answer is drawn, and reading it counts as seeing it', async () => {
    await app.press('overview')
    await expect(byId('overview-answer').getByRole('heading')).toHaveText('Uploads now retry')
    await expect(byId('overview-answer')).toContainText('Shall I add a test?')
    await expect(page.getByText('You: Make uploads retry')).toHaveCSS('height', /^3\d/)
    await expect(byId('overview-changes')).toContainText('upload.ts+2')
    await expect(sidebarRow).toHaveAttribute('data-unseen', 'false')
    await checkBothSizes(app, 'one-agent')
    await page.keyboard.press('PageDown')
    await expect.poll(() => page.getByRole('article').evaluate((body) => body.scrollTop)).toBeGreaterThan(0)
  })

  await test.step('a reply of two lines is one prompt', async () => {
    model.script({ shell: 'touch made', needsApproval: true })
    await app.electron.evaluate(({ clipboard }) => clipboard.writeText('Yes, '))
    await app.press('paste')
    await expect(field).toHaveValue('Yes, ')
    await page.keyboard.type('please.')
    await page.keyboard.press('Shift+Enter')
    await page.keyboard.type('Keep it short.')
    await page.keyboard.press('Enter')
    await page.keyboard.press('Enter')
    await expect(field).toHaveValue('')
    await expect.poll(() => userTexts(model.requests.at(-1)).at(-1)).toBe('Yes, please.\nKeep it short.')
  })

  await test.step('at an approval a reply is refused, and kept', async () => {
    await expect(byId('overview-question')).toContainText(/touch made\s*Would you like.*Yes, proceed/s)
    await page.keyboard.type('y')
    await page.keyboard.press('Enter')
    await expect(page.getByRole('alert')).toContainText('Nothing was sent, because the agent is showing a dialog')
    await expect(row).toContainText('Not sent')
    await checkBothSizes(app, 'approval')
    await page.keyboard.press('Escape')
    await page.keyboard.press('Enter')
    await expect(pane.element.locator('textarea')).toBeFocused()
    await pane.shows('Yes, proceed')
    expect([existsSync(join(home.project, 'made')), model.requests.length]).toEqual([false, 2])
    await page.keyboard.press('Enter')
    await app.command('Overview')
    await expect(byId('overview-answer')).toHaveText('Hello from the loopback model.')
    await expect(field).toHaveValue('y')
  })

  await page.keyboard.press('Shift+Enter')
  await expect(page.getByRole('listbox', { name: 'Changed files' })).toContainText('upload.ts')
  await expect(pane.element).toBeVisible()
})

/** Reports each line that it is given, which is a state and a message. */
const PUPPET = String.raw`
const say = (line) => {
  const [state, ...words] = line.split(' ')
  print('\x1b]7501;state=' + state + ':msg=' + Buffer.from(words.join(' ')).toString('base64') + '\x07')
}
say(args[0])
require('readline').createInterface({ input: process.stdin }).on('line', say)`

test('among 30 agents the Overview keeps its selected row still, and the sidebar keeps its size', SLOW, async () => {
  let app = await appOnNewHome()
  const { env, home } = app
  let { page } = app
  await recordNotifications(app)
  await page.clock.install()
  const other = tempFolder()
  const workspaceIds = await Promise.all(
    [home.project, other].map(async (folder) => (await call(app, 'workspace.open', { folder, focus: false })).value),
  )
  const firstLines = { 7: 'blocked May I run `rm -r **/build`?', 12: 'error The model is overloaded.' }
  const ids = []
  for (let at = 0; at < 30; at++) {
    const line =
      firstLines[at] ?? (at % 3 ? 'working' : `done **Finished** step ${at}, and all of \`npm test\` passes.`)
    const spec = { kind: 'command', command: node(PUPPET, line), timeLimitSeconds: null }
    const workspaceId = workspaceIds[at % 2]
    ids.push((await call(app, 'pane.open', { workspaceId, spec, name: `Agent ${at}`, focus: false })).value)
  }
  const tell = (at, line) => call(app, 'pane.input', { paneId: ids[at], text: `${line}\r`, kind: 'control' })
  await expect(page.locator('.sidebar-pane [data-agent-state]')).toHaveCount(30)
  await checkBothSizes(app, 'sidebar')

  // The second click lands on a row, and must not go to its pane.
  await page.getByTestId('show-overview').dblclick()
  const rows = page.getByTestId('overview').getByRole('option')
  const selected = rows.and(page.locator('[aria-selected=true]'))
  const field = page.getByTestId('overview-reply')
  await expect(page.getByTestId('overview')).toContainText('1 needs you · 1 failed · 19 working · 9 done')
  await expect(rows.nth(0)).toContainText(new RegExp(`Agent 7.*${basename(other)}.*min.*rm -r \\*\\*/build`))
  await expect(rows.nth(1)).toContainText('Agent 12')
  await expect(rows.nth(2)).toContainText(/Finished step \d+, and all of npm test passes/)
  await checkBothSizes(app, 'thirty-agents')

  await test.step('a row that is typed in stays, and what needs you comes next', async () => {
    await page.keyboard.press('ArrowDown')
    await page.keyboard.type('Try ag')
    const place = await selected.boundingBox()
    await tell(7, 'working')
    await tell(12, 'working')
    await tell(20, 'blocked Which one?')
    await expect(rows.nth(2)).toContainText(/Agent 20.*Needs you/)
    await expect(selected).toContainText(/Agent 12.*Working/)
    await page.keyboard.type('ain')
    await expect(field).toHaveValue('Try again')
    await call(app, 'pane.close', { paneId: ids[7], force: true })
    await call(app, 'pane.close', { paneId: ids[12], force: true })
    await expect(selected).toContainText('This pane has been closed')
    expect(await selected.boundingBox()).toEqual(place)
    await page.keyboard.press('Enter')
    await expect(page.getByRole('alert')).toHaveText('This pane has been closed.')
    await expect(field).toHaveValue('Try again')
    for (const key of ['Escape', 'ArrowDown', 'Enter']) await page.keyboard.press(key)
    await expect(app.pane(ids[20]).element.locator('textarea')).toBeFocused()
  })

  await page.clock.fastForward('03:00:00')
  await expect(page.locator('.sidebar time')).toHaveText(Array(28).fill('3 h'))

  await test.step('the sidebar is resized and folded, and is so after a restart', async () => {
    const hasWidth = (width) => expect(page.locator('.sidebar')).toHaveCSS('width', `${width}px`)
    const edge = () => page.getByRole('separator', { name: 'Resize the sidebar' })
    await hasWidth(248)
    await page.mouse.move(248, 300)
    await page.mouse.down()
    await page.mouse.move(348, 300, { steps: 3 })
    await hasWidth(348)
    await page.mouse.up()
    await expect(app.pane(ids[20]).element.locator('textarea')).toBeFocused()
    await edge().press('ArrowRight')
    await app.command('Make Sidebar Wider')
    await hasWidth(396)
    await app.press('fold-sidebar')
    await hasWidth(40)
    await checkBothSizes(app, 'folded')
    await app.terminate()
    app = await launchApp(env)
    page = app.page
    await hasWidth(40)
    await page.getByRole('button', { name: 'Fold or Unfold Sidebar' }).click()
    await hasWidth(396)
    await resize(app, 640, 420)
    await hasWidth(320)
    await edge().dblclick()
    await hasWidth(176)
  })
})
