import { appendFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { run } from '../support/child.ts'
import { writeConversations } from '../support/conversations.ts'
import { tempFolder } from '../support/temp-folder.ts'

const line = (type: string, payload: object) => `${JSON.stringify({ timestamp: new Date(), type, payload })}\n`
const source = (path: string) => JSON.stringify(new URL(`../../src/main/${path}`, import.meta.url).href)

/** In a process of its own, so that the memory is the follower's. It counts the bytes that each look reads. */
const FOLLOWER = `
  import { appendFileSync, readFileSync } from 'node:fs'
  import { installationAt } from ${source('app/installation.ts')}
  import { ConversationThread } from ${source('conversations/conversation-thread.ts')}
  import { systemHosts } from ${source('hosts/hosts.ts')}
  const { ref, bundle, file, additions } = JSON.parse(process.argv[2])
  const bytesRead = (task) => Number(/rchar: (\\d+)/.exec(readFileSync('/proc/self/' + task + 'io', 'utf8'))[1])
  const thread = new ConversationThread({ hosts: systemHosts(), log: console.error }, installationAt(bundle))
  const alive = setInterval(() => {}, 1000)
  const following = thread.follow(ref, () => {})
  const looks = []
  for (const addition of ['', ...additions]) {
    const before = bytesRead('')
    if (addition) appendFileSync(file, addition)
    looks.push({ state: await following.refresh(), bytes: bytesRead('') - before })
  }
  const peakBytes = 1024 * /VmHWM:\\s*(\\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]
  console.log(JSON.stringify({ looks, peakBytes, bytesOnMainThread: bytesRead('task/' + process.pid + '/') }))
  clearInterval(alive)
  await thread.close()`

async function follow(home: string, { id, path }, additions: string[]) {
  const script = join(tempFolder(), 'follow.mjs')
  appendFileSync(script, FOLLOWER)
  const ref = { agent: 'codex', account: { hostId: 'local', path: home }, id }
  const job = { ref, bundle: join(import.meta.dirname, '../../out/main'), file: path, additions }
  const { stdout, stderr } = await run(process.execPath, [script, JSON.stringify(job)])
  expect(stderr).toBe('')
  return JSON.parse(stdout)
}

test('a turn of 1 GB with one giant line is followed in bounded memory, off the main thread, and never read twice', async () => {
  const home = tempFolder()
  const [conversation] = writeConversations(home, { count: 1, cwd: home })
  const write = (text: string, times = 1) =>
    Array.from({ length: times }, () => appendFileSync(conversation.path, text))
  const prompt = (message: string) =>
    line('event_msg', { type: 'task_started' }) + line('event_msg', { type: 'user_message', message })
  const answer = (text: string) => line('response_item', { type: 'message', role: 'assistant', content: [{ text }] })
  const done = line('event_msg', { type: 'task_complete' })
  write(prompt('A long job'))
  write(
    (
      line('response_item', { type: 'function_call_output', output: 'x'.repeat(45_000) }) + answer('y'.repeat(5000))
    ).repeat(200),
    60,
  )
  write('{"type":"response_item","payload":{"type":"message","role":"assistant","content":[{"text":"')
  write('z'.repeat(1e7), 45)
  write('"}]}}\n')
  expect(statSync(conversation.path).size).toBeGreaterThan(1e9)

  const first = await follow(home, conversation, [answer('At last') + done, prompt('A short job')])
  expect(first.looks.map(({ state }) => state)).toMatchObject([
    { title: 'Conversation 0', lastPrompt: 'A long job', turn: { outcome: 'running' } },
    { lastMessage: 'At last', turn: { outcome: 'done' } },
    { lastPrompt: 'A short job', lastMessage: null },
  ])
  expect(first.peakBytes).toBeLessThan(300e6)
  expect(first.bytesOnMainThread).toBeLessThan(20e6)
  expect(first.looks[2].bytes).toBeLessThan(20_000)

  // With a short last turn, only the two ends are read.
  const second = await follow(home, conversation, [])
  expect(second.looks[0].state).toMatchObject({ title: 'Conversation 0', lastPrompt: 'A short job' })
  expect(second.looks[0].bytes).toBeLessThan(5e6)
})
