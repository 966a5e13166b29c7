import { appendFileSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { describe, expect, test } from 'vitest'
import { claudeReader } from '../../src/main/agents/claude/claude-reader.ts'
import { geminiReader } from '../../src/main/agents/gemini/gemini-reader.ts'
import { opencodeReader } from '../../src/main/agents/opencode/opencode-reader.ts'
import { READERS } from '../../src/main/app/readers.ts'
import { findAccounts } from '../../src/main/conversations/accounts.ts'
import { wsl } from '../hosts/stand-ins/systems.ts'
import { isLinux, isPosix } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { accountAt, insertRow, readAll, readWhole, recordedAccount, turn } from './fixtures/accounts.ts'
import { expectToSurviveAnyLines } from './fixtures/any-lines.ts'

const APPLES = turn(
  'Plant the apples',
  'Apples planted',
  'command: echo tool-$((6*7))-output',
  'edit: /project/notes.txt',
)
const PEARS = turn('Pick the pears', 'Pears picked')
const PLUMS = turn('Water the plums', 'Plums watered')
const CHERRIES = turn('Count the cherries', 'Nine cherries')
const FAILED_AND_INTERRUPTED = [
  'started',
  'user: Fail now',
  'failed: Refused',
  'started',
  'user: Wait for ever',
  'interrupted',
]

const append = (file: string, ...lines: object[]) =>
  appendFileSync(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(''))

describe('Claude Code', () => {
  test('gives the current branch, past a compaction, without hooks, wrappers or output', async () => {
    const [first, second, helper] = await readAll(claudeReader, recordedAccount('claude'))
    expect(first.lines).toEqual([
      ...APPLES,
      ...PEARS,
      'started',
      'user: Fail now',
      'failed: API Error: 400 Refused',
      ...PLUMS,
    ])
    expect(first.facts).toMatchObject({ title: 'My orchard', folder: '/project', branch: null, parentId: null })
    expect(second.lines.filter((line) => /^(user|command)/.test(line))).toEqual([
      'user: Ask a helper',
      'command: echo typed-$((6*7))',
    ])
    expect([helper.lines, helper.facts.parentId]).toEqual([CHERRIES, second.id])
  })

  test('survives cut, garbled and unknown lines', async () => {
    const account = recordedAccount('claude')
    await expectToSurviveAnyLines(claudeReader, account, (await readAll(claudeReader, account))[0].id)
  })

  test('reads on from a cursor, and starts again only after a rewind or a rewrite', async () => {
    const account = accountAt(tempFolder())
    const id = crypto.randomUUID()
    const file = join(account.path, 'projects', 'p', `${id}.jsonl`)
    mkdirSync(join(file, '..'), { recursive: true })
    const uuid = (name: string) => name.padEnd(13, '0')
    const line = (name, parent, type, content, more = {}) => ({
      parentUuid: parent && uuid(parent),
      uuid: uuid(name),
      type,
      message: { content, ...more },
      gitBranch: 'fix',
    })
    const answer = (name, parent, text) => line(name, parent, 'assistant', text, { stop_reason: 'end_turn' })
    let result
    const after = async (...lines) => (
      append(file, ...lines),
      (result = await readWhole(claudeReader, account, id, result))
    )

    await after(
      line('a1', null, 'user', '<b>One</b><system-reminder>injected</system-reminder>'),
      answer('a2', 'a1', '1'),
    )
    // The results of tools that run side by side branch too.
    const [call, output] = [
      (command) => [{ type: 'tool_use', name: 'Bash', input: { command } }],
      [{ type: 'tool_result' }],
    ]
    await after(
      line('b1', 'a2', 'user', 'Two'),
      line('b2', 'b1', 'assistant', call('x')),
      line('b3', 'b2', 'assistant', call('y')),
    )
    await after(
      line('b4', 'b3', 'user', output),
      line('b5', 'b2', 'user', output),
      line('b6', 'b5', 'user', '[Request interrupted by user]'),
    )
    const one = turn('<b>One</b>', '1')
    const two = ['started', 'user: Two', 'command: x', 'command: y', 'interrupted']
    expect(result).toMatchObject({ restarts: 0, lines: [...one, ...two], facts: { branch: 'fix' } })

    await after(line('c0', 'a2', 'system', ''))
    await after(line('c1', 'c0', 'user', 'Three'), answer('c2', 'c1', '3'))
    expect(result).toMatchObject({ restarts: 1, lines: [...one, ...turn('Three', '3')] })
    await after(line('d1', 'b6', 'user', 'Four'), answer('d2', 'd1', '4'), {
      type: 'continued-in',
      continuedInSessionId: 'next',
    })
    expect(result).toMatchObject({
      restarts: 1,
      lines: [...one, ...two, ...turn('Four', '4')],
      facts: { continuedIn: 'next' },
    })

    writeFileSync(file, readFileSync(file, 'utf8').replace('One', 'A longer first'))
    await after(line('e1', 'd2', 'user', 'What is a <system-reminder> for?'))
    expect(result.lines.at(-1)).toBe('user: What is a <system-reminder> for?')
    expect(result).toMatchObject({ restarts: 1, facts: { title: '<b>A longer first</b>', continuedIn: null } })
  })
})

describe('Gemini CLI', () => {
  test('gives each message once, without what was rewound, and with turns that it took back itself', async () => {
    const [chat, ...others] = await readAll(geminiReader, recordedAccount('gemini'))
    const apples = APPLES.with(2, 'command: printf tool-%s-output 42')
    expect(chat.lines).toEqual([
      ...apples,
      ...PEARS,
      ...FAILED_AND_INTERRUPTED,
      ...PLUMS,
      ...turn('Dry the figs', 'Figs dried'),
    ])
    expect([chat.facts, others]).toMatchObject([{ title: 'Plant the apples', folder: '/project' }, []])
  })

  test('survives cut, garbled and unknown lines', async () => {
    const account = recordedAccount('gemini')
    await expectToSurviveAnyLines(geminiReader, account, (await readAll(geminiReader, account))[0].id)
  })

  test('reads the one document of an older version, and knows whose a sub-agent is', async () => {
    const account = accountAt(tempFolder())
    const chats = join(account.path, 'tmp', 'p', 'chats')
    mkdirSync(join(chats, 'aaaaaaaa-1'), { recursive: true })
    const messages = [
      { id: '1', type: 'user', content: 'Hello' },
      { id: '2', type: 'gemini', content: 'Hi' },
    ]
    writeFileSync(
      join(chats, 'session-2025-aaaaaaaa.json'),
      JSON.stringify({ sessionId: 'aaaaaaaa-1', summary: 'A greeting', messages }, null, 2),
    )
    append(join(chats, 'aaaaaaaa-1', 'bbbbbbbb-2.jsonl'), { sessionId: 'bbbbbbbb-2', kind: 'subagent' }, ...messages)
    expect(await readWhole(geminiReader, account, 'aaaaaaaa-1')).toMatchObject({
      lines: turn('Hello', 'Hi'),
      facts: { title: 'A greeting', parentId: null, updatedAt: expect.any(Number) },
    })
    expect((await readWhole(geminiReader, account, 'bbbbbbbb-2')).facts.parentId).toBe('aaaaaaaa-1')
  })
})

describe('opencode', () => {
  const SHOWN = [...APPLES, ...PEARS, ...FAILED_AND_INTERRUPTED, ...PLUMS]

  test('gives what has not been undone, and leaves the database as it was', async () => {
    const account = recordedAccount('opencode')
    const before = readFileSync(join(account.path, 'opencode.db'))
    const [session, helper] = await readAll(opencodeReader, account)
    expect(session).toMatchObject({ lines: SHOWN, facts: { title: 'A loopback conversation', folder: '/project' } })
    expect([helper.lines, helper.facts.parentId]).toEqual([CHERRIES, session.id])
    expect(readFileSync(join(account.path, 'opencode.db')).equals(before)).toBe(true)
  })

  test('takes each part once it has settled, and starts again only after an undo', async () => {
    const account = recordedAccount('opencode')
    let [result] = await readAll(opencodeReader, account)
    const { id } = result
    const database = new Database(join(account.path, 'opencode.db')).exec('PRAGMA foreign_keys = OFF')
    let time = 2e12
    const write = (table, name, data, more = {}) =>
      insertRow(database, table, { id: name, session_id: id, time_created: 2e12, time_updated: ++time, data, ...more })
    const part = (name, data) => write('part', `prt_${name}`, data, { message_id: `msg_${name[0]}` })
    async function added() {
      const earlier = result
      result = await readWhole(opencodeReader, account, id, earlier)
      expect([result.restarts, result.listed.stamp === earlier.listed.stamp]).toEqual([0, false])
      return result.lines.slice(earlier.lines.length)
    }
    try {
      database.exec('UPDATE session SET revert = NULL')
      expect(await added()).toEqual(turn('Regretted prompt', 'Regretted answer'))
      write('message', 'msg_0', 'not JSON')
      write('message', 'msg_1', { role: 'user' })
      expect(await added()).toEqual([])
      part('1a', { type: 'text', text: 'Hello' })
      part('1b', { type: 'text', text: 'injected', synthetic: true })
      part('1c', '{')
      write('message', 'msg_2', { role: 'assistant' })
      part('2a', { type: 'text', text: 'Hal', time: { start: 1 } })
      expect(await added()).toEqual(['started', 'user: Hello'])
      part('2a', { type: 'text', text: 'Half no more', time: { start: 1, end: 2 } })
      expect(await added()).toEqual(['agent: Half no more'])
      write('message', 'msg_2', { role: 'assistant', finish: 'stop', time: { completed: 3 } })
      expect(await added()).toEqual(['done'])
      database.exec(`UPDATE session SET revert = '{"messageID":"msg_1"}'`)
      result = await readWhole(opencodeReader, account, id, result)
      expect([result.restarts, result.lines.at(-2)]).toEqual([1, 'agent: Regretted answer'])
    } finally {
      database.close()
    }
  })

  test.runIf(isLinux)('is read from inside a distro, where its locks work', async () => {
    const { path } = recordedAccount('opencode')
    const account = { host: { ...wsl().host, outsidePath: (inside) => inside }, path, sqliteBinding: null }
    const [{ id }] = await readAll(opencodeReader, accountAt(path))
    expect((await readWhole(opencodeReader, account, id)).lines).toEqual(SHOWN)
  })

  test('names a damaged database, which is not taken for an empty one', async () => {
    const account = recordedAccount('opencode')
    const path = join(account.path, 'opencode.db')
    writeFileSync(path, Buffer.alloc(statSync(path).size, 1))
    expect(await opencodeReader.list(account)).toEqual({
      conversations: [],
      unreadable: [{ path, cause: 'file is not a database' }],
    })
    await expect(opencodeReader.find(account, 'ses_1')).rejects.toThrow('not a database')
  })
})

test('an account that does not exist has no conversations, for each of the four readers', async () => {
  expect(READERS.map(({ agent }) => agent)).toEqual(['claude', 'codex', 'gemini', 'opencode'])
  const account = accountAt(join(tempFolder(), 'none'))
  for (const reader of READERS)
    expect([await reader.list(account), await reader.find(account, 'abc')]).toEqual([
      { conversations: [], unreadable: [] },
      null,
    ])
})

test.runIf(isPosix)('a folder on a disk that is not connected is named, and hides no other', async () => {
  const account = recordedAccount('claude')
  const path = join(account.path, 'projects', 'away')
  symlinkSync(join(account.path, 'nowhere'), path)
  const { conversations, unreadable } = await claudeReader.list(account)
  expect([conversations.length, unreadable]).toMatchObject([3, [{ path }]])
})

test('the accounts are those that the variables imply and the listed homes, each once', async () => {
  const [dataFolder, home, added] = [tempFolder(), tempFolder(), tempFolder()]
  const homes = [added, join(home, 'c')].map((path) => ({ hostId: 'local', path }))
  writeFileSync(join(dataFolder, 'homes.json'), JSON.stringify({ version: 1, homes }))
  const host = { ...accountAt('').host, userHome: async () => home }
  const found = await findAccounts(READERS, [{ host, env: { CODEX_HOME: join(home, 'c') }, dataFolder }])
  const pathsOf = (id) => found.flatMap(({ agent, account }) => (agent === id ? account.path : []))
  expect([pathsOf('codex'), pathsOf('claude'), pathsOf('gemini')[0], pathsOf('opencode')]).toEqual([
    [join(home, 'c'), added],
    [join(home, '.claude')],
    join(home, '.gemini'),
    [join(home, '.local', 'share', 'opencode')],
  ])
})
