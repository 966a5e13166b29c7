import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { codexAction, codexCardIn } from '../../src/shared/codex/panes.ts'
import { codexHome } from '../support/codex-home.ts'
import { currentCodex } from '../support/codex-versions.ts'
import { writeConversations } from '../support/conversations.ts'
import { agentUser } from '../support/other-agents.ts'
import { stubModel, userTexts } from '../support/stub-model.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'
import { wedge } from '../support/wedge.ts'
import { repository } from '../workspaces/fixtures/repository.ts'
import { shows, testApp } from './fixtures/test-app.ts'

const ANSWERS = { codex: 'apricots', claude: 'bilberries', gemini: 'cherries', opencode: 'damsons' }
const CODEX_IS_UP = /stub default/

/** One wait covers an agent's first start and a whole turn, which for opencode on a busy machine is a minute. */
const LONGEST_WAIT_MS = 120_000

async function succeeds(app, ...args) {
  const outcome = await app.tender(...args)
  expect(outcome).toMatchObject({ code: 0 })
  return outcome.stdout.trim()
}

const resume = async (app, ...args) => app.workbench.pane(await succeeds(app, 'history', 'resume', ...args))

/** On a failure, says how the pane stood. */
const untilPane = (pane, holds) =>
  until(() => holds(pane.view), { timeoutMs: LONGEST_WAIT_MS }).catch(async () =>
    expect.fail(`${JSON.stringify(pane.view)}\n${await pane.screen.read()}`),
  )

/** Takes the stand-by that a waiting pane offers. */
async function resumeNow(app, pane) {
  await untilPane(
    pane,
    ({ phase }) => codexCardIn(phase)?.resumes || (phase.kind === 'running' && expect.fail('It did not wait')),
  )
  await app.call('pane.act', { paneId: pane.id, action: codexAction({ type: 'start-now' }) })
}

test('all four agents are found by a word of an answer, and resumed with their earlier turns', async () => {
  const [user, codexModel] = await Promise.all([agentUser(), stubModel()])
  const { project } = user
  const home = codexHome({ model: codexModel })
  const variables = { ...user.env, CODEX_HOME: home.path, TENDER_CODEX: currentCodex.binary }
  let app = await testApp({ folder: repository().path, variables })
  await succeeds(app, 'worktree', 'new', 'work')
  const shop = join(tempFolder(), 'shop')
  mkdirSync(shop)
  const worktree = app.workbench.arrangement.workspaces.find(({ name }) => name === 'work').path
  const folders = { codex: home.project, claude: project, gemini: worktree, opencode: shop }
  for (const [agent, word] of Object.entries(ANSWERS)) {
    ;(agent === 'codex' ? codexModel : user.model).script({ text: `I chose ${word}` })
    const workspace = await app.workbench.openFolder(folders[agent])
    const pane = await app.inWorkspace(workspace).open(app.agents.specOf(agent), { prompt: 'Choose a fruit' })
    await untilPane(pane, ({ agent, lastMessage }) => agent.state === 'done' && lastMessage?.includes(word))
    await app.workbench.closePane(pane)
  }
  await succeeds(app, 'worktree', 'remove', 'work')
  await app.end()
  // A journal that Codex has left can hold every page, and would hide the damage.
  for (const suffix of ['-wal', '-shm']) rmSync(home.database + suffix, { force: true })
  writeFileSync(home.database, 'damaged'.repeat(999))
  app = await app.restart()

  const lastRequest = (agent) =>
    agent === 'codex' ? JSON.stringify(codexModel.requests.at(-1)) : user.model.turns.at(-1)
  const ids = {}
  for (const [agent, word] of Object.entries(ANSWERS)) {
    const hits = JSON.parse(await succeeds(app, 'history', 'search', word, '--json'))
    expect(hits).toMatchObject([{ agent, folder: folders[agent] }])
    const [{ id, account, folderExists }] = hits
    ids[agent] = id
    const conversation = { agent, account: { hostId: 'local', path: account }, id }
    const [place] = folderExists ? [] : (await app.call('history.resume', { conversation })).places
    expect(place?.kind).toBe({ gemini: 'removed-worktree' }[agent])
    if (place?.removed) await succeeds(app, 'worktree', 'restore', place.removed.branch)
    const pane = await resume(app, id, ...(place ? ['--workspace', place.folder] : []))
    if (agent === 'codex') await resumeNow(app, pane)
    await untilPane(pane, async () => (await pane.screen.read()).includes(word))
    await succeeds(app, 'pane', 'send', pane.id, `Why so, ${agent}?`)
    await untilPane(pane, () => lastRequest(agent).includes(`Why so, ${agent}?`))
    expect(lastRequest(agent)).toContain(`I chose ${word}`)
    expect(await resume(app, id)).toBe(pane)
    await untilPane(pane, ({ agent }) => agent.state === 'done')
    await app.workbench.closePane(pane)
  }

  // opencode cannot resume in another folder, so a new conversation there is given the old one.
  renameSync(shop, `${shop}-v2`)
  const moved = await resume(app, ids.opencode, '--workspace', `${shop}-v2`)
  await untilPane(moved, () => lastRequest('opencode').includes('shop-v2'))
  expect(lastRequest('opencode')).toMatch(/tool-output.*\.md/)
  expect(await resume(app, ids.opencode)).toBe(moved)
}, 400_000)

