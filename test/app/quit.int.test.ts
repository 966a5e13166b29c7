import { expect, test, vi } from 'vitest'
import { defer } from '../support/clean-up.ts'
import { node } from '../support/programs.ts'
import { until } from '../support/until.ts'
import { testApp } from './fixtures/test-app.ts'

async function appWithAgentAtWork() {
  const app = await testApp()
  const pane = await app.command(node("report('working'); stay()"))
  await until(() => pane.view.agent.state === 'working')
  const ask = async () => (await app.call('quit.request'), app.quit.state.questionId)
  const answer = (questionId, choice) => app.call('quit.answer', { questionId, choice, stopDetached: false })
  return { ...app, ask, answer }
}

test('with nothing at stake, it quits unasked', async () => {
  const app = await testApp()
  await app.shell()
  await app.call('quit.request')
  await until(() => app.exited.mock.calls.length > 0)
  expect([app.exited.mock.calls, await app.run.records()]).toEqual([[[0]], []])
})

test('each request is a new question, and an answer to an earlier one is ignored', async () => {
  const { ask, answer, quit } = await appWithAgentAtWork()
  const [first, second] = [await ask(), await ask()]
  await answer(first, 'now')
  expect(quit.state).toMatchObject({ kind: 'asking', questionId: second })
  await answer(second, 'cancel')
  await answer(second, 'now')
  expect(quit.state).toEqual({ kind: 'no' })
  await answer(await ask(), 'now')
  expect(quit.state).toEqual({ kind: 'quitting' })
})

test('a question that the window has shown waits for its answer, and one that it has not shown is handed on until it does', async () => {
  const { ask, call, quit } = await appWithAgentAtWork()
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  defer(() => vi.useRealTimers())
  const unshown = vi.fn()
  quit.on('unshown', unshown)
  const shown = await ask()
  await call('quit.shown', { questionId: shown })
  vi.advanceTimersByTime(60_000)
  expect(unshown).not.toHaveBeenCalled()
  const questionId = await ask()
  await call('quit.shown', { questionId: shown })
  vi.advanceTimersByTime(3000)
  vi.useRealTimers()
  expect([quit.state.kind, unshown.mock.calls]).toMatchObject(['asking', [[{ questionId }, { aborted: false }]]])
  await call('quit.shown', { questionId })
  expect([quit.state.kind, unshown.mock.calls[0][1].aborted]).toEqual(['asking', true])
})
