import { expect, test } from 'vitest'
import { recordedAccount } from '../conversations/fixtures/accounts.ts'
import { codexAccount, DAY_MS, filler, testIndex } from './fixtures/histories.ts'

test('a hit holds all the words, anywhere in the conversation, and nothing that was injected or printed by a tool', async () => {
  const account = codexAccount()
  const apart = account.add(['Look at the upload', filler(1, 2000), 'and then', 'The retry is mended'])
  const one = account.add(['Only the upload here', 'Yes'])
  const item = (payload) => one.write('response_item', payload)
  const text = (text) => [{ type: 'input_text', text }]
  item({ type: 'message', role: 'user', content: text('<environment_context>injected</environment_context>') })
  item({ type: 'message', role: 'developer', content: text('instructed') })
  item({ type: 'function_call', name: 'exec_command', call_id: 'a', arguments: '{"cmd":"cargo clippy"}' })
  item({ type: 'function_call_output', call_id: 'a', output: 'printed' })
  item({
    type: 'custom_tool_call',
    name: 'apply_patch',
    call_id: 'b',
    input: '*** Begin Patch\n*** Add File: src/netIo.rs\n+patched',
  })
  account.add(['上传重 and 传重试', 'handleUploadFailureWithBackup'])
  const long = account.add(['请看上传重试', 'handleUploadFailureWithBackoff'])
  const { update, ids, hits } = testIndex([account])
  await update()

  expect(await ids('RETRY uplo')).toEqual([apart.id])
  expect(await ids('retry only')).toEqual([])
  for (const word of ['injected', 'environment_context', 'instructed', 'printed', 'patched'])
    expect(await ids(word)).toEqual([])
  expect(await ids('clippy netio.rs')).toEqual([one.id])
  expect(await ids('上传重试')).toEqual([long.id])
  expect(await ids('handleuploadfailurewithbackoff')).toEqual([long.id])
  expect(await ids('"retry" (mended) -upload *')).toEqual([apart.id])
  expect(await ids('retry OR only')).toEqual([])
  const [{ snippet }] = await hits('mended retry')
  expect(snippet.marks.map(({ start, end }) => snippet.text.slice(start, end))).toEqual(['retry', 'mended'])
})

test("a snippet has none of Markdown's marks, but keeps a command's, and those around a word that was asked for", async () => {
  const account = codexAccount()
  const one = account.add(['Hello', '## Result\n\n**Uploads** retry in `post`, as [told](https://example.com/manual).'])
  account.add(['Again', 'Yes']).write('response_item', {
    type: 'function_call',
    name: 'exec_command',
    call_id: 'a',
    arguments: '{"cmd":"echo `whoami`"}',
  })
  const { update, hits } = testIndex([account])
  await update()

  const [{ conversation, snippet }] = await hits('retry')
  expect([conversation.id, snippet.text]).toEqual([one.id, 'Hello Result Uploads retry in post, as told.'])
  expect(snippet.marks.map(({ start, end }) => snippet.text.slice(start, end))).toEqual(['retry'])
  expect((await hits('manual'))[0].snippet.text).toContain('example.com/manual')
  expect((await hits('whoami'))[0].snippet.text).toContain('echo `whoami`')
})

test('hits come by title, then by how close and whole the words are, and then by age', async () => {
  const account = codexAccount()
  const add = (messages, days) => account.add(messages, { at: Date.now() - days * DAY_MS }).id
  const expected = [
    add(['Mend the upload retry', 'Done'], 400),
    add(['Hello', 'The upload retry is mended'], 100),
    add(['Hello', 'The upload retry is mended'], 200),
    add(['Hello', `upload ${filler(1, 100)} retry`], 150),
    add(['Hello', `upload ${filler(1, 400)}`, 'retry'], 20),
    add(['Hello', `uploader ${filler(1, 400)}`, 'retrying'], 10),
  ]
  const { update, ids, index } = testIndex([account])
  await update()
  expect(await ids('upload retry')).toEqual(expected)
  expect(await ids('upload retry', { limit: 2 })).toEqual(expected.slice(0, 2))
  expect(await ids('')).toEqual([5, 4, 1, 3, 2, 0].map((at) => expected[at]))
  const hasMore = async (limit) => (await index.search({ query: 'upload', limit })).hasMore
  expect([await hasMore(5), await hasMore(6)]).toEqual([true, false])
})

