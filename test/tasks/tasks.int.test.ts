import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Shutdown } from '../../src/main/process/shutdown.ts'
import { joinCommandLine } from '../../src/shared/command-line.ts'
import { hasEnded } from '../../src/shared/tasks.ts'
import { taskSummary } from '../../src/shared/words/tasks.ts'
import { isAlive, kill, trackPidIn } from '../process/fixtures/real-processes.ts'
import { HOPELESS, hostsWith, testRun } from '../process/fixtures/test-run.ts'
import { IDLE, node, nodeJob, spawning, STUBBORN, writeProgram } from '../support/programs.ts'
import { isPosix } from '../support/systems.ts'
import { until } from '../support/until.ts'
import { folderWorkspace, testTasks } from './fixtures/test-tasks.ts'

const TOUCH = node("fs.writeFileSync('ran', '')")

test('a log holds both outputs as plain text, between a start line and an exit line', async () => {
  const { start, shown, logs } = await testTasks()
  const command = node(String.raw`print('\x1b[31m<b>é\x1b[0m\r\n'); process.stderr.write('oops'); process.exitCode = 2`)
  await start(command)
  await until(() => shown()?.lifecycle === 'failed')
  const [first, ...rest] = (await logs()).split('\n')
  expect(/^\[tender\] \S+Z Started: (.*)/.exec(first)[1]).toBe(joinCommandLine(command))
  expect(rest).toEqual(['<b>é', 'oops', expect.stringMatching(/^\[tender\] \S+Z Exited with code 2\.$/), ''])
})

test('arguments reach the program as they are, and a relative program is found in the task folder', async () => {
  const { tasks, workspace, shown, logs } = await testTasks()
  writeProgram(workspace.path, 'say it', "for (const arg of args) print('[' + arg + ']')")
  await tasks.start(workspace, { name: 'web', command: ['./say it', '$HOME; x', '', '*'] })
  await until(() => shown()?.lifecycle === 'exited')
  expect(await logs()).toContain('\n[$HOME; x][][*]\n')
})

test('a stop ends the jobs of a task too, and is no failure', async () => {
  const { start, tasks, workspace, run } = await testTasks()
  await start(node(spawning(nodeJob('job', STUBBORN))))
  const stubborn = await trackPidIn(join(workspace.path, 'job'))
  expect(await tasks.stop(workspace.id, 'web')).toMatchObject({
    lifecycle: 'exited',
    signal: isPosix ? 'SIGTERM' : null,
  })
  expect(await isAlive(stubborn)).toBe(false)
  expect(await run.records()).toEqual([])
})

test.runIf(isPosix)('a stop leaves a detached process alone, and says that it lives on', async () => {
  const { start, tasks, workspace, status } = await testTasks()
  await start(node("detach('daemon'); stay()"))
  const daemon = await trackPidIn(join(workspace.path, 'daemon'))
  const summary = taskSummary(await tasks.stop(workspace.id, 'web'))
  expect(summary).toContain(`Still running, detached from it: process ${daemon.pid}.`)
  await kill(daemon)
  expect(taskSummary(await status())).toBe('Exited on SIGTERM after a stop.')
})

test("a restart is a new process, with the first one's folder and variables", async () => {
  // First, so that it is removed last: Windows keeps a folder that a program runs in.
  const { path: cwd } = folderWorkspace()
  const { tasks, workspace, shown, logs } = await testTasks()
  const command = node('console.log(process.env.PORT, process.cwd()); stay()')
  const { pid } = await tasks.start(workspace, { name: 'web', command, cwd, env: { PORT: '1' } })
  await tasks.restart(workspace, 'web')
  expect(shown()?.pid).not.toBe(pid)
  await until(async () => (await logs()).includes(`\n1 ${cwd}\n`))
})

test('a task that outlasts a stop stays stopping until it has really exited', async () => {
  const run = await testRun({ times: HOPELESS, hosts: hostsWith({ signal: async () => {} }) })
  const { start, tasks, workspace, shown } = await testTasks({ run })
  await start(IDLE)
  await expect(tasks.forget(workspace.id, 'web')).rejects.toThrow('has not ended yet')
  expect(shown()?.lifecycle).toBe('stopping')
  await kill(run.children.living[0]!.record.leader)
  await until(() => shown()?.lifecycle === 'exited')
  expect(await run.records()).toEqual([])
})

