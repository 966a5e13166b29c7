import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testApp } from '../app/fixtures/test-app.ts'
import { hermeticEnv } from '../support/hermetic-env.ts'
import { node } from '../support/programs.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { tender } from '../support/tender.ts'
import { until } from '../support/until.ts'
import { freePort, SERVER } from '../tasks/fixtures/ports.ts'
import { STOPPED } from '../tasks/fixtures/test-tasks.ts'

test('a server is started, waited for, listed and stopped, and only healthy counts as ready', async () => {
  const [{ workspace, env }, port] = await Promise.all([testApp(), freePort()])
  const task = (...args: string[]) => tender(['task', ...args], env, workspace.path)
  const url = `http://127.0.0.1:${port}/`
  const command = [process.execPath, SERVER, String(port), '127.0.0.1']

  const started = await task('start', '--name', 'web', '--health', url, '--', ...command)
  expect(started).toMatchObject({ code: 0, stdout: expect.stringContaining('Not ready: connection refused.') })
  expect(await task('status', 'web', '--wait', '0.1')).toMatchObject({ code: 1 })

  const waiting = task('status', 'web', '--wait', '60', '--json')
  writeFileSync(join(workspace.path, 'listen'), '')
  expect((await waiting).code).toBe(0)
  expect(JSON.parse((await waiting).stdout)).toEqual({
    name: 'web',
    detached: [],
    pid: expect.any(Number),
    lifecycle: 'running',
    exitCode: null,
    signal: null,
    startedAt: expect.any(String),
    endedAt: null,
    health: { state: 'healthy', url, checkedAt: expect.any(String), httpStatus: 200, cause: null },
    listeners: [{ pid: expect.any(Number), address: '127.0.0.1', port }],
    summary: `Ready: ${url} answered 200.`,
  })
  expect((await task('list')).stdout).toMatch(new RegExp(`\nweb +running +healthy +\\d+ +127.0.0.1:${port}\n`))

  expect(await task('stop', 'web')).toMatchObject({ code: 0 })
  const [ended, logs] = await Promise.all([task('status', 'web', '--wait', '600', '--json'), task('logs', 'web')])
  expect([ended.code, JSON.parse(ended.stdout)]).toMatchObject([1, { lifecycle: 'exited', health: null }])
  expect(logs.stdout).toMatch(new RegExp(`Started: .*\nlistening\n.*${STOPPED} after a stop\\.\n$`))
})

test("a task gets its caller's folder and variables, in the caller's pane's workspace", async () => {
  const { workspace, env, tasks } = await testApp()
  const elsewhere = join(tempFolder(), 'sub folder')
  mkdirSync(elsewhere)
  const command = node('console.log(process.env.PORT, ...args, process.cwd()); stay()', '--json')
  const args = ['task', 'start', '--name', 'web', '--', ...command]
  const inPane = { ...env, TENDER_WORKSPACE: workspace.id, PORT: '1' }
  expect(await tender(args, inPane, elsewhere)).toMatchObject({ code: 0 })
  await until(async () => (await tasks.logs(workspace.id, 'web')).includes(`\n1 --json ${elsewhere}\n`))
  const [inside, outside] = await Promise.all(
    [inPane, env].map((variables) => tender(['task', 'status', 'web'], variables, elsewhere)),
  )
  expect(inside).toMatchObject({ code: 0, stdout: expect.stringContaining('It has no health check.') })
  expect(outside).toMatchObject({ code: 1, stderr: expect.stringContaining('is in no workspace') })
})

test('a command that fails at once fails the start', async () => {
  const { workspace, env } = await testApp({ times: { firstCheckMs: 60_000 } })
  const args = [
    'task',
    'start',
    '--name',
    'web',
    '--health',
    `http://[::1]:${await freePort()}`,
    '--',
    ...node('process.exit(1)'),
  ]
  expect(await tender(args, env, workspace.path)).toMatchObject({ code: 1, stdout: expect.stringMatching('code 1') })
})

test.each([
  [['list'], 1, 'Tender is not running'],
  [['start', '--name', '../x', '--', 'true'], 2, 'A task name'],
  [['start', '--name', 'web', '--health', 'http://127.0.0.1:1/?a', '--', 'true'], 2, 'query'],
  [['start', '--name', 'web'], 2, 'command'],
  [['status', 'web', '--wait', 'soon'], 2, 'seconds'],
])('with no app, tender task %j exits %i, says why and writes nothing', async (args, code, reason) => {
  const folder = tempFolder()
  const outcome = await tender(['task', ...args], hermeticEnv({ TENDER_DATA_DIR: folder }))
  expect(outcome).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(reason) })
  expect(readdirSync(folder)).toEqual([])
})
