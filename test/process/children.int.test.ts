import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, existsSync, openSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { describe, expect, test, vi } from 'vitest'
import { ShuttingDownError } from '../../src/main/process/children.ts'
import { withPipes } from '../../src/main/process/spawners.ts'
import { defer } from '../support/clean-up.ts'
import { bash, node, READER } from '../support/programs.ts'
import { isLinux, isPosix } from '../support/systems.ts'
import { until } from '../support/until.ts'
import { bystander, host, isAlive, kill, track } from './fixtures/real-processes.ts'
import { hostsWith, job, recordOf, testRun } from './fixtures/test-run.ts'

const hasRun = (run) => existsSync(join(run.dataFolder, 'ran'))

describe('a start', () => {
  // Windows cannot hold a child back, so there it runs before it is on record.
  test.runIf(isPosix)('puts the child on record before it can run, in its own session and with its id', async () => {
    const run = await testRun()
    const { child, process } = await run.start(
      bash('cat children/$TENDER_CHILD_ID.json; echo $$ > leader; exec sleep 600 >&-'),
    )
    const leader = await run.job('leader')
    expect(JSON.parse(await text(process.stdout))).toEqual({ version: 1, ...child.record })
    expect(child.record).toMatchObject({ leader, owner: run.children.self })
    expect((await child.survey()).owned).toMatchObject([{ pid: leader.pid, session: leader.pid }])
  })

  test.runIf(isPosix)('runs nothing when the record cannot be written', async () => {
    const run = await testRun()
    writeFileSync(join(run.dataFolder, 'children'), '')
    await expect(run.start(bash(': > ran'))).rejects.toThrow('children')
    expect(hasRun(run)).toBe(false)
  })

  test.runIf(isPosix)('runs nothing when the process cannot be identified', async () => {
    const run = await testRun({ hosts: hostsWith({ leaderOf: async () => ({ kind: 'unknown', cause: 'no answer' }) }) })
    await expect(run.start(bash(': > ran'))).rejects.toThrow('Cannot identify the process of Web: no answer')
    expect(hasRun(run)).toBe(false)
  })

  test.runIf(isPosix)('runs nothing and leaves no record when it is not admitted', async () => {
    const run = await testRun()
    await expect(run.start(bash(': > ran'), { admit: () => Promise.reject(new Error('refused')) })).rejects.toThrow(
      'refused',
    )
    expect(hasRun(run)).toBe(false)
    expect(await run.records()).toEqual([])
  })

  test('spawns nothing once shutdown has begun', async () => {
    const run = await testRun()
    const spawner = { releaseFd: 0, spawn: vi.fn(withPipes().spawn) }
    run.children.close()
    await expect(run.children.start(run.spec(node('')), spawner)).rejects.toThrow(ShuttingDownError)
    expect(spawner.spawn).not.toHaveBeenCalled()
  })

  test.runIf(isPosix)('that is under way when shutdown begins runs nothing, and is waited for', async () => {
    const run = await testRun()
    let failure
    run.start(bash(': > ran')).catch((error) => (failure = error))
    run.children.close()
    await run.children.stopAll()
    await new Promise(setImmediate)
    expect(failure).toBeInstanceOf(ShuttingDownError)
    expect(hasRun(run)).toBe(false)
    expect(await run.records()).toEqual([])
  })

  test.each(['missing', 'a-file'])('names a working folder that is %s', async (name) => {
    const run = await testRun()
    writeFileSync(join(run.dataFolder, 'a-file'), '')
    const command = { ...run.spec(node('')).command, cwd: join(run.dataFolder, name) }
    await expect(run.start(node(''), { command })).rejects.toThrow(`The folder ${command.cwd} does not exist.`)
  })
})