test('a name belongs to one living task in a workspace, and is free again once that has ended', async () => {
  const other = folderWorkspace()
  const { start, tasks, workspace, logs } = await testTasks()
  const starts = await Promise.allSettled([start(node("console.log('first'); stay()")), start(IDLE)])
  expect(starts).toMatchObject([
    { status: 'fulfilled' },
    { reason: { message: expect.stringMatching('still running') } },
  ])
  await tasks.start(other, { name: 'web', command: IDLE })
  await tasks.stop(workspace.id, 'web')
  await start(node(''))
  expect(await logs()).not.toContain('first')
})

test('a start that is refused runs nothing, and keeps the earlier task and its log', async () => {
  const { start, tasks, workspace, shown, logs } = await testTasks()
  await start(node("console.log('earlier')"))
  await until(() => shown()?.lifecycle === 'exited')
  await expect(start(TOUCH, 'http://127.0.0.1/')).rejects.toThrow('explicit port')
  await expect(tasks.start(workspace, { name: '../x', command: TOUCH })).rejects.toThrow('A task name')
  await expect(tasks.start(workspace, { name: 'web', command: [] })).rejects.toThrow('needs a command')
  await expect(tasks.start(workspace, { name: 'web', command: ['no-such'] })).rejects.toThrow('"no-such" was not found')
  expect(readdirSync(workspace.path)).toEqual([])
  expect(tasks.list()).toHaveLength(1)
  expect(await logs()).toContain('\nearlier\n')
})

test('a workspace that is forgotten during a start keeps no task, whether that start succeeds or fails', async () => {
  const { start, tasks, workspace, run } = await testTasks()
  for (const command of [IDLE, ['no-such']]) {
    await start(node(''))
    await tasks.stop(workspace.id, 'web')
    const starting = tasks.start(workspace, { name: 'web', command })
    await Promise.allSettled([starting, tasks.forgetWorkspace(workspace.id)])
    expect([tasks.list(), await run.records()]).toEqual([[], []])
  }
})

test('tasks end when Tender quits, and the next run shows how', async () => {
  const { start, tasks, workspace, run } = await testTasks()
  await start(nodeJob('job', "console.log('hello')"))
  const server = await trackPidIn(join(workspace.path, 'job'))
  const shutdown = new Shutdown(run.log, () => {})
  shutdown.cover(run)
  tasks.endWith(shutdown)
  await shutdown.end(0)
  expect(await isAlive(server)).toBe(false)

  const next = await testTasks({ run: await testRun({ dataFolder: run.dataFolder }), workspace })
  expect(await next.status()).toMatchObject({ lifecycle: 'exited', stoppedBy: 'quit' })
  expect(await next.logs()).toMatch(/\nhello\n.*when Tender quit\.\n$/)
  await next.tasks.forgetWorkspace(workspace.id)
  expect(readdirSync(join(run.dataFolder, 'tasks'))).toEqual([])
})

test('a task whose end was never recorded is lost, and a damaged record hides no other', async () => {
  const { start, workspace, run } = await testTasks()
  await start(node("console.log('hello'); stay()"))
  const folder = join(run.dataFolder, 'tasks')
  const saved = (end: string) => readdirSync(folder).find((name) => name.endsWith(end))
  await until(
    () => saved('.json') && saved('.log') && /^hello/m.test(readFileSync(join(folder, saved('.log')!), 'utf8')),
  )
  writeFileSync(join(folder, '0.json'), '{')

  const next = await testTasks({ run: await testRun({ dataFolder: run.dataFolder }), workspace })
  expect(await next.status()).toMatchObject({ lifecycle: 'lost', exitCode: null })
  expect(await next.logs()).toMatch(/\nhello\n.*Lost/)
  expect(next.run.logged).toEqual([expect.stringContaining('0.json is damaged')])
})

test('a task whose files cannot be written still runs, and keeps its output', async () => {
  const run = await testRun()
  writeFileSync(join(run.dataFolder, 'tasks'), '')
  const { start, shown, logs } = await testTasks({ run })
  await start(node("console.log('hello')"))
  await until(() => hasEnded(shown()!))
  expect(await logs()).toContain('\nhello\n')
  expect(run.logged).toContainEqual(expect.stringContaining('Could not save'))

  // A failed save is tried again until it works, which would make the folder anew after this test.
  rmSync(join(run.dataFolder, 'tasks'))
  expect(await run.saves.flush()).toEqual([])
})
