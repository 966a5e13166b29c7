import { expect, it } from 'vitest'
import { NO_STATUS, nextStatus } from '../../src/shared/agent-status.ts'

const state = (name) => ({ type: 'report', state: name === 'blocked' ? 'needs-you' : name })
const says = (text) => ({ type: 'notification', text })
const title = (text) => ({ type: 'title', text })
const bell = { type: 'bell' }
const typed = { type: 'typed' }

it.each([
  ['a reported state', [state('working'), state('blocked')], 'needs-you'],
  ['a reported state, over any guess', [state('working'), bell, says('Hi'), typed], 'working'],
  ['a request until the agent withdraws it', [state('blocked'), typed], 'needs-you'],
  ['"done", through the idle that follows it', [state('done'), state('idle')], 'done'],
  ['nothing once the user has gone on', [state('done'), typed], null],
  ['guesses again after a clear', [state('working'), state('clear'), bell], 'needs-you'],
  ['a failure, through the idle that follows it', [state('failed'), state('idle')], 'failed'],
  ['work that was told, whatever the title', [{ type: 'told', state: 'working', message: 'x' }, title('a')], 'working'],
  ['a request in OSC 9', [says('Approval requested: rm x')], 'needs-you'],
  ['any other OSC 9 as done, though a bell follows', [says('All tests pass'), bell], 'done'],
  ['a spinner as work', [title('⠋ codex')], 'working'],
  ['a request, though the spinner goes on', [title('⠋'), says('Approval requested: x'), title('⠙')], 'needs-you'],
  ['nothing when the spinner stops', [title('⠋ codex'), title('codex')], null],
  ['a failed exit', [state('working'), { type: 'exited', failed: true }], 'failed'],
])('shows %s', (_, events, expected) => {
  expect(events.reduce(nextStatus, NO_STATUS).state).toBe(expected)
})

it('keeps the words that come just before a state, and drops them with the next turn', () => {
  const asked = [state('working'), says('Approval requested: rm x'), state('blocked')].reduce(nextStatus, NO_STATUS)
  expect([asked.message, nextStatus(asked, state('working')).message]).toEqual(['Approval requested: rm x', null])
})

it.each([
  ['No further action needed', 'done'],
  ['Deployed. No approval is required.', 'done'],
  ["It doesn't need a review, and nothing needs your attention", 'done'],
  ['No longer waiting for input', 'done'],
  ['Action required: none', 'done'],
  ['Allow list updated', 'done'],
  ['Approval requested: git commit --no-verify', 'needs-you'],
  ['Tests did not pass. Action required', 'needs-you'],
  ['No tests found, waiting for you', 'needs-you'],
  ['Cannot go on without you: permission needed', 'needs-you'],
  ['Allow this command?', 'needs-you'],
])('takes the notification "%s" for %s', (text, expected) => {
  expect(nextStatus(NO_STATUS, says(text)).state).toBe(expected)
})

it("keeps a turn's answer when the agent later reminds the user that it is idle", () => {
  const events = [state('working'), says('All tests pass'), state('done'), says('It is waiting for your input')]
  expect(events.reduce(nextStatus, NO_STATUS)).toMatchObject({ state: 'done', message: 'All tests pass' })
})
