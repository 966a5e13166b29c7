import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { inPty } from '../../src/main/panes/pty.ts'
import { findLeftovers, stopLeftovers } from '../../src/main/process/leftovers.ts'
import { surveyChild } from '../../src/main/process/survey.ts'
import { isAlive, kill, untilDead } from '../process/fixtures/real-processes.ts'
import { testRun } from '../process/fixtures/test-run.ts'
import { start } from '../support/child.ts'
import { defer } from '../support/clean-up.ts'
import { node, nodeJob } from '../support/programs.ts'
import { until } from '../support/until.ts'

// Wine cannot start the ConPTY that node-pty brings, so panes get Wine's own.
vi.mock('node-pty', async (original) => {
  const { spawn } = await original()
  return { spawn: (file, args, options) => spawn(file, args, { ...options, useConptyDll: false }) }
})

const CREATE_BREAKAWAY_FROM_JOB = 0x01000000
const KOFFI = `require(${JSON.stringify(join(import.meta.dirname, '../../node_modules/koffi'))})`
const WS_VISIBLE = 0x10000000
const OPEN_WINDOW = `const user = ${KOFFI}.load('user32.dll');
  const open = user.func('void *CreateWindowExW(int, str16, str16, uint32, int, int, int, int, void*, void*, void*, void*)');
  const window = open(0, 'STATIC', '', ${WS_VISIBLE}, 0, 0, 9, 9, null, null, null, null)`

/** Source text that starts a program as a native one would. One that Node starts would end with that Node. */
function creating(name, flags = 0, prelude = '') {
  const line = nodeJob(name, prelude)
    .map((word) => `"${word.replaceAll('"', '\\"')}"`)
    .join(' ')
  return `{
    const kernel = ${KOFFI}.load('kernel32.dll')
    const create = kernel.func('int CreateProcessW(void*, void*, void*, void*, int, uint32, void*, void*, void*, void*)')
    const [line, startUp] = [Buffer.from(${JSON.stringify(`${line}\0`)}, 'utf16le'), Buffer.alloc(104)]
    startUp.writeUInt32LE(104)
    if (!create(null, line, null, null, 0, ${flags}, null, null, startUp, Buffer.alloc(24))) process.exit(9)
  }`
}

/** Source text that leaves a program, in a console of its own, whose parent has ended before any listing. */
function orphaning(name) {
  const [file, ...args] = node(creating(name))
  return `child_process.spawnSync(${JSON.stringify(file)}, ${JSON.stringify(args)}, { stdio: 'ignore', windowsHide: true })`
}

async function startTender(role, source, { hasGuardian = false } = {}) {
  const next = await testRun()
  const settings = { dataFolder: next.dataFolder, role, words: nodeJob('main', source), hasGuardian }
  const script = join(import.meta.dirname, 'small-tender.ts')
  const tender = start(process.execPath, [script, JSON.stringify(settings)], { stdio: 'pipe' })
  await until(() => tender.output.stdout.includes('ready'))
  const main = await next.job('main')
  const records = await next.records()
  const recordOf = (wanted) => records.find((record) => record.role === wanted)
  defer(() => kill(...records.map(({ leader }) => leader)))
  return {
    next,
    main,
    record: recordOf(role),
    guardian: recordOf('guardian')?.leader,
    list: () => (tender.process.stdin.write('\n'), until(() => tender.output.stdout.includes('listed'))),
    killTender: () => (tender.process.kill('SIGKILL'), tender.ended),
  }
}

test('a stop ends a grandchild whose parent has gone, and one that asked to leave the job', async () => {
  const run = await testRun()
  const source = `${orphaning('orphan')}; ${creating('leaver', CREATE_BREAKAWAY_FROM_JOB)}; waitFor('go')`
  const { child } = await run.start(node(source))
  const left = [await run.job('orphan'), await run.job('leaver')]
  writeFileSync(join(run.dataFolder, 'go'), '')

  expect(await child.ended).toEqual({ code: 0, signal: null })
  expect(await Promise.all(left.map(isAlive))).toEqual([false, false])
  expect(await run.records()).toEqual([])
})

// Its output is not checked: on a busy machine, Wine's console may end as it starts, and nothing can be written to it.
test("a pane gives its program's status, and its orphan ends with it", async () => {
  const run = await testRun()
  const source = `${orphaning('orphan')}; waitFor('go'); process.exit(3)`
  const pty = inPty({ cols: 80, rows: 24 }, () => {})
  const { child } = await run.children.start(run.spec(node(source), { role: 'pane' }), pty)
  const orphan = await run.job('orphan')
  writeFileSync(join(run.dataFolder, 'go'), '')

  expect(await child.ended).toEqual({ code: 3, signal: null })
  expect(await isAlive(orphan)).toBe(false)
})

