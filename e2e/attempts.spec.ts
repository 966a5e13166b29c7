import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { codexHome, offlineConfig } from '../test/support/codex-home.ts'
import { agentUser } from '../test/support/other-agents.ts'
import { STUB_ANSWER, stubModel, userTexts } from '../test/support/stub-model.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { project, write } from '../test/workspaces/fixtures/branches.ts'
import { repository } from '../test/workspaces/fixtures/repository.ts'
import { treeState } from '../test/workspaces/fixtures/tree-state.ts'
import { launchApp } from './support/app.ts'
import { checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

const PROMPT = '- Say <b>hello</b> in $HOME'
const EDIT = String.raw`printf 'export const port = %s\n' "$TENDER_PORT" > '<i>port.js' && echo "attempt $TENDER_PORT" >> README`
const SERVE = `http.createServer((_, to) => to.end(fs.readFileSync('.env'))).listen(process.env.TENDER_PORT, '127.0.0.1', () => console.log('At ' + ['http', '//localhost', ''].join(':') + process.env.TENDER_PORT + '/.'))`

const button = (scope, name) => scope.getByRole('button', { name, exact: true })
const resize = (app, ...size) =>
  app.electron.evaluate(({ BrowserWindow }, [x, y]) => BrowserWindow.getAllWindows()[0].setContentSize(x, y), size)

test(
  'one prompt goes to Codex and Claude Code, and the attempts are served, reviewed, kept and restored',
  SLOW,
  async () => {
    test.slow()
    const [repo, model, claude] = [project(), await stubModel(), await agentUser({ defaults: true })]
    const home = codexHome({ model })
    writeFileSync(join(home.path, 'config.toml'), offlineConfig(model.url, repo.path))
    repo.commit(repo.path, { '.gitignore': '.env\nbuilt\n', '.worktreeinclude': '.env\n', '.env': 'KEY=1' })
    const env = tenderEnv(claude, { CODEX_HOME: home.path })
    const json = async (...args) => JSON.parse((await tender([...args, '--json'], env, repo.path)).stdout)
    // The edits are held back until the empty diff has been seen.
    const asked = Promise.withResolvers()
    model.script(asked.promise, asked.promise)

    let app = await launchApp(env, repo.path)
    const dialog = () => app.page.getByRole('dialog')
    const sidebar = () => app.page.getByRole('navigation', { name: 'Workspaces' })
    const diff = () => app.page.getByTestId('diff').filter({ visible: true })
    const attempt = (name) => dialog().getByRole('listitem', { name, exact: true })
    const compare = () => button(sidebar(), 'Compare 3 attempts at try…').click()
    const agentIn = async ({ path }) =>
      (await json('pane', 'list')).find((pane) => pane.workspace === path && pane.agent)
    const answer = async (tree, question, ...keys) => {
      await expect.poll(() => agentIn(tree)).toMatchObject({ status: 'needs-you' })
      const { id } = await agentIn(tree)
      await expect.poll(async () => (await tender(['pane', 'read', id], env)).stdout).toMatch(question)
      expect(await tender(['pane', 'key', id, ...keys], env)).toMatchObject({ code: 0 })
    }

    await app.command('New Worktree')
    await dialog().getByLabel('Branch').fill('try')
    for (const [label, id] of Object.entries({ Agent: 'codex', 'Agent 2': 'claude', 'Agent 3': 'codex' })) {
      if (label !== 'Agent') await button(dialog(), 'Add another agent').click()
      await dialog().getByLabel(label, { exact: true }).selectOption(id)
    }
    await dialog().getByLabel('First prompt').fill(PROMPT)
    await dialog().getByLabel('Set-up command').fill('cp .env half && mv half built')
    await checkScreen(app, 'new-worktree')
    await button(dialog(), 'Create').click()
    await expect.poll(() => model.requests.filter((request) => userTexts(request).includes(PROMPT))).toHaveLength(2)
    await app.command('Show Changes')
    await expect(app.page.getByRole('status').filter({ hasText: 'No changes against main' })).toBeVisible()
    const trees = await json('worktree', 'list')
    const [first, second, last] = trees
    expect(new Set(trees.map(({ port }) => port)).size).toBe(3)

    asked.resolve({ shell: EDIT, needsApproval: true })
    const file = { file_path: join(second.path, 'hello.js'), content: 'export {}\n' }
    claude.model.script({ tool: 'Write', input: file }, { text: 'Claude wrote <b>hello.js</b>' })
    await answer(second, /I trust this/, 'down', 'enter')
    for (const tree of [first, last]) await answer(tree, /Yes, proceed/, 'enter')
    await expect(sidebar().getByText('Done')).toHaveCount(3)
    expect(claude.model.turns[0]).toContain(PROMPT)
    const counts = () =>
      sidebar()
        .getByRole('list', { name: /^Worktrees of/ })
        .getByTestId('changes')
    await expect(counts()).toHaveText([/\+2 −0/, /\+1 −0/, /\+2 −0/])

    await app.terminate()
    app = await launchApp(env)
    const { page } = app
    await compare()
    const ofCodex = new RegExp(`2 files \\+2 −0.*Not merged yet.*Codex.*Done.*${STUB_ANSWER}`)
    await expect(dialog().getByTestId('attempt')).toHaveText([
      ofCodex,
      /1 file \+1 −0.*Not merged yet.*Claude Code.*Done.*Claude wrote <b>hello.js<\/b>/,
      ofCodex,
    ])
    await checkScreen(app, 'attempts')
    await button(attempt('try-1'), 'Review').click()
    await page.getByRole('option', { name: '<i>port.js' }).click()
    model.script({ shell: `echo '// The port' >> '<i>port.js'`, needsApproval: true }, { text: 'Explained' })
    await diff().getByTestId('diff-line').filter({ hasText: 'export const' }).getByTestId('add-comment').click()
    await page.getByTestId('comment-field').fill('Say what this is')
    await page.getByTestId('save-comment').click()
    await page.getByTestId('send-review').click()
    await expect
      .poll(() => userTexts(model.requests.at(-1)).at(-1))
      .toMatch(new RegExp(`<i>port.js:1.*export const port = ${first.port}.*Say what this is`, 's'))
    await answer(first, /Yes, proceed/, 'enter')
    await expect(diff()).toContainText('// The port')
    await expect(sidebar()).toContainText('Explained')

    for (const { path, port } of trees) {
      const start = ['task', 'start', '--name', 'web', '--health', 'http://127.0.0.1:$TENDER_PORT/']
      await tender([...start, '--', 'node', '-e', SERVE], env, path)
      expect(await tender(['task', 'status', 'web', '--wait', '60'], env, path)).toMatchObject({ code: 0 })
      expect(readFileSync(join(path, 'built'), 'utf8')).toBe('KEY=1')
      await expect(sidebar()).toContainText(`:${port}`)
      mkdirSync(join(path, 'node_modules'))
    }
    await counts().last().click()
    await page.getByRole('option', { name: '<i>port.js' }).click()
    await expect(diff()).toContainText(`export const port = ${last.port}`)
    await expect(diff().locator('.tok-keyword').first()).toHaveText('export')
    await page.keyboard.press('ArrowDown')
    await expect(diff().locator('[data-kind=added]')).toContainText([`attempt ${last.port}`])
    writeFileSync(join(last.path, 'README'), 'hello again\n')
    await expect(diff()).toContainText('hello again')
    await sidebar().getByRole('button', { name: 'web' }).last().click()
    await button(dialog(), 'Watch in a pane').click()
    await expect(page.getByRole('link')).toHaveText([
      `http://127.0.0.1:${last.port}/`,
      `http://localhost:${last.port}/`,
    ])
    await checkScreen(app, 'three-worktrees')

    // A merge that is refused removes nothing, and work that is newer than the question is asked about again.
    await resize(app, 800, 520)
    await compare()
    await checkScreen(app, 'attempts-small')
    await button(attempt('try-1'), 'Keep this one…').click()
    await expect(dialog().getByRole('region', { name: 'try-2 has 1 uncommitted file' })).toHaveText('hello.js')
    await expect(dialog().getByRole('list', { name: 'What would be ended' })).toHaveText([/web/, /web/])
    await dialog().getByLabel('Commit message').fill('The best')
    await checkScreen(app, 'keep')
    repo.hook('commit-msg', 'exit 1')
    await button(dialog(), 'Merge and remove 2').click()
    await expect(dialog().getByRole('alert')).toContainText('Nothing was committed or merged.')
    expect(trees.map(({ path }) => existsSync(path))).toEqual([true, true, true])
    rmSync(join(repo.path, '.git/hooks/commit-msg'))
    write(second.path, { late: 'late\n' })
    await button(dialog(), 'Merge and remove 2').dblclick()
    await expect(counts().first()).toHaveText('Merged')
    await expect(button(sidebar(), 'try-3')).toBeHidden()
    await expect(dialog().getByRole('alert')).toContainText('These were not removed')
    await expect(dialog().getByRole('region', { name: 'try-2 has 2 uncommitted files' })).toContainText('late')
    expect(trees.map(({ path }) => existsSync(path))).toEqual([true, true, false])
    await button(dialog(), 'Remove 1').click()
    await expect(dialog()).toBeHidden()
    await resize(app, 1200, 800)

    const remove = async ({ branch, path }, state, hasWork) => {
      await button(sidebar(), branch).click()
      await app.command('Remove Workspace')
      await expect(dialog()).toContainText(`${branch} ${state} main.`)
      await expect(dialog().getByRole('region', { name: 'ignored files are kept' })).toHaveText('.env\nbuilt')
      await expect(dialog().getByRole('region', { name: 'These are not kept' })).toHaveText('node_modules/')
      if (hasWork) await dialog().getByLabel('Discard uncommitted work').check()
      await dialog().getByLabel('Delete the branch too').check()
      if (hasWork) await checkScreen(app, 'remove-worktree')
      await button(dialog(), 'Remove').click()
      await expect(dialog()).toBeHidden()
      expect([existsSync(path), repo.git(repo.path, 'branch')]).toEqual([false, '* main\n'])
    }
    await remove(first, 'are merged into', false)
    await expect(sidebar()).not.toContainText('try')
    expect(repo.git(repo.path, 'show', 'main:<i>port.js')).toBe(`export const port = ${first.port}\n// The port\n`)
    expect(repo.git(repo.path, 'status', '--porcelain')).toBe('')

    const undo = (branch) => button(page.locator('.message', { hasText: branch }), 'Undo').dblclick()
    await undo('try-3')
    await expect(button(sidebar(), 'try-3')).toHaveAttribute('aria-current', 'true')
    repo.git(last.path, 'commit', '-am', 'Half of it')
    const before = treeState(repo.git, last.path)
    mkdirSync(join(last.path, 'node_modules'))
    await remove(last, 'has commits that are not in', true)
    repo.git(repo.path, 'reflog', 'expire', '--expire=now', '--all')
    repo.git(repo.path, 'gc', '--prune=now')
    await undo('try-3')
    await expect(button(sidebar(), 'try-3')).toHaveAttribute('aria-current', 'true')
    expect(treeState(repo.git, last.path)).toEqual(before)
    await expect(page.locator('.toast[data-tone=error]')).toHaveCount(0)
    await app.command('Removed Worktrees')
    await expect(dialog().getByRole('listitem')).toHaveText([/try-1/, /try-2.*with 2 uncommitted files/])
    await checkScreen(app, 'removed-worktrees')
    await button(dialog(), 'Restore try-2').click()
    await expect(button(sidebar(), 'Compare 2 attempts at try…')).toBeVisible()
  },
)

test('the form starts from the main line, and offers its newer upstream and its submodules', SLOW, async () => {
  const repo = project()
  const { path, git } = repo
  git(path, 'config', '--global', 'protocol.file.allow', 'always')
  git(path, 'submodule', 'add', repository().path, 'lib')
  git(path, 'commit', '-m', 'Library')
  repo.commit(repo.forge(), { news: 'news' })
  git(path, 'fetch')
  git(path, 'switch', '-c', 'feature')
  repo.commit(path, { unfinished: 'unfinished' })
  const app = await launchApp(tenderEnv(repo), path)
  await resize(app, 800, 520)
  const dialog = app.page.getByRole('dialog')
  const create = async (branch) => {
    await dialog.getByLabel('Branch').fill(branch)
    await button(dialog, 'Create').click()
    await expect(dialog).toBeHidden()
    return ['unfinished', 'news', 'lib/README'].filter((name) => existsSync(join(`${path}.worktrees`, branch, name)))
  }
  await app.command('New Worktree')
  expect(await create('plain')).toEqual([])

  await app.command('New Worktree')
  await expect(dialog.getByRole('status')).toContainText('main is 1 commit behind origin/main.')
  await dialog.getByLabel('Check out the submodules').check()
  await checkScreen(app, 'behind')
  await button(dialog, 'Start from origin/main').click()
  expect(await create('newer')).toEqual(['news', 'lib/README'])
})
