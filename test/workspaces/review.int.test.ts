import { renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { listeningAgent, promptsTo } from '../app/fixtures/listening-agent.ts'
import { testApp } from '../app/fixtures/test-app.ts'
import { isPosix } from '../support/systems.ts'
import { until } from '../support/until.ts'
import { comment } from './fixtures/comments.ts'
import { repository } from './fixtures/repository.ts'

const BASE = Array.from({ length: 20 }, (_, at) => `line ${at + 1}\n`).join('')
const EDITED = BASE.replace('line 5\n', 'five\nand more\n')

async function reviewing() {
  const repo = repository()
  const at = (name) => join(repo.path, name)
  const write = (name, text) => writeFileSync(at(name), text)
  write('a', BASE)
  repo.git(repo.path, 'add', '.')
  repo.git(repo.path, 'commit', '-m', 'Base')
  write('a', EDITED)
  write('new', 'one\r\ntwo\r\nthree\r\n')
  return { app: await testApp({ folder: repo.path }), at, write, git: (...args) => repo.git(repo.path, ...args) }
}

async function places({ reviews, workspace }) {
  await reviews.refresh(workspace.id)
  return reviews
    .commentsOf(workspace.id)
    .map(
      ({ path, first, last, isOutdated }) =>
        `${path}:${first.line + 1}-${last.line + 1}${isOutdated ? ' outdated' : ''}`,
    )
}

test('comments survive a restart, follow edits and renames, and say when their lines are gone', async () => {
  const { app: first, at, write } = await reviewing()
  await comment(first, 'a', ['five', 'line 7'], { text: 'On a range' })
  await comment(first, 'a', ['line 5'], { text: 'On a removed line' })
  await comment(first, 'new', ['two'], { draft: 'Half ty' })
  expect(await places(first)).toEqual(['a:5-8', 'a:5-5', 'new:2-2'])
  await first.end()
  rmSync(at('a'))
  write('b', `top\n${EDITED.replace('line 6\n', 'line 6\ninside\n')}`)
  renameSync(at('new'), at('newer'))
  const app = await first.restart()
  expect(await places(app)).toEqual(['b:6-10', 'b:5-5', 'newer:2-2'])
  expect(app.reviews.commentsOf(app.workspace.id)).toMatchObject([
    { text: 'On a range', quote: ['five', 'and more', 'line 6', 'inside', 'line 7'] },
    { text: 'On a removed line', quote: ['line 5'] },
    { text: '', draft: 'Half ty' },
  ])

  write('b', BASE)
  rmSync(at('newer'))
  expect(await places(app)).toEqual(['b:6-10 outdated', 'b:5-5 outdated', 'newer:2-2 outdated'])
  expect(await app.call('review.prompt', { workspaceId: app.workspace.id })).toContain(
    'b:6-10 (these lines have changed or gone since I commented, and are quoted as they were)\n```\nfive\n',
  )
  rmSync(at('b'))
  write('a', EDITED)
  expect(await places(app)).toEqual(['a:5-8', 'a:5-5', 'newer:2-2 outdated'])

  // As when a worktree is removed, and the removal is undone.
  await app.workbench.dropWorkspace(app.workspace.id)
  expect(app.reviews.commentsOf((await app.workbench.openFolder(app.workspace.path)).id)).toHaveLength(3)
})

test('a file stays viewed through a touch, a staging and a restart, and until it changes', async () => {
  const { app: first, at, write, git } = await reviewing()
  const workspaceId = first.workspace.id
  await first.changes.summaryOf(workspaceId)
  for (const file of ['a', 'new']) await first.call('review.mark', { workspaceId, file, isViewed: true })
  utimesSync(at('a'), 1, 1)
  git('add', '.')
  const app = await first.restart()
  await app.reviews.refresh(workspaceId)
  expect(app.reviews.current[0].viewed).toEqual(['a', 'new'])
  write('a', EDITED.replace('five', 'FIVE'))
  await app.changes.summaryOf(workspaceId)
  await until(() => app.reviews.current[0].viewed.join() === 'new')
})

test.runIf(isPosix)('comments leave only once an agent has them, with the line numbers of that moment', async () => {
  const { app, write } = await reviewing()
  const workspaceId = app.workspace.id
  const send = (to) => app.call('review.send', { workspaceId, to })
  const texts = () => app.reviews.commentsOf(workspaceId).map(({ text, draft }) => draft ?? text)
  await comment(app, 'new', ['two'], { text: 'Why two?' })
  await comment(app, 'a', ['line 5', 'five'], { text: 'Keep the digit' })
  await comment(app, 'a', ['line 9'], { draft: 'Half ty' })
  const pane = await app.open(listeningAgent("report('blocked')"))
  const isWaiting = () => app.prompts.pending[0]?.wait?.kind === 'dialog'
  const failed = expect(send({ paneId: pane.id })).rejects.toThrow('no longer running')
  await until(isWaiting)
  await pane.process.stop()
  await failed
  expect(texts()).toHaveLength(3)
  await until(() => pane.state === 'ended')

  const sent = send({ paneId: pane.id })
  await until(isWaiting)
  write('a', `top\n${EDITED}`)
  await comment(app, 'new', ['one'], { text: 'For the next time' })
  await app.tender('pane', 'key', pane.id, 'y')
  expect(await sent).toBe('delivered')
  expect(promptsTo(app)).toEqual([
    [
      'I have reviewed your changes. Please address each of these comments.',
      '## 1. a:6\n```\nfive\n```\nRemoved from there:\n```\nline 5\n```\nKeep the digit',
      '## 2. new:2\n```\ntwo\n```\nWhy two?',
      'That is all: 2 comments.',
    ].join('\n\n'),
  ])
  expect(texts()).toEqual(['Half ty', 'For the next time'])
})

test("a removed worktree's comments come back with it, and not to a new one in its folder", async () => {
  const { app: first } = await reviewing()
  const opened = async (app, command) => {
    expect(await app.tender('worktree', command, 'fix')).toMatchObject({ code: 0 })
    return app.workbench.arrangement.workspaces.at(-1)
  }
  const workspace = await opened(first, 'new')
  writeFileSync(join(workspace.path, 'a'), EDITED)
  await comment({ ...first, workspace }, 'a', ['five'], { text: 'Of the old one' })
  await first.tender('worktree', 'remove', 'fix', '--discard', '--delete-branch')

  const app = await first.restart()
  const another = await opened(app, 'new')
  expect([another.path, app.reviews.commentsOf(another.id)]).toEqual([workspace.path, []])
  const restored = await opened(app, 'restore')
  expect(app.reviews.commentsOf(restored.id)).toMatchObject([{ text: 'Of the old one' }])

  // One whose folder has gone already leaves nothing to restore.
  writeFileSync(join(another.path, 'a'), EDITED)
  await comment({ ...app, workspace: another }, 'a', ['five'], { text: 'Of the second' })
  rmSync(another.path, { recursive: true })
  expect(await app.tender('worktree', 'remove', 'fix')).toMatchObject({ code: 0 })
  const third = await opened(app, 'new')
  expect([third.path, app.reviews.commentsOf(third.id)]).toEqual([workspace.path, []])
})
