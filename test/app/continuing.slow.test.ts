// Real agents at a usage limit. The clock is moved on, and the model is the only stand-in.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { keepAwake } from '../../src/main/app/keep-awake.ts'
import { codexHome } from '../support/codex-home.ts'
import { currentCodex } from '../support/codex-versions.ts'
import { agentUser } from '../support/other-agents.ts'
import { stubModel, userTexts } from '../support/stub-model.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'
import { sleepThrough } from './fixtures/clock.ts'
import { shows, testApp } from './fixtures/test-app.ts'

const GO_ON = 'Go on where this was cut off.'
const HOUR_MS = 3_600_000
const inTwoHours = () => Math.floor(Date.now() / 1000) + 7200

async function meetLimit(app, pane, prompt) {
  expect(await app.tender('pane', 'send', pane.id, prompt)).toMatchObject({ code: 0 })
  await until(async ({ conversation, agent } = pane.view) => {
    if (!conversation || !['failed', 'needs-you'].includes(agent.state)) return false
    const isIt = (await app.conversations.stateOf(conversation))?.lastPrompt === prompt
    return isIt && (await app.call('hand-over.plan', { conversation, measures: false })).limit
  })
}

async function continueAtReset(app, { id: paneId }) {
  await Promise.all([app.call('continuation.at-reset', { paneId }), app.call('continuation.at-reset', { paneId })])
  const { step } = app.continuations.current.find((one) => one.paneId === paneId)
  expect(Math.abs(step.at - Date.now() - 2 * HOUR_MS)).toBeLessThan(180_000)
}

test('Codex continues at the reset, after a restart and a sleep, unless that was cancelled or the user has gone on', async () => {
  const model = await stubModel()
  const home = codexHome({ model })
  const first = await testApp({
    folder: home.project,
    variables: { ...home.env, TENDER_CODEX: currentCodex.executable },
  })
  let locks = 0
  keepAwake(first, { add() {} }, () => (locks++, () => locks--))
  const pane = await first.open(first.agents.specOf('codex', [], false))
  const limited = async (prompt) => {
    model.script({ limitedUntil: inTwoHours() })
    await meetLimit(first, pane, prompt)
    await continueAtReset(first, pane)
  }
  await expect(first.call('continuation.at-reset', { paneId: pane.id })).rejects.toThrow('no longer at a usage limit')
  await limited('Plant the apples')
  expect(locks).toBe(1)
  await first.call('continuation.cancel', { paneId: pane.id })
  expect([first.continuations.current, locks]).toEqual([[], 0])
  await continueAtReset(first, pane)
  await first.tender('pane', 'send', pane.id, 'Never mind')
  await until(() => first.continuations.current.length === 0 && pane.view.agent.state === 'done')

  await limited('Pick the pears')
  expect((await first.tender('pane', 'close', pane.id)).stderr).toContain('is to continue when its usage limit resets')
  const app = await first.restart()
  await until(() => app.workbench.pane(pane.id).state === 'running')
  await app.call('quit.request')
  await app.call('quit.answer', { questionId: app.quit.state.questionId, choice: 'when-done', stopDetached: false })
  expect(app.quit.state.awaited).toMatchObject([{ cost: expect.stringContaining('is to continue'), needsUser: false }])
  expect(model.requests).toHaveLength(3)
  sleepThrough(3 * HOUR_MS)
  await until(() => app.exited.mock.calls.length > 0)
  expect(userTexts(model.requests.at(-1)).slice(-2)).toEqual(['Pick the pears', GO_ON])
  expect([model.requests.length, (await app.restart({ swept: false })).continuations.current]).toEqual([4, []])
})

