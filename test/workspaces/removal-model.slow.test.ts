// Each configuration of formal/removal.pml, on the real code.
import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { describe, expect, test, vi } from 'vitest'
import { Children } from '../../src/main/process/children.ts'
import { forgetLeftovers } from '../../src/main/process/leftovers.ts'
import { OwnerLock } from '../../src/main/process/owner-lock.ts'
import { type RunningCommand, sendToBackground } from '../../src/main/workspaces/layout/send-to-background.ts'
import { admitTo, whileSealed } from '../../src/main/workspaces/seal.ts'
import { bystander, host, isAlive, kill } from '../process/fixtures/real-processes.ts'
import { HOPELESS, hostsWith, job, type TestRun, testRun } from '../process/fixtures/test-run.ts'
import { run as runProgram } from '../support/child.ts'
import { bash, IDLE, node } from '../support/programs.ts'
import { until } from '../support/until.ts'
import { testTasks } from '../tasks/fixtures/test-tasks.ts'
import { startIn, testWorktree } from './fixtures/test-worktree.ts'

const REMOVED = expect.objectContaining({ kind: 'removed' })

/** A command pane in a worktree, which has printed `before`. */
async function commandPane(run?: TestRun, script = 'exec sleep 600') {
  const tree = await testWorktree(run)
  const app = await testTasks(tree)
  const { child, process } = await startIn(tree.run, tree.workspace, bash(script))
  const handOver = vi.fn<RunningCommand['handOver']>((sink) => {
    sink('before\r\n')
    process.stdout?.setEncoding('utf8').on('data', sink)
  })
  const command: RunningCommand = { child, command: ['make'], startedAt: 0, deadline: null, handOver }
  const send = (name = 'web') => sendToBackground(app.tasks, tree.workspace, command, name)
  return { ...tree, ...app, child, process, command, handOver, send }
}

/** A run whose kills do not land, so that every join times out. */
const runWithLateKills = () => testRun({ times: HOPELESS, hosts: hostsWith({ signal: async () => {} }) })

/** git's queries stay on record for a moment after they have answered. */
function queriesJoined({ children }: TestRun) {
  return Promise.all(children.living.filter(({ record }) => record.subject === 'git').map(({ ended }) => ended))
}

/** A run on the same data folder, under the identity of another living process. */
async function otherTender(run: TestRun) {
  const self = await bystander()
  const { hosts, ledger, times } = run.children
  const lock = (name: string) => new OwnerLock(join(run.dataFolder, 'locks', name), host, self)
  return { ...run, lock, children: new Children({ hosts, ledger, times, self }) }
}

test('a migration keeps the process, its output and its start, and records its exit', async () => {
  const { send, child, process, shown, logs, run, handOver } = await commandPane(
    undefined,
    'read word; echo $word; read word; exit 4',
  )
  const { pid } = child.record.leader
  expect(await send()).toMatchObject({ pid, lifecycle: 'running', startedAt: '1970-01-01T00:00:00.000Z' })
  expect(await run.records()).toMatchObject([{ id: child.record.id, role: 'task', subject: 'web' }])
  await expect(send('again')).rejects.toThrow('already been sent')
  expect(handOver).toHaveBeenCalledOnce()
  process.stdin?.write('after\n')
  await until(async () => (await logs()).includes('after'))
  process.stdin?.end()
  await until(() => shown()?.lifecycle === 'failed')
  expect(await logs()).toMatch(/Started: make\nbefore\nafter\n.*Exited with code 4\.\n$/)
})

describe.each(['REFUSED', 'FAILED'])('%s', (configuration) => {
  test('the pane keeps its command, which blocks the removal until a late kill lands', async () => {
    const { run, workspace, send, child, handOver, tasks, remove, exists } = await commandPane(await runWithLateKills())
    if (configuration === 'REFUSED') {
      await whileSealed(run, workspace, () => expect(send()).rejects.toThrow('is being removed'))
    } else {
      vi.spyOn(run.children.ledger, 'write').mockRejectedValueOnce(new Error('ENOSPC: no space left on device'))
      await expect(send()).rejects.toThrow('ENOSPC')
    }
    expect(handOver).not.toHaveBeenCalled()
    expect(tasks.list()).toEqual([])

    expect(await child.stop()).toMatchObject({ kind: 'outlasted' })
    expect(await remove()).toMatchObject({ reasons: [{ leftover: { kind: 'outlasted', label: 'Shell' } }] })
    await queriesJoined(run)
    expect([exists(), run.children.living]).toEqual([true, [child]])
    await kill(child.record.leader)
    expect([await remove(), exists()]).toEqual([REMOVED, false])
  })
})

