import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { createServer, type RequestListener } from 'node:http'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { isUp } from '../../src/shared/tasks.ts'
import { taskSummary } from '../../src/shared/words/tasks.ts'
import { host } from '../process/fixtures/real-processes.ts'
import { hostsWith, testRun } from '../process/fixtures/test-run.ts'
import { run } from '../support/child.ts'
import { defer } from '../support/clean-up.ts'
import { IDLE, node, spawning } from '../support/programs.ts'
import { isPosix } from '../support/systems.ts'
import { until } from '../support/until.ts'
import { freePort, SERVER } from './fixtures/ports.ts'
import { type TasksFixture, testTasks } from './fixtures/test-tasks.ts'

interface Serving extends TasksFixture {
  path?: string
  address?: string
  origin?: string
}

/** A task whose server, a child of its first process, has not begun to listen. */
async function server({ path = '/', address = '127.0.0.1', origin = 'http://127.0.0.1', ...fixture }: Serving = {}) {
  const [app, port] = await Promise.all([testTasks(fixture), freePort()])
  const command = node(spawning([process.execPath, SERVER, String(port), address]))
  const begin = () => app.tasks.start(app.workspace, { name: 'web', command, healthUrl: `${origin}:${port}${path}` })
  async function listen() {
    app.touch('listen')
    await until(async () => (await app.logs()).includes('\nlistening'))
  }
  return { ...app, port, begin, listen }
}

async function listening(options?: Serving) {
  const app = await server(options)
  await app.begin()
  await app.listen()
  return { ...app, task: await app.status() }
}

async function stranger(port: number, address: string, answer: RequestListener = (_, response) => response.end()) {
  const other = createServer(answer).listen(port, address)
  await once(other, 'listening')
  defer(() => other.close().closeAllConnections())
  return other
}

test('a task with no listener is running, and unreachable', async () => {
  const { start } = await testTasks()
  const task = await start(IDLE, `http://127.0.0.1:${await freePort()}/`)
  expect(task).toMatchObject({ lifecycle: 'running', health: { state: 'unreachable', cause: 'refused' } })
  expect(Date.parse(task.health?.checkedAt ?? '')).toBeGreaterThanOrEqual(Date.parse(task.startedAt))
  expect(taskSummary(task)).toBe('Not ready: connection refused. The task listens on no port.')
  expect(isUp(task)).toBe(false)
})

test('a delayed listener turns healthy without being asked, and a 500 shows at the next reading', async () => {
  const { begin, listen, shown, status, touch, port } = await server()
  expect((await begin()).health?.state).toBe('unreachable')
  await listen()
  await until(() => shown()?.health?.state === 'healthy')
  expect(shown()).toMatchObject({ health: { httpStatus: 200 }, listeners: [{ address: '127.0.0.1', port }] })

  touch('broken')
  const task = await status()
  expect(task.health).toMatchObject({ state: 'listening', httpStatus: 500, cause: null })
  expect(isUp(task)).toBe(false)
  expect(JSON.stringify(task)).not.toContain('secret')
})

test('a start stays checking while a server comes up, and reports its first answer', async () => {
  const { begin, shown, touch } = await server({ times: { firstCheckMs: 60_000 } })
  const started = begin()
  await until(() => shown()?.health?.state === 'checking')
  touch('listen')
  expect((await started).health?.state).toBe('healthy')
})

test('a redirect is not followed', async () => {
  const { task, workspace } = await listening({ path: '/redirect' })
  expect(task.health).toMatchObject({ state: 'listening', httpStatus: 302 })
  expect(readFileSync(join(workspace.path, 'asked'), 'utf8')).toMatch(/^(\/redirect\n)+$/)
})

test.each(['/hang', '/drip'])('a server that never finishes its answer (%s) times out', async (path) => {
  const { task } = await listening({ path, times: { probeMs: 200 } })
  expect(task.health).toMatchObject({ state: 'unreachable', cause: 'timed out', httpStatus: null })
})