test('filters, projects and ids: a project has its worktrees, and a sub-agent counts for its parent', async () => {
  const account = codexAccount()
  const inRepo = account.add(['one'], { cwd: '/code/app', at: Date.now() - 9 * DAY_MS })
  const inside = account.add(['two'], { cwd: '/code/app/web', at: Date.now() - 8 * DAY_MS })
  const worktree = account.add(['three'], { cwd: '/code/app.worktrees/fix' })
  account.add(['four'], { cwd: '/code/apple', at: Date.now() - 7 * DAY_MS })
  const source = { subagent: { thread_spawn: { parent_thread_id: inRepo.id } } }
  const helper = account.add(['Count them', 'Nine cherries'], {
    meta: { source },
    id: 'abcdef01-0000-4000-8000-000000000000',
  })
  account.add([])
  const { update, ids, hits, index } = testIndex([account])
  await update()

  expect(await ids('')).toHaveLength(4)
  expect(await ids('', { folders: ['/code/app'] })).toEqual([worktree.id, inside.id, inRepo.id])
  expect(await ids('', { folders: ['/code/app.worktrees/fix/'] })).toEqual([worktree.id])
  expect(await ids('t', { since: Date.now() - 2 * DAY_MS })).toEqual([worktree.id])
  expect([await ids('two', { agent: 'codex' }), await ids('two', { agent: 'claude' })]).toEqual([[inside.id], []])
  expect((await index.projects()).map(({ folder, conversations }) => [folder, conversations])).toEqual([
    ['/code/app', 2],
    ['/code/apple', 1],
    ['/code/app/web', 1],
  ])
  expect(await hits('one cherries')).toMatchObject([{ conversation: { id: inRepo.id } }])
  expect(await hits('cherries')).toMatchObject([
    { conversation: { id: inRepo.id }, openAt: { conversation: { id: helper.id } } },
  ])
  expect((await index.find('00000002')).conversation.id).toBe(inside.id)
  await expect(index.find('0000')).rejects.toThrow('More than one conversation')
  await expect(index.find('%')).rejects.toThrow('There is no conversation')
})

test('a transcript opens at the match, and its pages hold every entry once', async () => {
  const account = codexAccount()
  const said = Array.from({ length: 200 }, (_, at) => `${at === 120 ? 'needle' : 'hay'} ${filler(at, 200)}`)
  account.add(said)
  const { update, hits, index } = testIndex([account])
  await update()
  const [{ openAt }] = await hits('needle')
  const page = (passage, direction) => index.transcript({ conversation: openAt.conversation, passage, direction })
  const pages = [await page(openAt.passage, 'around')]
  expect(JSON.stringify(pages[0].passages.find(({ number }) => number === openAt.passage))).toContain('needle')
  while (pages[0].earlier) pages.unshift(await page(pages[0].earlier, 'earlier'))
  while (pages.at(-1).later) pages.push(await page(pages.at(-1).later, 'later'))
  expect(pages.flatMap(({ passages }) => passages.flatMap(({ entries }) => entries.map(({ text }) => text)))).toEqual(
    said,
  )
  expect(Math.max(...pages.map((one) => JSON.stringify(one).length))).toBeLessThan(80_000)
  expect((await page(9999, 'around')).later).toBeNull()
})

test('a search that a newer one has overtaken is not run', async () => {
  const account = codexAccount()
  account.add(['upload'])
  const { update, index } = testIndex([account])
  await update()
  const answers = await Promise.all(['u', 'up', 'upl'].map((query) => index.search({ query, limit: 9 })))
  expect(answers.map((answer) => answer?.hits.length ?? null)).toEqual([null, null, 1])
})

test('what the real Claude Code, Gemini CLI and opencode wrote is found, at its current branch', async () => {
  const agents = ['claude', 'gemini', 'opencode'] as const
  const named = (agent) => ({ named: { agent, account: { hostId: 'local', path: recordedAccount(agent).path } } })
  const { update, hits } = testIndex(agents.map(named))
  expect(await update()).toEqual([])
  const agentsWith = async (query) => (await hits(query)).map(({ conversation }) => conversation.agent).sort()
  expect(await agentsWith('apples planted notes.txt plums')).toEqual(agents)
  expect(await agentsWith('nine cherries')).toEqual(['claude', 'opencode'])
  for (const word of ['regretted', 'injected', 'tool-42-output']) expect(await agentsWith(word)).toEqual([])
})