async function claudeWaitingAtLimit(before?) {
  const user = await agentUser()
  // Only a subscription has a reset.
  const { ANTHROPIC_AUTH_TOKEN, ...env } = user.env
  const first = await testApp({
    folder: user.project,
    variables: { ...env, CLAUDE_CODE_OAUTH_TOKEN: ANTHROPIC_AUTH_TOKEN },
  })
  const pane = await first.shell()
  await first.tender('pane', 'send', pane.id, 'claude')
  await until(() => pane.view.agent.exact)
  await before?.(user, first, pane)
  const headers = {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    'anthropic-ratelimit-unified-reset': String(inTwoHours()),
  }
  user.model.script({ error: 'Too much', status: 429, lasts: true, headers })
  await meetLimit(first, pane, 'Plant the apples')
  await until(async () => (await pane.screen.read()).includes('esc to cancel'))
  return { user, first, pane }
}

test('Claude Code does not go on by itself with what has been continued elsewhere', async () => {
  const { user, first: app, pane } = await claudeWaitingAtLimit()
  const { conversation } = pane.view
  expect(await app.call('hand-over.plan', { conversation, measures: false })).toMatchObject({ endsWait: true })
  user.model.script({ text: 'Planted' })
  const { stderr } = await app.tender('history', 'continue', conversation.id, '--agent', 'claude')
  expect(stderr).toContain('wait at the limit')
  await until(async () => !(await pane.screen.visible()).rows.join('').includes('esc to cancel'))
})

test('Claude Code, typed into a shell, is resumed there and continued at the reset', async () => {
  const { user, first, pane } = await claudeWaitingAtLimit()
  await continueAtReset(first, pane)
  // Its own wait has been left, so a prompt can be typed.
  await until(() => !pane.status.isBlocked && pane.view.agent.state !== 'needs-you')

  const app = await first.restart()
  user.model.script({ text: 'Planted' })
  sleepThrough(3 * HOUR_MS)
  await until(() => app.continuations.current[0]?.step.problem ?? app.continuations.current.length === 0)
  expect(app.continuations.current).toEqual([])
  await until(() => user.model.turns.at(-1).includes(GO_ON))
  expect(user.model.turns.at(-1)).toContain('Plant the apples')
})

test('a turn that Claude Code starts by itself at the limit does not end the wait for the reset', async () => {
  const flag = join(tempFolder(), 'over')
  const {
    user,
    first: app,
    pane,
  } = await claudeWaitingAtLimit(async (user, app, pane) => {
    user.model.script({ shell: `until [ -e ${flag} ]; do sleep 0.1; done`, background: true })
    await app.tender('pane', 'send', pane.id, 'Run the tests')
    await shows(pane, '1. Yes')
    await app.tender('pane', 'key', pane.id, '1')
    await until(() => pane.view.agent.state === 'done')
  })
  const stateOf = () => app.conversations.stateOf(pane.view.conversation)
  const { startedAt } = (await stateOf()).turn
  await continueAtReset(app, pane)
  writeFileSync(flag, '')
  await until(async () => (await stateOf()).turn.startedAt > startedAt && (await stateOf()).turn.isUsageLimit)

  user.model.script({ text: 'Planted' })
  sleepThrough(3 * HOUR_MS)
  await until(() => app.continuations.current[0]?.step.problem ?? app.continuations.current.length === 0)
  expect(user.model.turns.at(-1)).toContain(GO_ON)
})

test("Gemini CLI's question is answered with Stop at the click, and it is continued at the reset", async () => {
  const user = await agentUser()
  const app = await testApp({ folder: user.project, variables: user.env })
  const pane = await app.open({ kind: 'agent', agent: 'gemini', options: {} })
  await until(() => pane.view.agent.exact)
  const details = [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '7200s' }]
  user.model.script({ error: 'You have used up your quota', status: 429, lasts: true, details })
  await meetLimit(app, pane, 'Plant the apples')
  await continueAtReset(app, pane)
  await until(() => !['needs-you', 'working'].includes(pane.view.agent.state))
  expect(app.continuations.current).toMatchObject([{ step: { kind: 'reset' } }])
  user.model.script({ text: 'Planted' })
  sleepThrough(3 * HOUR_MS)
  await until(() => user.model.turns.at(-1).includes(GO_ON))
  expect(user.model.turns.at(-1)).toContain('Plant the apples')
})