test('a body is never waited for', async () => {
  expect((await listening({ path: '/endless' })).task.health?.state).toBe('healthy')
})

test('an answer in another protocol is not HTTP', async () => {
  expect((await listening({ path: '/garbage' })).task.health).toMatchObject({ state: 'unreachable', cause: 'not HTTP' })
})

test('a server with a certificate of its own making is healthy', async () => {
  const { begin, listen, status, workspace } = await server({ origin: 'https://localhost' })
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=dev -keyout server.pem -out server.pem'
  expect(await run('openssl', request.split(' '), { cwd: workspace.path })).toMatchObject({ code: 0 })
  await begin()
  await listen()
  expect((await status()).health?.state).toBe('healthy')
})

test('an exit before ready is reported by the start, with no health', async () => {
  const { start } = await testTasks({ times: { firstCheckMs: 60_000 } })
  const task = await start(node('process.exit(3)'), `http://127.0.0.1:${await freePort()}/`)
  expect(task).toMatchObject({ lifecycle: 'failed', exitCode: 3, health: null, endedAt: expect.any(String) })
})

test('an exit wins against a probe that is answered after it', async () => {
  const { begin, listen, status, tasks, shown, touch, workspace, run: tender } = await server({ path: '/held' })
  await begin()
  await listen()
  const seen: unknown[] = []
  tasks.on('change', () => seen.push(shown()?.health?.state))
  const reading = status()
  await until(() => existsSync(join(workspace.path, 'asked')))
  await host.signal([tender.children.living[0]!.record.leader], 'SIGKILL')
  touch('answer')
  expect(await reading).toMatchObject({ lifecycle: 'failed', signal: isPosix ? 'SIGKILL' : null, health: null })
  expect(seen).not.toContain('healthy')
})

test('a stranger on the port never makes the task healthy', async () => {
  const [{ start }, port] = await Promise.all([testTasks(), freePort()])
  await stranger(port, '127.0.0.1')
  const task = await start(IDLE, `http://127.0.0.1:${port}/`)
  expect(task.health).toMatchObject({ state: 'unreachable', cause: 'another process', httpStatus: null })
  expect(taskSummary(task)).toContain(`another process answers on 127.0.0.1:${port}`)
})

test('a stranger on one address of localhost is named, though the task answers on the other', async () => {
  const { port, status } = await listening({ address: '::1', origin: 'http://localhost' })
  expect((await status()).health?.state).toBe('healthy')
  await stranger(port, '127.0.0.1')
  expect((await status()).health?.cause).toBe('another process')
})

test("a stranger's answer is not the task's, though the task holds the port by the time that it arrives", async () => {
  const { begin, listen, touch, port } = await server()
  touch('broken')
  const other = await stranger(port, '127.0.0.1', async (_, response) => {
    other.close()
    await listen()
    response.end()
  })
  expect((await begin()).health).toMatchObject({ state: 'listening', httpStatus: 500 })
})

test('a server on IPv6 only is shown where it really listens', async () => {
  const { task, port } = await listening({ address: '::1' })
  expect(task.health?.cause).toBe('refused')
  expect(taskSummary(task)).toContain(`listens on [::1]:${port}, not 127.0.0.1:${port}`)
})

test('a server on every address is healthy on 127.0.0.1', async () => {
  expect((await listening({ address: '::' })).task.health?.state).toBe('healthy')
})

test('a task with no check has no health, and shows only the ports that it really holds', async () => {
  const { start } = await testTasks()
  const task = await start([...IDLE, '--port', '3000'])
  expect(task).toMatchObject({ lifecycle: 'running', health: null, listeners: [] })
  expect(taskSummary(task)).not.toMatch(/ready/i)
})

test('an answer that cannot be traced to the task is not healthy', async () => {
  const hosts = hostsWith({ listeners: () => Promise.reject(new Error('no table')) })
  const { task } = await listening({ run: await testRun({ hosts }) })
  expect(task.health).toMatchObject({ state: 'unreachable', cause: 'not checked' })
})
