import { expect, onTestFinished, test, vi } from 'vitest'
import { ConversationThread } from '../../src/main/conversations/conversation-thread.ts'

test('a conversation is read for as long as its turn runs, and an idle one only after a refresh', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] })
  onTestFinished(() => void vi.useRealTimers())
  const thread = new ConversationThread({}, { conversationWorker: '', sqliteBinding: null })
  let outcome = 'running'
  const reads = vi.spyOn(thread, 'call').mockImplementation(async () => ({
    listed: { stamp: outcome },
    state: { turn: { outcome } },
  }))
  const following = thread.follow({ id: 'a' }, () => {})
  const aMinute = () => vi.advanceTimersByTimeAsync(60_000)

  await aMinute()
  outcome = 'done'
  await aMinute()
  expect(following.state.turn.outcome).toBe('done')
  reads.mockClear()
  await aMinute()
  expect(reads).not.toHaveBeenCalled()

  await following.refresh()
  outcome = 'running'
  await aMinute()
  expect(following.state.turn.outcome).toBe('running')
  await thread.close()
})
