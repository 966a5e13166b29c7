import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { codexAccount, filesHolding } from '../history/fixtures/histories.ts'
import { hermeticEnv } from '../support/hermetic-env.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { tender, tenderEnv } from '../support/tender.ts'

const CONTROL = /[\0-\x08\x0b-\x1f\x7f-\x9f]/

function user() {
  const account = codexAccount()
  const env = tenderEnv({ env: hermeticEnv({ CODEX_HOME: account.path }) })
  return { account, data: env.TENDER_DATA_DIR, history: (...args) => tender(['history', ...args], env, account.path) }
}

test('search and show need no app, and print no control character', async () => {
  const { account, history, data } = user()
  const at = Date.UTC(2026, 0, 2)
  const hostile = 'Use \x1b]52;c;eA==\x07the\x9b2J retry\r\nnow\x7f'
  const talk = account.add(['Mend the \x1b[2Jupload', hostile], { at, cwd: account.path })
  talk.write('response_item', {
    type: 'function_call',
    name: 'exec_command',
    call_id: 'a',
    arguments: '{"cmd":"echo ```"}',
  })
  account.add(['Another retry'], { cwd: join(tempFolder(), 'gone\x1b[2J') })

  const json = await history('search', 'RETRY', 'mend', '--folder', '.', '--agent', 'codex', '--json')
  const facts = {
    id: talk.id,
    agent: 'codex',
    account: account.path,
    title: expect.stringMatching(/^Mend the/),
    folder: account.path,
    folderExists: true,
    branch: 'main',
    updatedAt: new Date(at).toJSON(),
  }
  expect(JSON.parse(json.stdout)).toEqual([{ ...facts, snippet: expect.stringContaining('retry now') }])
  const latest = await history('search', '--limit', '1', '--json')
  expect(JSON.parse(latest.stdout)).toMatchObject([{ title: 'Another retry', folderExists: false, snippet: null }])
  const list = await history('search', 'retry')
  expect(list.stdout).toContain(`${talk.id}  Mend the`)

  // An update reads no passage, so this damage is met only by the command's question.
  new Database(join(data, 'history.sqlite')).exec(`UPDATE passages SET entries = '[{'`).close()
  const markdown = await history('show', talk.id.slice(0, 8))
  expect(markdown.stdout).toMatch(
    /^# Mend the[^]*## User\n\nMend[^]*## Codex\n\nUse .*retry\nnow.\n\n````sh\necho ```\n````\n/,
  )
  const whole = await history('show', talk.id, '--json')
  expect(JSON.parse(whole.stdout)).toMatchObject({
    ...facts,
    entries: [{ kind: 'user', at: facts.updatedAt }, { kind: 'agent', text: hostile }, { kind: 'command' }],
  })
  for (const outcome of [json, latest, list, markdown, whole])
    expect(outcome).toMatchObject({ code: 0, stderr: '', stdout: expect.not.stringMatching(CONTROL) })
})

test('no hit is a success, and a wrong call or id says what is wrong', async () => {
  const { history } = user()
  expect(await history('search', '--json', '--', '-x', '"')).toMatchObject({ code: 0, stdout: '[]\n' })
  expect(await history('search', '--agent', 'eliza')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('codex'),
  })
  expect(await history('show', 'abc')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('no conversation'),
  })
})

test('with the setting off, the command deletes the index and says how to turn it on', async () => {
  const { account, history, data } = user()
  account.add(['zqxsecret'])
  await history('search')
  expect(filesHolding(data, 'zqx')).toEqual(['history.sqlite'])
  writeFileSync(join(data, 'settings.json'), '{ "historyIndex": false }')
  expect(await history('search')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('historyIndex'),
  })
  expect(filesHolding(data, 'zqx')).toEqual([])
})