test('a stop spares a program with a window, and lists it', async () => {
  const run = await testRun()
  const { child } = await run.start(node(`${creating('editor', 0, OPEN_WINDOW)}; stay()`))
  const editor = await run.job('editor')
  await child.stop()
  expect(await findLeftovers(run.children)).toMatchObject([{ kind: 'detached', pid: editor.pid }])
})

test("with no guardian, Windows ends a killed Tender's task, and its orphan", async () => {
  const { next, main, record, killTender } = await startTender('task', orphaning('orphan'))
  const orphan = await next.job('orphan')
  await killTender()
  await untilDead(record.leader, main, orphan)
})

test('the guardian spares what has detached unseen, and the next Tender lists it and can stop it', async () => {
  const source = `${orphaning('orphan')}; detach('detached')`
  const { next, main, record, guardian, killTender } = await startTender('task', source, { hasGuardian: true })
  const [orphan, detached] = [await next.job('orphan'), await next.job('detached')]
  await killTender()
  await untilDead(guardian)

  expect(await Promise.all([main, orphan, detached].map(isAlive))).toEqual([false, false, true])
  expect(await findLeftovers(next.children)).toMatchObject([{ kind: 'detached', pid: detached.pid }])
  await stopLeftovers(next.children, record.id, null)
  expect(await isAlive(detached)).toBe(false)
})

test('with no guardian, what was seen to detach stays, and the next start ends the rest', async () => {
  const { next, main, list, killTender } = await startTender('task', "detach('detached')")
  const detached = await next.job('detached')
  await list()
  await killTender()
  await next.sweep()
  expect(await Promise.all([main, detached].map(isAlive))).toEqual([false, true])
})

test('the next start spares an editor that has hidden its window since, and the orphan that it left', async () => {
  const editing = `${OPEN_WINDOW}; notePid('editor'); waitFor('go'); eval(fs.readFileSync('later.js', 'utf8'))`
  const { next, main, list, killTender } = await startTender('task', creating('hidden', 0, editing))
  const editor = await next.job('editor')
  await list()
  await killTender()
  const SWP_HIDEWINDOW = 0x80
  const hiding = `user.func('int SetWindowPos(void*, void*, int, int, int, int, uint32)')(window, null, 0, 0, 9, 9, ${SWP_HIDEWINDOW})`
  writeFileSync(join(next.dataFolder, 'later.js'), `${hiding}; ${orphaning('server')}`)
  writeFileSync(join(next.dataFolder, 'go'), '')
  const server = await next.job('server')
  await next.job('hidden')

  await next.sweep()
  expect(await Promise.all([main, editor, server].map(isAlive))).toEqual([false, true, true])
  const listed = (await findLeftovers(next.children)).filter(({ kind }) => kind === 'detached')
  expect(listed.map(({ pid }) => pid)).toEqual(expect.arrayContaining([editor.pid, server.pid]))
})

test("a member that may not be opened, such as another user's, does not end with a killed Tender", async () => {
  // Security descriptors whose access list is empty, and absent.
  const [nobody, anybody] = [`01000480${'0'.repeat(24)}140000000200080000000000`, `01000480${'0'.repeat(32)}`]
  const source = `const secure = ${KOFFI}.load('advapi32.dll').func('int SetKernelObjectSecurity(intptr, int, void*)');
    const admit = (descriptor) => secure(-1, 4, Buffer.from(descriptor, 'hex'));
    admit('${nobody}'); notePid('closed'); waitFor('go'); admit('${anybody}')`
  const { next, main, list, killTender } = await startTender('task', creating('opened', 0, source))
  const member = await next.job('closed')
  try {
    await list()
    await killTender()
  } finally {
    writeFileSync(join(next.dataFolder, 'go'), '')
  }
  expect(await next.job('opened')).toEqual(member)
  await next.sweep()
  expect(await Promise.all([main, member].map(isAlive))).toEqual([false, false])
})

test('a claimant outlives a killed Tender, and the one that adopts it owns its orphan too', async () => {
  const { next, main, record, list, killTender } = await startTender('claimant', orphaning('orphan'))
  const orphan = await next.job('orphan')
  await list()
  await killTender()
  await next.sweep()

  const { owned } = await surveyChild(record, next.hosts.local)
  expect(owned.map(({ pid }) => pid)).toEqual(expect.arrayContaining([main.pid, orphan.pid]))
  expect(await (await next.children.adopt(record)).stop()).toEqual({ kind: 'joined' })
  expect(await Promise.all([main, orphan].map(isAlive))).toEqual([false, false])
})
