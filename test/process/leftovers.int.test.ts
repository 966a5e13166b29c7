import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { findLeftovers, forgetLeftovers, stopLeftovers } from '../../src/main/process/leftovers.ts'
import { bash, node, READER, spawning } from '../support/programs.ts'
import { isPosix } from '../support/systems.ts'
import { bystander, deadProcess, host, isAlive, kill } from './fixtures/real-processes.ts'
import { HOPELESS, hostsWith, job, PATIENT, recordOf, testRun, WITHOUT_ID } from './fixtures/test-run.ts'

const SERVER = `const { writeFileSync } = require("node:fs")
const server = require("node:net").createServer().listen(0, "127.0.0.1", () => {
  writeFileSync("port", String(server.address().port))
  writeFileSync("server", String(process.pid))
})`

test.runIf(isPosix)(
  'a detached process survives its pane, is listed with its port, and gets SIGTERM on request',
  async () => {
    const signal = vi.fn(host.signal)
    const run = await testRun({ hosts: hostsWith({ signal }), times: PATIENT })
    const { child } = await run.start(node(spawning(node(SERVER), { detached: true })), { role: 'pane' })
    const server = await run.job('server')
    await child.stop()
    await run.sweep()

    const port = Number(readFileSync(join(run.dataFolder, 'port'), 'utf8'))
    expect(await findLeftovers(run.children)).toMatchObject([
      { kind: 'detached', subject: 'web', pid: server.pid, listeners: [{ address: '127.0.0.1', port }] },
    ])
    expect(await stopLeftovers(run.children, child.record.id, null)).toEqual({ kind: 'joined' })
    expect(signal).toHaveBeenLastCalledWith([expect.objectContaining({ pid: server.pid })], 'SIGTERM')
    expect(await isAlive(server)).toBe(false)
    expect(await run.records()).toEqual([])
  },
)

test.runIf(isPosix)('stopping one detached process spares the others and the living child', async () => {
  const run = await testRun()
  const { child } = await run.start(node("detach('first'); detach('second'); stay()"))
  const [first, second] = [await run.job('first'), await run.job('second')]
  await stopLeftovers(run.children, child.record.id, first.pid)
  expect(await findLeftovers(run.children)).toMatchObject([{ pid: second.pid }])
  await stopLeftovers(run.children, child.record.id, null)
  expect(await Promise.all([first, second, child.record.leader].map(isAlive))).toEqual([false, false, true])
})

test.runIf(isPosix)('a record settles once its detached process has ended by itself', async () => {
  const run = await testRun()
  const { child } = await run.start(node("detach('job'); stay()"))
  const detached = await run.job('job')
  await child.stop()
  await kill(detached)
  expect(await findLeftovers(run.children)).toEqual([])
  expect(await run.records()).toEqual([])
})

test('a child that outlasts the join is listed until it ends', async () => {
  const run = await testRun({ hosts: hostsWith({ signal: async () => {} }), times: HOPELESS })
  const { child } = await run.start(READER)
  expect(await findLeftovers(run.children)).toEqual([])
  await child.stop()
  await forgetLeftovers(run.children, child.record.id)
  expect(await findLeftovers(run.children)).toMatchObject([{ kind: 'outlasted', pid: child.record.leader.pid }])
  await kill(child.record.leader)
  expect(await findLeftovers(run.children)).toEqual([])
  expect(await run.records()).toEqual([])
})

test.runIf(isPosix)('an unproven process is listed and never signalled, and can be forgotten', async () => {
  const run = await testRun()
  const { child, process } = await run.start(bash(`${WITHOUT_ID} ${job('job')} & read line`))
  const member = await run.job('job')
  process.stdin.end()
  await child.ended
  await stopLeftovers(run.children, child.record.id, member.pid)
  expect(await findLeftovers(run.children)).toMatchObject([{ kind: 'unproven', pid: member.pid }])
  await forgetLeftovers(run.children, child.record.id)
  expect(await run.records()).toEqual([])
  expect(await isAlive(member)).toBe(true)
})

test.each([
  ['is cut short', () => '{"version": 1, "id'],
  ['is newer and has no envelope', () => JSON.stringify({ id: 'odd', version: 2 })],
  ['describes another child', (record) => JSON.stringify({ ...record, version: 1 })],
  ['names a host out of reach', (record) => JSON.stringify({ ...record, id: 'odd', version: 1, hostId: 'wsl:Gone' })],
  [
    'names a process on another machine',
    (record) => JSON.stringify({ ...record, id: 'odd', version: 1, leader: { ...record.leader, host: 'other' } }),
  ],
])('a record that %s counts as alive until it is forgotten', async (_, contents) => {
  const run = await testRun()
  const file = join(run.dataFolder, 'children', 'odd.json')
  mkdirSync(join(run.dataFolder, 'children'))
  writeFileSync(file, contents(recordOf(await deadProcess())))
  await run.sweep()
  expect(await findLeftovers(run.children)).toMatchObject([{ childId: 'odd', kind: 'unreadable' }])
  await forgetLeftovers(run.children, 'odd')
  expect(existsSync(file)).toBe(false)
})

test("a newer Tender's record is settled once its process has ended, and keeps its keys when it is rewritten", async () => {
  const run = await testRun()
  const spent = recordOf(await deadProcess(), { version: 2, role: 'browser' })
  const claimant = recordOf(await bystander(), { version: 2, role: 'claimant', added: [1] })
  for (const record of [spent, claimant]) await run.children.ledger.write(record)
  await run.sweep()
  await run.children.adopt((await run.records())[0])
  expect(await run.children.ledger.read()).toEqual({
    records: [{ ...claimant, owner: run.children.self }],
    unreadable: [],
  })
})

test.runIf(isPosix)('a record that proves a process alive cannot be forgotten', async () => {
  const run = await testRun()
  const { child } = await run.start(node("detach('job'); stay()"))
  await run.job('job')
  await child.stop()
  await forgetLeftovers(run.children, child.record.id)
  expect(await run.records()).toHaveLength(1)
})

test.each([
  ['a child of another living Tender', async () => ({ owner: await bystander() })],
  ['a child of a Tender on another host', async () => ({ owner: { ...(await deadProcess()), host: 'other' } })],
  ['a claimant that was left to finish', async () => ({ role: 'claimant' })],
  ['a child in a role of a newer Tender that has died', async () => ({ version: 2, role: 'browser', url: 'x' })],
  ['the guardian of a dead Tender', async () => ({ role: 'guardian', owner: await deadProcess() })],
])('%s is neither swept, listed nor stopped', async (_, change) => {
  const run = await testRun()
  const record = recordOf(await bystander(), await change())
  await run.children.ledger.write(record)
  await run.sweep()
  expect(await findLeftovers(run.children)).toEqual([])
  await stopLeftovers(run.children, record.id, null)
  expect(await isAlive(record.leader)).toBe(true)
  expect(await run.records()).toEqual([record])
})