describe.runIf(isPosix)('the wrapper', () => {
  async function held(script, inherited = []) {
    const run = await testRun()
    const { file, args, cwd, env, release } = host.hold(run.spec(bash(script)).command, 0)
    const wrapper = spawn(file, args, { cwd, env, stdio: ['pipe', 'ignore', 'ignore', ...inherited] })
    await track(wrapper.pid)
    return { run, wrapper, release }
  }

  test.runIf(isLinux)('closes every inherited descriptor', async () => {
    const file = openSync(import.meta.filename, 'r')
    defer(() => closeSync(file))
    const { run, wrapper, release } = await held('echo $$ > leader; read line', Array(20).fill(file))
    wrapper.stdin.write(release)
    await run.job('leader')
    await until(() => readdirSync(`/proc/${wrapper.pid}/fd`).join() === '0,1,2')
  })

  test('exits without running the command when its pipe closes', async () => {
    const { run, wrapper } = await held(': > ran')
    wrapper.stdin.end()
    expect(await once(wrapper, 'exit')).toEqual([125, null])
    expect(hasRun(run)).toBe(false)
  })

  test('passes arguments and input through untouched, and runs no profile', async () => {
    const run = await testRun()
    const args = ['two words', '$(: > ran)', '*', '', '-n', 'ü\n日本']
    writeFileSync(join(run.dataFolder, 'profile'), ': > ran')
    const { command } = run.spec(bash('printf "[%s]" "$@"; cat'))
    command.args.push('sh', ...args)
    command.env.BASH_ENV = join(run.dataFolder, 'profile')
    const { process } = await run.start(node(''), { command })
    process.stdin.end('input')
    expect(await text(process.stdout)).toBe(`${args.map((arg) => `[${arg}]`).join('')}input`)
    expect(hasRun(run)).toBe(false)
  })
})

describe('a child', () => {
  test.runIf(isPosix)('that exits takes its session and its record with it', async () => {
    const run = await testRun()
    const { child, process } = await run.start(bash(`${job('job')} & read line; exit 3`))
    const orphan = await run.job('job')
    process.stdin.end()
    expect(await child.ended).toEqual({ code: 3, signal: null })
    expect(await isAlive(orphan)).toBe(false)
    expect(await run.records()).toEqual([])
    expect(run.children.living).toEqual([])
  })

  test('keeps its purpose when a new one cannot be recorded', async () => {
    const run = await testRun()
    const { child } = await run.start(READER)
    vi.spyOn(run.children.ledger, 'write').mockRejectedValueOnce(new Error('disk full'))
    const purpose = { role: 'pane', subject: 'other', label: 'Other' }
    await expect(child.reassign(purpose)).rejects.toThrow('disk full')
    expect(child.record.role).toBe('task')
    await child.reassign(purpose)
    expect(await run.records()).toMatchObject([purpose])
  })

  test('is not put back on record by a change that follows its stop', async () => {
    const run = await testRun()
    const { child } = await run.start(READER)
    await Promise.all([child.stop(), child.reassign({ role: 'pane', subject: 'other', label: 'Other' })])
    expect(await run.records()).toEqual([])
  })

  test('is not stopped, and so taken off the record, while a change is being written', async () => {
    const signal = vi.fn(host.signal)
    const run = await testRun({ hosts: hostsWith({ signal }) })
    const { child } = await run.start(READER)
    const disk = Promise.withResolvers()
    vi.spyOn(run.children.ledger, 'write').mockReturnValueOnce(disk.promise)
    const both = Promise.all([child.reassign({ role: 'pane', subject: 'other', label: 'Other' }), child.stop()])
    // A stop that did not wait would share the first of these listings, and signal before the second.
    await child.survey()
    await child.survey()
    const early = signal.mock.calls.length
    disk.resolve()
    await both
    expect(early).toBe(0)
    expect(await run.records()).toEqual([])
  })

  test('that is left to finish stays on record with no owner, and is not stopped', async () => {
    const run = await testRun()
    const { child } = await run.start(READER, { role: 'claimant' })
    defer(() => child.stop())
    await child.leave()
    await run.children.stopAll()
    expect(await isAlive(child.record.leader)).toBe(true)
    expect(await run.records()).toMatchObject([{ owner: null }])
  })

  test('that is adopted gets its new owner on record, and is seen to end', async () => {
    const run = await testRun()
    const leader = await bystander()
    const child = await run.children.adopt(recordOf(leader, { role: 'claimant' }))
    expect(await run.records()).toMatchObject([{ owner: run.children.self }])
    await kill(leader)
    expect(await child.ended).toEqual({ code: null, signal: null })
    expect(await run.records()).toEqual([])
  })
})
