import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { withApp } from '../../src/main/app/socket/client.ts'
import { codexAccount, filesHolding } from '../history/fixtures/histories.ts'
import { until } from '../support/until.ts'
import { testApp } from './fixtures/test-app.ts'

async function appWithHistory() {
  const account = codexAccount()
  const talk = account.add(['zqxsecret'])
  const app = await testApp({ variables: { CODEX_HOME: account.path } })
  const count = async (query) => (await app.call('history.search', { query, limit: 9 })).hits.length
  const state = async () => (await app.call('app.state')).history
  return { ...app, talk, count, state, file: join(app.run.dataFolder, 'history.sqlite') }
}

test('the setting deletes the index, even during an update, and brings it back', async () => {
  const { call, count, state, file, run, preferences } = await appWithHistory()
  expect([await count('zqx'), (await state()).isComplete]).toEqual([0, false])
  await call('history.refresh')
  expect([await count('zqx'), (await state()).isComplete]).toEqual([1, true])

  const underWay = call('history.refresh')
  await count('zqx')
  await call('app.save-settings', { ...preferences.settings, historyIndex: false })
  await Promise.all([underWay, until(() => !existsSync(file))])
  expect(filesHolding(run.dataFolder, 'zqx')).toEqual([])
  await expect(count('zqx')).rejects.toThrow('turned off')

  await call('app.save-settings', { ...preferences.settings, historyIndex: true })
  await until(async () => (await state()).isComplete)
  expect(await count('zqx')).toBe(1)

  writeFileSync(file, 'damaged'.repeat(999))
  expect(await count('zqx')).toBe(0)
  await until(async () => (await state()).isComplete)
  expect([await count('zqx'), (await state()).failure]).toEqual([1, null])
})

test("a pane's turn updates the index, its account included, and an idle app sets no timer", async () => {
  const { history, state, count } = await appWithHistory()
  const alias = codexAccount()
  const talk = alias.add(['apples'])
  const pane = (since) => [{ conversation: { ...alias.named, id: talk.id }, since, topic: null }]
  const afterTimers = async (change) => {
    const { revision } = await state()
    vi.useFakeTimers({ toFake: ['setTimeout'] })
    change()
    const timers = vi.getTimerCount()
    vi.runAllTimers()
    vi.useRealTimers()
    if (timers > 0) await until(async () => (await state()).revision !== revision)
    return timers
  }
  expect(await afterTimers(() => (history.start(), history.follow(pane(1))))).toBe(1)
  await history.refresh()
  talk.say('pears')
  expect(await afterTimers(() => history.follow(pane(1)))).toBe(0)
  expect(await afterTimers(() => history.follow(pane(2)))).toBe(1)
  expect(await count('apples pears')).toBe(1)
})

test.each([
  ['history.resume-by-id', {}],
  ['hand-over.start-by-id', { agentId: 'codex', prompt: '', cwd: '/' }],
])('%s waits for the index, however long that takes to build', async (name, more) => {
  const { history, run } = await appWithHistory()
  const [began, built] = [Promise.withResolvers(), Promise.withResolvers()]
  vi.spyOn(history, 'refresh').mockImplementation(() => (began.resolve(), built.promise))
  await withApp(run.dataFolder, async (call) => {
    vi.useFakeTimers({ toFake: ['setTimeout'] })
    const answered = expect(call(name, { id: 'nowhere', ...more })).rejects.toThrow('nowhere')
    await began.promise
    vi.advanceTimersByTime(3_600_000)
    vi.useRealTimers()
    built.resolve()
    await answered
  })
})