test('Codex resumes on a stand-by while it is wedged, and goes on with one that is archived or has lost its provider', async () => {
  const model = await stubModel()
  const wedged = codexHome({ conversations: 210, model })
  await wedge(wedged, { leaseSecondsLeft: 800 })
  const home = codexHome({ conversations: 1, model })
  const [archived] = writeConversations(home.path, { count: 1, first: 300, cwd: home.project, archived: true })
  const [forked] = writeConversations(home.path, { count: 1, first: 301, cwd: home.project })
  writeFileSync(forked.path, readFileSync(forked.path, 'utf8').replace('"stub"', '"former"'))
  const app = await testApp({ variables: { CODEX_HOME: wedged.path, TENDER_CODEX: currentCodex.binary } })
  const goesOn = async (pane, { prompt }) => {
    await shows(pane, CODEX_IS_UP)
    const asked = model.requests.length
    await succeeds(app, 'pane', 'send', pane.id, 'Go on')
    expect(userTexts(await until(() => model.requests[asked]))).toEqual(expect.arrayContaining([prompt, 'Go on']))
  }

  const waiting = await resume(app, wedged.conversations[205].id)
  await resumeNow(app, waiting)
  await goesOn(waiting, wedged.conversations[205])

  for (const one of [archived, forked]) {
    const conversation = { agent: 'codex', account: { hostId: 'local', path: home.path }, id: one.id }
    const { paneId } = await app.call('history.resume', { conversation })
    await goesOn(app.workbench.pane(paneId), one)
    expect(await app.call('history.resume', { conversation })).toMatchObject({ paneId })
  }
}, 120_000)

test('Resume goes to the pane that has it, though its account is a link, and not to one that has left it', async () => {
  const user = await agentUser()
  const [usual, real] = [join(user.env.HOME, '.claude'), join(tempFolder(), 'claude')]
  mkdirSync(usual, { recursive: true })
  renameSync(usual, real)
  symlinkSync(real, usual)
  const app = await testApp({ folder: user.project, variables: user.env })
  const first = await app.open(app.agents.specOf('claude'), { prompt: 'Choose a fruit' })
  await untilPane(first, ({ agent, conversation }) => agent.state === 'done' && conversation)
  // A whole id would be found among the panes, with no need of the index.
  const id = first.view.conversation.id.slice(0, 8)
  expect((await resume(app, id)).id).toBe(first.id)

  await app.workbench.closePane(first)
  const second = await resume(app, id)
  await untilPane(second, ({ agent, conversation }) => agent.exact && conversation)
  await succeeds(app, 'pane', 'send', second.id, '/clear')
  await untilPane(second, ({ conversation }) => conversation === null)
  expect((await resume(app, id)).id).not.toBe(second.id)
}, 240_000)
