// The lines are those that the real agents wrote, without the fields that no reader uses.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { claudeReader } from '../../src/main/agents/claude/claude-reader.ts'
import { codexReader } from '../../src/main/agents/codex/codex-reader.ts'
import { geminiReader } from '../../src/main/agents/gemini/gemini-reader.ts'
import { opencodeReader } from '../../src/main/agents/opencode/opencode-reader.ts'
import { snapshotOf } from '../../src/main/conversations/state.ts'
import { codexAccount } from '../history/fixtures/histories.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { accountAt, insertRow, readAll, readWhole, recordedAccount } from './fixtures/accounts.ts'

const ID = crypto.randomUUID()
const questions = [{ question: 'Which fruit?', id: 'fruit' }]
const declined = (action: string) => `user: _Declined, so not done:_ \`${action}\``
const answered = (answer: string) => `user: > Which fruit?\n\n${answer}`

function accountWith(name: string, lines: object[]) {
  const account = accountAt(tempFolder())
  const file = join(account.path, name)
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(''))
  return account
}

test("Claude Code's refusals, notes and answers are the user's words, and none is taken for the prompt", async () => {
  const call = (id, name, input) => ({
    type: 'assistant',
    message: { content: [{ type: 'tool_use', id, name, input }] },
  })
  const result = (id, more, ...beside) => ({
    type: 'user',
    message: { content: [{ type: 'tool_result', tool_use_id: id, content: 'output' }, ...beside] },
    ...more,
  })
  const lines = [
    { type: 'user', message: { content: 'Plant' } },
    call('1', 'Write', { file_path: 'notes.txt' }),
    call('2', 'Bash', { command: 'touch a' }),
    result('1', { toolDenialKind: 'user-rejected', userFeedback: 'Use other.txt', toolUseResult: 'Error: …' }),
    result('2', { permissionDecision: { source: 'user_temporary' } }, { type: 'text', text: 'then test it' }),
    call('3', 'Bash', { command: 'rm a' }),
    result('3', { toolDenialKind: 'permission-rule' }),
    call('4', 'AskUserQuestion', { questions }),
    result('4', { toolUseResult: { questions, answers: { 'Which fruit?': 'Quinces' } } }),
    call('5', 'Read', {}),
    result('5', { toolUseResult: { answers: { of: 'another tool' } } }, { type: 'text', text: 'injected' }),
  ].map((line, at) => ({ parentUuid: at ? `${at}` : null, uuid: `${at + 1}`, ...line }))
  const account = accountWith(`projects/p/${ID}.jsonl`, lines)
  expect((await readWhole(claudeReader, account, ID)).lines.slice(2)).toEqual([
    'edit: notes.txt',
    'command: touch a',
    `${declined('notes.txt')}\n\nUse other.txt`,
    'user: then test it',
    'command: rm a',
    declined('rm a'),
    answered('Quinces'),
  ])
  expect((await snapshotOf(claudeReader, account, ID, null)).state.lastPrompt).toBe('Plant')
})

test("Codex's refused edits and answers", async () => {
  const home = codexAccount()
  const { id, write } = home.add(['Plant'])
  function call(call_id, name, given, output) {
    write('response_item', { type: 'function_call', name, arguments: JSON.stringify(given), call_id })
    write('response_item', { type: 'function_call_output', call_id, output })
  }
  const patch = (path) => ({ cmd: `apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n*** End Patch\nEND` })
  const answers = { fruit: { answers: ['Plums', 'user_note: ripe ones'] } }
  call('1', 'request_user_input', { questions }, JSON.stringify({ answers }))
  call('2', 'exec_command', patch('aborted by user'), 'Success. Updated the following files:\nA aborted by user\n')
  call('3', 'exec_command', patch('a.txt'), 'Wall time: 3.5 seconds\naborted by user')
  call('4', 'exec_command', patch('b.txt'), 'aborted by user after 3.5s')
  expect((await readWhole(codexReader, accountAt(home.path), id)).lines.slice(2)).toEqual([
    answered('Plums, ripe ones'),
    'edit: aborted by user',
    ...['a.txt', 'b.txt'].flatMap((path) => [`edit: ${path}`, declined(path)]),
  ])
})

test("Gemini CLI's refusals and answers, each once", async () => {
  function call(name, args, response) {
    const [asked, result] = [{ id: `${name}_0`, name, args }, [{ functionResponse: { response } }]]
    const message = (toolCall) => ({ id: name, type: 'gemini', content: '', toolCalls: [toolCall] })
    return [message(asked), message({ ...asked, result }), message({ ...asked, result })]
  }
  const error = '[Operation Cancelled] Reason: User denied execution.'
  const account = accountWith(`tmp/p/chats/session-2027-${ID.slice(0, 8)}.jsonl`, [
    { sessionId: ID },
    { id: '1', type: 'user', content: 'Plant' },
    ...call('ask_user', { questions }, { output: '{"answers":{"0":"Quinces"}}' }),
    ...call('write_file', { file_path: 'notes.txt' }, { error }),
  ])
  expect((await readWhole(geminiReader, account, ID)).lines.slice(2)).toEqual([
    answered('Quinces'),
    'edit: notes.txt',
    declined('notes.txt'),
  ])
})

test("opencode's refusals and answers", async () => {
  const account = recordedAccount('opencode')
  const [{ id }] = await readAll(opencodeReader, account)
  const database = new Database(join(account.path, 'opencode.db')).exec('UPDATE session SET revert = NULL')
  const row = { session_id: id, time_created: 2e12, time_updated: 2e12 }
  const rejected = 'The user rejected permission to use this specific tool call'
  const data = { role: 'assistant', finish: 'tool-calls', time: { completed: 3 } }
  insertRow(database, 'message', { ...row, id: 'msg_1', data })
  for (const [tool, state] of Object.entries({
    bash: { input: { command: 'touch a' }, error: `${rejected} with the following feedback: Use b` },
    question: { input: { questions }, metadata: { answers: [['Plums', 'Pears']] } },
    write: { input: { filePath: 'notes.txt' }, error: `${rejected}.` },
  }))
    insertRow(database, 'part', { ...row, id: `prt_${tool}`, message_id: 'msg_1', data: { type: 'tool', tool, state } })
  database.close()
  expect((await readWhole(opencodeReader, account, id)).lines.slice(-6)).toEqual([
    'command: touch a',
    'edit: notes.txt',
    `${declined('touch a')}\n\nUse b`,
    answered('Plums, Pears'),
    declined('notes.txt'),
    'interrupted',
  ])
})
