import { expect, test, vi } from 'vitest'
import { stopAndJoin } from '../../src/main/process/stop-and-join.ts'
import { start } from '../support/child.ts'
import { bash, READER } from '../support/programs.ts'
import { isPosix } from '../support/systems.ts'
import { bystander, host, isAlive, kill, trackPidIn } from './fixtures/real-processes.ts'
import { HOPELESS, hostsWith, job, PATIENT, recordOf, testRun, WITHOUT_ID } from './fixtures/test-run.ts'

const IGNORE_ALL = 'trap "" HUP TERM'

test.runIf(isPosix).each([
  ['task', 'SIGTERM'],
  ['pane', 'SIGHUP'],
])('asks a %s to end with %s', async (role, signal) => {
  const run = await testRun({ times: PATIENT })
  const { child } = await run.start(bash(`exec ${job('leader')}`), { role })
  await run.job('leader')
  expect(await child.stop()).toEqual({ kind: 'joined' })
  expect(await child.exited).toEqual({ code: null, signal })
})

test.runIf(isPosix).each([
  ['a nohup job', `nohup ${job('job')} >/dev/null & wait`],
  ['a child that ignores SIGTERM', `${job('job', IGNORE_ALL)} & wait`],
  ['a stopped job', `${job('job', 'echo $$ > job; kill -STOP $$')} & wait`],
  ['a job in a process group of its own', `exec bash -c "set -m; \\"\\$@\\" & wait" bash ${job('job', IGNORE_ALL)}`],
  ['an orphan that has dropped the id', `(${WITHOUT_ID} ${job('job', IGNORE_ALL)} &); read line`],
])('reaps %s', async (_, script) => {
  const run = await testRun()
  const { child } = await run.start(bash(script), { role: 'pane' })
  const member = await run.job('job')
  expect(await child.stop()).toEqual({ kind: 'joined' })
  expect(await isAlive(member)).toBe(false)
  expect(await run.records()).toEqual([])
})

test.runIf(isPosix)('gives a nohup job SIGTERM before it would kill it', async () => {
  const signal = vi.fn(host.signal)
  const run = await testRun({ hosts: hostsWith({ signal }), times: { ...PATIENT, graceMs: 3000 } })
  const { child } = await run.start(bash(`nohup ${job('job')} >/dev/null & wait`), { role: 'pane' })
  await run.job('job')
  await child.stop()
  expect(signal.mock.calls.slice(0, 2).map(([, name]) => name)).toEqual(['SIGHUP', 'SIGTERM'])
})

test.runIf(isPosix)('stops a child even when the ledger cannot be written', async () => {
  const run = await testRun()
  const { child } = await run.start(bash(`${WITHOUT_ID} ${job('job', IGNORE_ALL)} & wait`))
  const member = await run.job('job')
  vi.spyOn(run.children.ledger, 'write').mockRejectedValue(new Error('disk full'))
  expect(await child.stop()).toEqual({ kind: 'joined' })
  expect(await isAlive(member)).toBe(false)
})

test('leaves a bystander on a reused PID alone, and settles the record', async () => {
  const run = await testRun()
  const stranger = await bystander()
  const record = recordOf({ ...stranger, start: '1' }, { members: [{ pid: stranger.pid, start: '2' }] })
  await run.children.ledger.write(record)
  expect(await stopAndJoin(record, run.children.stopContext(record))).toEqual({ kind: 'joined' })
  expect(await isAlive(stranger)).toBe(true)
  expect(await run.records()).toEqual([])
})

test('leaves a bystander alone that has the PID and the start of a child from an earlier boot', async () => {
  const run = await testRun()
  const stranger = await bystander()
  const record = recordOf({ ...stranger, boot: 'earlier' })
  await stopAndJoin(record, run.children.stopContext(record))
  expect(await isAlive(stranger)).toBe(true)
})

test('leaves a bystander alone whose PID was a target at the time of the listing', async () => {
  const stranger = await bystander()
  const former = { pid: stranger.pid, start: '1', session: stranger.pid, name: 'former', childId: null }
  const processes = vi.fn(host.processes).mockResolvedValueOnce([former])
  const run = await testRun({ hosts: hostsWith({ processes }), times: HOPELESS })
  const record = recordOf({ ...stranger, start: '1' })
  await stopAndJoin(record, run.children.stopContext(record))
  expect(await isAlive(stranger)).toBe(true)
})

test.runIf(isPosix)('leaves a leaderless session alone when nothing in it carries the id', async () => {
  const run = await testRun()
  const shell = start('bash', ['-c', `${job('job')} & wait`], { detached: true, cwd: run.dataFolder })
  const member = await trackPidIn(`${run.dataFolder}/job`)
  const record = recordOf({ ...member, pid: shell.pid, start: '1' })
  await kill(await host.probe(shell.pid))
  await run.children.ledger.write(record)
  await stopAndJoin(record, run.children.stopContext(record))
  expect(await isAlive(member)).toBe(true)
  expect(await run.records()).toHaveLength(1)
})

test.runIf(isPosix).each([
  [
    'shows no id for a moment, as during an exec',
    3,
    (entries) => entries.map((entry) => ({ ...entry, childId: null })),
  ],
  ['is missing from one listing', 1, () => []],
])('reaps an orphan that %s', async (_, listings, distort) => {
  const processes = async () => (listings-- > 0 ? distort(await host.processes()) : host.processes())
  const run = await testRun({ hosts: hostsWith({ processes }) })
  const { child, process } = await run.start(bash(`${job('job')} & read line`))
  const member = await run.job('job')
  process.stdin.end()
  await child.ended
  expect(await isAlive(member)).toBe(false)
})

test.runIf(isPosix)(
  'keeps a child that outlasts the join on record, with its proof, until a later stop succeeds',
  async () => {
    let immortal
    const signal = (targets, name) =>
      host.signal(
        targets.filter(({ pid }) => pid !== immortal?.pid),
        name,
      )
    const times = { ...HOPELESS }
    const run = await testRun({ hosts: hostsWith({ signal }), times })
    const { child } = await run.start(bash(`${WITHOUT_ID} ${job('job')} & wait`))
    const member = (immortal = await run.job('job'))
    expect(await run.children.stopAll()).toEqual([expect.stringContaining(`(${member.pid}) did not end after SIGKILL`)])
    await child.ended
    expect(run.children.living).toEqual([child])
    expect(await run.records()).toHaveLength(1)

    immortal = null
    Object.assign(times, { joinMs: PATIENT.joinMs })
    expect(await child.stop()).toEqual({ kind: 'joined' })
    expect(await isAlive(member)).toBe(false)
    expect(await run.records()).toEqual([])
  },
)

test('keeps a child on record when processes cannot be listed', async () => {
  const run = await testRun({ hosts: hostsWith({ processes: () => Promise.reject(new Error('no listing')) }) })
  const { child } = await run.start(READER)
  expect(await child.stop()).toEqual({ kind: 'outlasted', cause: 'no listing' })
  expect(await run.records()).toHaveLength(1)
})
