import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { listeningAgent, promptsTo } from '../test/app/fixtures/listening-agent.ts'
import { tenderEnv } from '../test/support/tender.ts'
import { repository } from '../test/workspaces/fixtures/repository.ts'
import { launchApp } from './support/app.ts'
import { checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

const CONSTANTS = Array.from({ length: 20 }, (_, at) => `export const limit${at} = ${at}\n`).join('')
const BEFORE = `import { post } from './http.ts'

/** Uploads one file. */
export async function upload(file: File): Promise<Response> {
  const response = await post('/files', file)
  return response
}

${CONSTANTS}export const last = false
`
const AFTER = BEFORE.replace(
  "  const response = await post('/files', file)\n  return response\n",
  `  const response = await post('/files', file, { timeoutMs: 5000 })
  if (response.ok) return response
  // The server drops a connection now and then, most often while it is being deployed, so the upload is simply tried again.
  return upload(file)
`,
).replace('last = false', 'last = true')

test('a review by mouse and by keys survives a restart, and reaches the agent as one prompt', SLOW, async () => {
  const repo = repository()
  const write = (name, text) => (
    mkdirSync(dirname(join(repo.path, name)), { recursive: true }),
    writeFileSync(join(repo.path, name), text)
  )
  write('src/upload.ts', BEFORE)
  repo.git(repo.path, 'add', '.')
  repo.git(repo.path, 'commit', '-m', 'Upload')
  write('src/upload.ts', AFTER)
  write('test/upload.test.ts', "test('retries', () => {\n  expect(true).toBe(true)\n})\n")
  const env = tenderEnv(repo)
  let app = await launchApp(env, repo.path)
  const byId = (id) => app.page.getByTestId(id)
  const line = (text) => byId('diff-line').filter({ hasText: text })
  const keys = async (...names) => {
    for (const name of names) await app.page.keyboard.press(name)
  }
  const say = async (text) => (await app.page.keyboard.type(text), await keys('Control+Enter'))
  await byId('changes').click()
  await expect(app.page.getByRole('group', { name: 'Diff of src/upload.ts' })).toBeFocused()

  await keys('Shift+ArrowDown', 'c')
  await say('Why was this removed?')
  await expect(byId('comment')).toContainText('On removed lines 5-6')
  await line('response.ok').getByTestId('add-comment').dragTo(line('return upload(file)'))
  await say('This never gives up.')
  await expect(byId('comment').last()).toContainText('On lines 6-8')
  await keys('Tab', 'Enter')
  await say(' Stop after three tries.')
  await keys('n', 'j', 'Enter')
  await say('A slip')
  await expect(byId('comment').last()).toContainText('On line 31')
  await byId('comment').last().getByLabel('Delete comment').click()
  await expect(byId('comment')).toHaveCount(2)
  await line('Uploads one file').getByTestId('add-comment').dblclick()
  await app.page.keyboard.type('Say that it ')
  // The agent edits above while the comment is being typed.
  write('src/upload.ts', `// A new first line\n${AFTER}`)
  await expect(byId('comment').first()).toContainText('On line 4')
  await app.page.keyboard.type('retr')
  await checkScreen(app, 'review')

  await keys('Escape', 's')
  await expect(line('Uploads one file')).toHaveCount(2)
  await checkScreen(app, 'review-side-by-side')
  await keys('s', 'w', 'v')
  await expect(byId('diff')).toHaveAttribute('data-path', 'test/upload.test.ts')
  await keys('j', 'c')
  await say('This cannot fail.')
  await expect(byId('send-review')).toHaveText('Send 3 comments')
  await expect(app.page.getByRole('option', { name: /upload\.ts/ })).toHaveAttribute('data-viewed', 'true')
  await app.terminate()

  write('test/upload.test.ts', "test.todo('retries')\n")
  app = await launchApp(env, repo.path)
  await expect(byId('viewed')).toBeChecked()
  await expect(byId('wrap-lines')).toHaveAttribute('aria-pressed', 'true')
  await expect(byId('comment-field')).toHaveValue('Say that it retr')
  await app.command('Next File')
  await expect(byId('diff')).toHaveAttribute('data-path', 'test/upload.test.ts')
  await expect(byId('comment')).toContainText('These lines have changed or gone')

  const agent = await app.newPane(() =>
    app.page.evaluate(async (spec) => {
      const { value } = await window.tender.call('app.state', undefined)
      const split = { besidePaneId: value.panes.find((pane) => pane.spec.kind === 'changes').id, direction: 'row' }
      await window.tender.call('pane.open', { workspaceId: value.activeWorkspaceId, spec, split, focus: false })
    }, listeningAgent("report('blocked')")),
  )
  await agent.shows('is up')
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(900, 600))
  await checkScreen(app, 'review-small')
  await byId('send-review').dblclick()
  await expect(byId('prompt-progress')).toContainText('Waiting for you to answer the dialog in Agent')
  await checkScreen(app, 'review-waiting')
  await byId('prompt-progress').getByRole('button', { name: 'Cancel' }).click()
  await expect(byId('send-review')).toBeVisible()
  await byId('diff-line').click()
  await keys('Shift+Enter')
  await byId('prompt-progress').getByRole('button', { name: 'Go to Agent' }).click()
  await keys('y')
  await expect(byId('comment')).toHaveCount(0)
  const prompts = promptsTo({ env })
  expect(prompts).toHaveLength(1)
  expect(prompts[0].match(/^## .*|^Th.s.*/gm)).toEqual([
    '## 1. src/upload.ts:5-6 (removed lines, numbered as in the base)',
    '## 2. src/upload.ts:7-9',
    'This never gives up. Stop after three tries.',
    expect.stringContaining('## 3. test/upload.test.ts:2 (these lines have changed or gone'),
    'This cannot fail.',
  ])
  await app.page.getByRole('button', { name: '1 not saved' }).click()
  await expect(byId('comment-field')).toBeInViewport()
})

test('"not saved" leads back to the comment that is being written', SLOW, async () => {
  const repo = repository()
  writeFileSync(join(repo.path, 'limits.ts'), CONSTANTS.repeat(20))
  const { page } = await launchApp(tenderEnv(repo), repo.path)
  await page.getByTestId('changes').click()
  const diff = page.getByRole('group', { name: 'Diff of limits.ts' })
  await expect(diff).toBeFocused()
  await page.keyboard.type('cToo many')
  await diff.hover()
  await page.mouse.wheel(0, 5000)
  await expect(page.getByTestId('comment-field')).not.toBeInViewport()
  await page.getByRole('button', { name: '1 not saved' }).click()
  await expect(page.getByTestId('comment-field')).toBeInViewport()
})

test('a drag that is released before the next frame comments on all of its lines', SLOW, async () => {
  const repo = repository()
  writeFileSync(join(repo.path, 'limits.ts'), CONSTANTS)
  const { page } = await launchApp(tenderEnv(repo), repo.path)
  await page.getByTestId('changes').click()
  await expect(page.getByRole('group', { name: 'Diff of limits.ts' })).toBeFocused()
  await page.getByTestId('add-comment').evaluateAll(async ([, from, , to]) => {
    for (const [plus, type] of [
      [from, 'mousedown'],
      [to, 'mouseover'],
      [to, 'mouseup'],
    ]) {
      plus.dispatchEvent(new MouseEvent(type, { bubbles: true }))
      // Microtasks run between real events too.
      await Promise.resolve()
    }
  })
  await page.keyboard.type('Too many')
  await page.keyboard.press('Control+Enter')
  await expect(page.getByTestId('comment')).toContainText('On lines 2-4')
})
