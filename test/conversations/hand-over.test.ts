import { appendFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { codexReader } from '../../src/main/agents/codex/codex-reader.ts'
import { transcriptOf } from '../../src/main/conversations/transcript.ts'
import { allowanceText } from '../../src/shared/codex/words/homes.ts'
import { writeConversations } from '../support/conversations.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { accountAt } from './fixtures/accounts.ts'

const message = (role, text) => ({ type: 'message', id: 'msg_1', role, content: [{ text }] })

/** Each turn has a prompt, reasoning, a command with its output, and an answer. */
async function conversationOf(turns: number, answer: string, output = 'Output') {
  const account = accountAt(tempFolder())
  const [{ id, path }] = writeConversations(account.path, { count: 1, cwd: '/project' })
  const payloads = Array.from({ length: turns }, (_, at) => [
    message('user', '<environment_context>injected</environment_context>'),
    message('user', `Prompt ${at}.`),
    { type: 'reasoning', encrypted_content: 'sealed' },
    { type: 'function_call', id: 'fc_1', call_id: `c${at}`, name: 'exec_command', arguments: `{"cmd":"run ${at}"}` },
    { type: 'function_call_output', call_id: `c${at}`, output },
    { type: 'function_call', call_id: `killed${at}`, name: 'wait', arguments: '{}' },
    message('assistant', `Answer ${at}. ${answer}`),
  ]).flat()
  appendFileSync(path, payloads.map((payload) => `${JSON.stringify({ type: 'response_item', payload })}\n`).join(''))
  const listed = await codexReader.find(account, id)
  return {
    transcript: await transcriptOf(codexReader.read(account, listed), 'Codex'),
    turns: await codexReader.exportTurns(account, listed),
  }
}

test('a conversation that fits is carried whole, without ids, reasoning, injected text or a call that has no output', async () => {
  const { transcript, turns } = await conversationOf(1, 'word '.repeat(9000))
  expect([transcript.isShortened, transcript.markdown.match(/word/g).length]).toEqual([false, 9000])
  expect(Math.max(...transcript.markdown.split('\n').map((line) => line.length))).toBeLessThan(2000)
  expect(turns).toEqual({
    isShortened: false,
    items: [
      { type: 'message', role: 'user', content: [{ type: 'input_text', text: 'Conversation 0' }] },
      { type: 'message', role: 'user', content: [{ type: 'input_text', text: 'Prompt 0.' }] },
      { type: 'function_call', call_id: 'c0', name: 'exec_command', arguments: '{"cmd":"run 0"}' },
      { type: 'function_call_output', call_id: 'c0', output: 'Output' },
      {
        type: 'message',
        role: 'assistant',
        content: [{ type: 'output_text', text: expect.stringContaining('Answer 0.') }],
      },
    ],
  })
})

test('a long one keeps its prompts and its end within a context, and says that it was shortened', async () => {
  const { transcript, turns } = await conversationOf(200, '語'.repeat(600), 'x'.repeat(20_000))
  expect([transcript.isShortened, turns.isShortened]).toEqual([true, true])
  expect(Buffer.byteLength(transcript.markdown)).toBeLessThan(125_000)
  expect(transcript.markdown).toMatch(
    /Conversation 0[^]*Prompt 0\.[^]*\d+ earlier messages and commands are left out[^]*Answer 199\./,
  )
  expect(transcript.markdown.match(/Prompt \d+/g)).toHaveLength(200)
  const carried = JSON.stringify(turns.items)
  expect(Buffer.byteLength(carried)).toBeLessThan(610_000)
  expect([carried.match(/Answer \d+/g).length, carried.includes('run 0'), carried.includes('run 199')]).toEqual([
    200,
    false,
    true,
  ])
})

test('a prompt that looks like injected text is carried, and one of very many lines is read', async () => {
  const account = accountAt(tempFolder())
  const [{ id, path }] = writeConversations(account.path, { count: 1, cwd: '/project' })
  const prompts = [
    '<my_data>1</my_data>',
    'x\n'.repeat(400_000),
    '# Context from my IDE\n## My request for Codex:\nFix it',
  ]
  const events = prompts.flatMap((text) => [{ type: 'task_started' }, { type: 'user_message', message: text }])
  appendFileSync(path, events.map((payload) => `${JSON.stringify({ type: 'event_msg', payload })}\n`).join(''))
  const { items } = await codexReader.exportTurns(account, await codexReader.find(account, id))
  expect(items.map(({ content }) => content[0].text.slice(0, 9))).toEqual([
    'Conversat',
    '<my_data>',
    'x\nx\nx\nx\nx',
    'Fix it',
  ])
})

test('what a home has left is that of its tightest limit', () => {
  const windows = [12, 59.5].map((usedPercent) => ({ usedPercent, minutes: null, resetsAt: null }))
  const limits = { kind: 'done', value: { kind: 'limits', plan: null, windows } } as const
  expect(allowanceText({ usageLimit: null, limits })).toBe('40% left')
  expect(allowanceText({ usageLimit: { resetsAt: null }, limits })).toBe('usage limit reached')
})
