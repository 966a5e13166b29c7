import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { plainLog } from '../../src/main/tasks/plain-log.ts'
import { testApp } from '../app/fixtures/test-app.ts'
import { trackPidIn } from '../process/fixtures/real-processes.ts'
import { node } from '../support/programs.ts'
import { isPosix } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { tender } from '../support/tender.ts'
import { until } from '../support/until.ts'
import { freePort, SERVER } from './fixtures/ports.ts'
import { testTasks } from './fixtures/test-tasks.ts'

test("a task that dies on a port names the task that holds it, and never gets its caller's port", async () => {
  const app = await testApp()
  const port = String(await freePort())
  const other = await app.workbench.openFolder(tempFolder('other'))
  const serve = ['node', '-e', `console.log(process.env.TENDER_PORT); net.createServer().listen(${port}, '127.0.0.1')`]
  await tender(['task', 'start', '--name', 'api', '--', ...serve], { ...app.env, TENDER_PORT: '1' }, other.path)
  await until(async () => (await app.tasks.status(other.id, 'api')).listeners.length > 0)
  expect(await app.tasks.logs(other.id, 'api')).toContain(`\n${other.port}\n`)
  await app.tender('task', 'start', '--name', 'web', '--', ...serve)
  await until(() => app.tasks.list(app.workspace.id)[0].lifecycle === 'failed')
  expect((await app.tender('task', 'status', 'web')).stdout).toContain(
    `Port ${port} was held by the task api, in ${other.name}.`,
  )
})

test.runIf(isPosix)(
  'what detaches late is listed while the task runs, after Start again and after a restart, and fails a stop',
  async () => {
    const first = await testApp()
    const { id, path } = first.workspace
    const command = node("waitFor('go'); if (!fs.existsSync('daemon')) detach('daemon'); stay()")
    await first.tender('task', 'start', '--name', 'web', '--', ...command)
    await first.leftovers.refresh()
    writeFileSync(join(path, 'go'), '')
    const { pid } = await trackPidIn(join(path, 'daemon'))
    await until(() => first.leftovers.current.some((one) => one.pid === pid && one.taskOf === path))

    await first.tasks.restart(first.workspace, 'web')
    expect((await first.tasks.status(id, 'web')).detached).toEqual([pid])
    const app = await first.restart()
    expect(await app.tender('task', 'stop', 'web')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`process ${pid}`),
    })
    await app.tasks.restart(app.workspace, 'web')
    expect(await app.tasks.logs(id, 'web')).toContain('without the variables of the shell')
  },
)

test('a stop during a restart is not dropped, and a second restart is the same one', async () => {
  const { tasks, workspace, start, shown } = await testTasks()
  await start(node("fs.appendFileSync('starts', '.'); stay()"))
  const starts = join(workspace.path, 'starts')
  await until(() => existsSync(starts) && readFileSync(starts, 'utf8'))
  const restart = () => tasks.restart(workspace, 'web')
  await Promise.all([restart(), tasks.stop(workspace.id, 'web')])
  expect(shown().lifecycle).toBe('exited')
  await Promise.all([restart(), restart()])
  await until(() => readFileSync(starts, 'utf8') === '..')
})

test("Python's print reaches the log at once", async () => {
  const { start, logs, env } = await testTasks()
  expect(env).not.toHaveProperty('PYTHONUNBUFFERED')
  await start(['python3', '-c', 'import time; print("up" * 2); time.sleep(600)'])
  await until(async () => (await logs()).includes('upup'))
})

test('a server that answers is not asked at every look', async () => {
  const { start, shown, touch, workspace, run } = await testTasks({ times: { intervalMs: 100_000 } })
  const port = await freePort()
  touch('listen')
  await start([process.execPath, SERVER, String(port), '127.0.0.1'], `http://127.0.0.1:${port}/`)
  await until(() => shown().health.state === 'healthy')
  const asked = () => readFileSync(join(workspace.path, 'asked'), 'utf8')
  const [before, listeners] = [asked(), vi.spyOn(run.hosts.local, 'listeners')]
  await until(() => listeners.mock.calls.length >= 3)
  expect(asked()).toBe(before)
})

test('a progress line keeps its last form, and the blank lines that cleared a screen become one', () => {
  expect(plainLog('10%\r50%\r100%\r\nA\x1b[2K\x1b[1GB\n')).toBe('100%\nB\n')
  expect(plainLog(`start${'\r\n'.repeat(40)}\x1b[1;1H\x1b[0J  \x1b[32mVITE\x1b[39m ready\n`)).toBe(
    'start\n\n  VITE ready\n',
  )
})
