import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { tenderEnv } from '../test/support/tender.ts'
import { repository } from '../test/workspaces/fixtures/repository.ts'
import { launchApp } from './support/app.ts'
import { checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

const lines = (count, textOf) => Array.from({ length: count }, (_, at) => `line ${at} ${textOf(at)}\n`).join('')

/** Shows the diff of one file that was committed as `before`. */
async function showing(before, after) {
  const repo = repository()
  const write = (text) => writeFileSync(join(repo.path, 'long'), text)
  write(before)
  repo.git(repo.path, 'add', '.')
  repo.git(repo.path, 'commit', '-m', 'Long')
  write(after)
  const app = await launchApp(tenderEnv(repo), repo.path)
  await app.command('Show Changes')
  return { app, write, diff: app.page.getByTestId('diff') }
}

test('a view that is opened while git fails fills once git works again', SLOW, async () => {
  const repo = repository()
  writeFileSync(join(repo.path, 'README'), 'edited\n')
  const app = await launchApp(tenderEnv(repo), repo.path)
  await expect(app.page.getByTestId('changes')).toContainText('+1')
  const index = join(repo.path, '.git/index')
  const whole = readFileSync(index)
  writeFileSync(index, 'damaged')
  await app.command('Show Changes')
  await expect(app.page.getByRole('status').filter({ hasText: 'index' })).toBeVisible()
  await app.page.reload()
  await expect(app.page.getByRole('status').filter({ hasText: 'index' })).toBeVisible()
  writeFileSync(index, whole)
  await expect(app.page.getByTestId('diff')).toContainText('edited')
})

test('a long diff is whole, though only the lines in view are drawn, and all of it can be copied', SLOW, async () => {
  const source = (word) => lines(1000, (at) => (at % 2 ? 'same' : word))
  const { app, diff } = await showing(source('before'), source('after'))
  await expect(diff).toContainText('line 0 after')
  await checkScreen(app, 'long-diff')
  const textAtEnd = () =>
    diff.locator('.diff-scroller').evaluate((it) => (it.scrollTo(0, it.scrollHeight), it.textContent))
  await expect.poll(textAtEnd).toContain('line 998 beforeline 998 afterline 999 same')

  await diff.getByText('line 999 same').click()
  await app.press('select-all')
  await app.press('copy')
  await expect.poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText())).toBe(source('after'))

  // A copy can come before the page has drawn the selection.
  await diff.getByText('line 999 same').click()
  const copied = await diff.locator('.diff-scroller').evaluate((it) => {
    const clipboardData = new DataTransfer()
    it.dispatchEvent(new Event('select-all', { cancelable: true }))
    it.dispatchEvent(new ClipboardEvent('copy', { bubbles: true, clipboardData }))
    return clipboardData.getData('text/plain')
  })
  expect(copied).toBe(source('after'))
})

test('an edit leaves the lines that are being read in view, and unfolded', SLOW, async () => {
  const before = lines(1000, () => 'same')
  const after = `first\n${before}`
  const { app, diff, write } = await showing(before, after)
  await diff.getByText(/unchanged lines/).click()
  await diff.locator('.diff-scroller').evaluate((it) => it.scrollTo(0, 300 * 18))
  const line = diff.getByText('line 310 same')
  await expect(line).toBeInViewport()
  const { y } = await line.boundingBox()

  write(`more\nand more\n${after}last\n`)
  await expect(app.page.getByTestId('changes')).toContainText('+4')
  const row = diff.getByTestId('diff-line').filter({ hasText: 'line 310 same' })
  await expect(row.locator('[data-number]').last()).toHaveAttribute('data-number', '314')
  await expect.poll(async () => (await line.boundingBox()).y).toBeCloseTo(y, -1)
})

test('a change of line ends, which no line shows, is said in words', SLOW, async () => {
  const { app, diff, write } = await showing('one\ntwo\n', 'one\r\ntwo\r\n')
  await expect(diff).toContainText('Its lines now end in CRLF.')
  await checkScreen(app, 'line-ends')
  write('one\ntwo')
  await expect(diff).toContainText('It no longer ends in a line break.')
})