describe('TIME_LIMIT', () => {
  test('a limit that falls after the migration stops the task, and not before it is due', async () => {
    const { send, command, child, shown, logs, status } = await commandPane()
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] })
    try {
      const month = 30 * 24 * 3_600_000
      command.deadline = Date.now() + month
      await send()
      vi.advanceTimersByTime(month - 1)
      expect(await status()).toMatchObject({ lifecycle: 'running' })
      vi.advanceTimersByTime(1)
    } finally {
      vi.useRealTimers()
    }
    await until(() => shown()?.lifecycle === 'failed')
    expect(await isAlive(child.record.leader)).toBe(false)
    expect(await logs()).toContain('at its time limit')
  })

  test('a command that ends during its migration still has its exit recorded', async () => {
    const { send, child, shown } = await commandPane()
    await Promise.all([send(), child.stop()])
    await until(() => shown()?.lifecycle === 'exited')
    expect(shown()?.signal).toMatch(/^SIG/)
  })
})

describe('CRASH', () => {
  async function crash(CRASH_AT: string) {
    const tree = await testWorktree()
    const script = fileURLToPath(new URL('fixtures/crashing-tender.ts', import.meta.url))
    const args = [script, tree.run.dataFolder, tree.workspace.path, ...bash(`exec ${job('job')}`)]
    expect(await runProgram(process.execPath, args, { env: { ...tree.env, CRASH_AT } })).toMatchObject({
      signal: 'SIGKILL',
    })
    return tree
  }

  test.each(['before rename 1', 'after rename 1'])(
    'a crash %s of the record runs nothing, and blocks nothing',
    async (point) => {
      const { run, remove } = await crash(point)
      expect(readdirSync(join(run.dataFolder, 'children'))).toHaveLength(1)
      expect(await remove()).toEqual(REMOVED)
      await queriesJoined(run)
      expect([await run.records(), existsSync(join(run.dataFolder, 'job'))]).toEqual([[], false])
    },
  )

  test("a dead Tender's seal blocks nothing, and its child is stopped before the delete", async () => {
    const { run, workspace, remove } = await crash('')
    const orphan = await run.job('job')
    await admitTo(run, workspace)()
    expect([await remove(), await isAlive(orphan)]).toEqual([REMOVED, false])
  })

  test('an incomplete record is not trusted, until the user forgets it', async () => {
    const { run, remove, exists } = await crash('')
    const orphan = await run.job('job')
    const { id } = (await run.records())[0]!
    writeFileSync(join(run.dataFolder, 'children', `${id}.json`), JSON.stringify({ version: 1, id }))
    expect(await remove()).toMatchObject({ reasons: [{ leftover: { kind: 'unreadable', childId: id } }] })
    expect([exists(), await isAlive(orphan)]).toEqual([true, true])
    await kill(orphan)
    await forgetLeftovers(run.children, id)
    expect(await remove()).toEqual(REMOVED)
  })
})

describe('OTHER_TENDER', () => {
  test("another Tender's child refuses the removal, and is not signalled", async () => {
    const { run, workspace, remove } = await testWorktree()
    const by = await otherTender(run)
    const { child } = await startIn(run, workspace, IDLE)
    expect(await remove({ by })).toMatchObject({ reasons: [{ kind: 'in-use', otherTender: true }] })
    expect(await isAlive(child.record.leader)).toBe(true)
    await child.stop()
    expect(await remove({ by })).toEqual(REMOVED)
  })

  test("another Tender's seal refuses a start", async () => {
    const { run, workspace } = await testWorktree()
    await whileSealed(await otherTender(run), workspace, () =>
      expect(startIn(run, workspace, node(''))).rejects.toThrow('is being removed'),
    )
  })

  test('a child that was held through a whole removal never runs', async () => {
    const { run, workspace, remove, exists } = await testWorktree()
    const by = await otherTender(run)
    const { ledger } = run.children
    vi.spyOn(ledger, 'write').mockImplementationOnce(async (record) => {
      await remove({ by })
      await ledger.write(record)
    })
    await expect(startIn(run, workspace, node("fs.writeFileSync('ran', '')"))).rejects.toThrow('does not exist')
    expect([exists(), existsSync(join(run.dataFolder, 'ran'))]).toEqual([false, false])
  })
})
