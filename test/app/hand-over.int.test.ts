// Continuing elsewhere, where no agent needs to answer.
import { appendFileSync, existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { transcriptPrompt } from '../../src/shared/words/hand-over.ts'
import { saveProfiles } from '../agents/options/fixtures.ts'
import { codexAccount } from '../history/fixtures/histories.ts'
import { writeConversations } from '../support/conversations.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'
import { testApp } from './fixtures/test-app.ts'

async function appWith(bytesEach: number) {
  const [folder, home] = [tempFolder(), tempFolder()]
  const [first, second] = writeConversations(home, { count: 2, bytesEach, cwd: folder })
  const app = await testApp({ folder, variables: { CODEX_HOME: home } })
  const refOf = ({ id }) => ({ agent: 'codex', account: { hostId: 'local', path: home }, id })
  return { app, home, first, second, refOf }
}

test('the plan says before the start whether all of a conversation fits', async () => {
  const { app, first, refOf } = await appWith(200_000)
  const plan = () => app.call('hand-over.plan', { conversation: refOf(first), measures: true })
  expect((await plan()).destinations[0]).toMatchObject({ carries: 'turns', isShortened: false })
  const answers = readFileSync(first.path, 'utf8').split('\n').slice(3).join('\n')
  appendFileSync(first.path, answers.repeat(3))
  expect((await plan()).destinations[0]).toMatchObject({ carries: 'turns', isShortened: true })
})

test('a cancelled start opens no pane, and leaves no transcript', async () => {
  const { app, first, refOf } = await appWith(1000)
  const request = { conversation: refOf(first), spec: app.agents.specOf('claude'), prompt: '', workspaceId: null }
  const starting = app.call('hand-over.start', { ...request, requestId: 'r' })
  const cancelled = expect(starting).rejects.toThrow(/cancelled/)
  await app.call('hand-over.cancel', { requestId: 'r' })
  await cancelled
  expect([app.workbench.panes, globSync('.claude/tasks/*', { cwd: app.env.HOME })]).toEqual([[], []])
})

test("a profile's account under ~ is the one in the user's home folder", async () => {
  const { app, first, refOf } = await appWith(1000)
  mkdirSync(join(app.env.HOME, 'codex-work'))
  await saveProfiles(app, [
    { id: 'a', name: 'Claude at work', agent: 'claude', variables: { CLAUDE_CONFIG_DIR: '~/claude-work' } },
    { id: 'b', name: 'Codex at work', agent: 'codex', variables: { CODEX_HOME: '~/codex-work' } },
  ])
  const { destinations } = await app.call('hand-over.plan', { conversation: refOf(first), measures: false })
  expect(destinations).toContainEqual(expect.objectContaining({ label: 'Codex at work', isSameAccount: false }))
  const request = { conversation: refOf(first), spec: app.agents.specOf('a'), prompt: '', workspaceId: null }
  await app.call('hand-over.start', { ...request, requestId: 'r' })
  expect(globSync('claude-work/tasks/**/*.md', { cwd: app.env.HOME })).toHaveLength(1)
})

test('a transcript lasts as long as the conversation that was given it, and goes on with that one', async () => {
  const { app: before, home, first, second, refOf } = await appWith(1000)
  const { markdown } = await before.conversations.call(refOf(first).account, 'transcript', refOf(first))
  const write = () => before.transcripts.write(refOf(second), join(home, 'tmp'), markdown)
  const [given, neverGiven] = [await write(), await write()]
  const prompt = JSON.stringify(transcriptPrompt('Apples', 'Codex', given, 'Pick the pears'))
  writeFileSync(second.path, readFileSync(second.path, 'utf8').replaceAll('"Conversation 1"', prompt))

  const app = await before.restart()
  await app.transcripts.removeUnused()
  expect([existsSync(given), existsSync(neverGiven)]).toEqual([true, false])
  const again = await app.conversations.call(refOf(second).account, 'transcript', refOf(second))
  expect(again.markdown).toMatch(/## User\n\nConversation 0\n\n## Codex\n\nAll work[^]*## User[^]*Pick the pears/)
  expect(again.markdown.slice(again.markdown.indexOf('## User'))).not.toContain(given)

  rmSync(second.path)
  await app.transcripts.removeUnused()
  expect([existsSync(given), globSync('transcripts/*', { cwd: app.run.dataFolder })]).toEqual([false, []])
})

test("it goes on in the conversation's own folder, not where its agent was launched, unless it was resumed elsewhere", async () => {
  const [account, own, elsewhere] = [codexAccount(), tempFolder(), tempFolder()]
  const { id } = account.add(['hello'], { cwd: own })
  // Each pane ends at once, since there is no Codex.
  const app = await testApp({ variables: { CODEX_HOME: account.path, TENDER_CODEX: join(own, 'none') } })
  const conversation = { ...account.named, id }
  async function folderAfter(pane) {
    await until(() => pane.state === 'ended' && pane.view.conversation)
    const request = { conversation, spec: app.agents.specOf('claude'), prompt: '', workspaceId: null, requestId: 'r' }
    const { paneId } = await app.call('hand-over.start', request)
    await app.workbench.closePane(pane)
    return app.workbench.pane(paneId).saved.cwd
  }
  expect(await folderAfter(await app.open(app.agents.specOf('codex', ['-C', own]), { resume: id }))).toBe(own)
  expect(await folderAfter(await app.open(app.agents.specOf('codex'), { resume: id, cwd: elsewhere }))).toBe(elsewhere)
  const { paneId } = await app.call('history.resume', { conversation, folder: elsewhere })
  expect(await folderAfter(app.workbench.pane(paneId))).toBe(elsewhere)
})
