import { once } from 'node:events'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { environOf, processLister } from '../../src/main/hosts/linux/proc-files.ts'
import { ProcessTable } from '../../src/main/process/process-table.ts'
import { threadedHosts } from '../../src/main/process/threaded-hosts.ts'
import { start } from '../support/child.ts'
import { isLinux } from '../support/systems.ts'
import { until } from '../support/until.ts'

const onLinux = test.runIf(isLinux)

test('callers share a listing, and never one that began before they asked', async () => {
  const answers = []
  const table = new ProcessTable({ processes: () => new Promise((resolve) => answers.push(resolve)) })
  const first = Promise.all([table.processes(600_000), table.processes()])
  await until(() => answers.length === 1)
  const later = [table.processes()]
  await setImmediate()
  later.push(table.processes())
  answers[0]('old')
  await until(() => answers.length === 2)
  answers[1]('new')
  expect(await first).toEqual(['old', 'old'])
  expect(await Promise.all(later)).toEqual(['new', 'new'])
})

test("callers share a look at the sockets, and each sees another's as a stranger's", async () => {
  const listeners = vi.fn(async (pids) => pids.map((pid) => ({ pid, address: '::', port: pid })))
  const table = new ProcessTable({ listeners })
  const seen = await Promise.all([table.listeners([1]), table.listeners([2])])
  expect(seen.map((all) => all.map(({ pid }) => pid))).toEqual([
    [1, null],
    [null, 2],
  ])
  expect(listeners).toHaveBeenCalledOnce()
})

onLinux('an environment is read once, and again after an exec', async () => {
  const read = vi.fn(environOf)
  const list = processLister(read)
  const script = 'echo up; read line; TENDER_CHILD_ID=bb exec /bin/sh -c "read line"'
  const child = start('/bin/sh', ['-c', script], { env: { TENDER_CHILD_ID: 'aa' }, stdio: 'pipe' })
  const childId = () => list().find(({ pid }) => pid === child.pid)?.childId
  // A listing in the middle of the first exec would see the addresses change afterwards.
  await once(child.process.stdout, 'data')
  expect(childId()).toBe('aa')
  read.mockClear()
  expect([childId(), childId()]).toEqual(['aa', 'aa'])
  expect(read).not.toHaveBeenCalledWith(child.pid)
  child.process.stdin.write('\n')
  await until(() => childId() === 'bb')
})

onLinux('the thread lists the same processes as the main thread would', async () => {
  const { local } = threadedHosts(join(import.meta.dirname, '../../src/main/process/listing-worker.ts'))
  const own = (entries) => entries.find(({ pid }) => pid === process.pid)
  expect(own(await local.processes())).toEqual({ ...own(processLister()()), pid: process.pid })
})
