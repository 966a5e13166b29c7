import { once } from 'node:events'
import { existsSync, mkdirSync, symlinkSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { describe, expect, test } from 'vitest'
import { isProvenGone } from '../../src/main/hosts/local.ts'
import { openRun } from '../../src/main/process/run.ts'
import { withPipes } from '../../src/main/process/spawners.ts'
import { stopAndJoin } from '../../src/main/process/stop-and-join.ts'
import { start } from '../support/child.ts'
import { defer } from '../support/clean-up.ts'
import { isWine } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'
import { hasStandIns, macos, realSystem, wsl } from './stand-ins/systems.ts'

const IDLE = 'setInterval(() => {}, 1e6)'
const AWKWARD = ['', 'a b', '"a b"', "it's", '$(id) `id` %PATH% ^&|', 'end\\', 'two\nlines', '日本語', '--', '*']

const standIns = hasStandIns
  ? [
      { name: 'macOS', system: macos, posix: true },
      { name: 'WSL', system: wsl, posix: true },
    ]
  : []
const subjects = [{ name: 'this system', system: realSystem, posix: process.platform !== 'win32' }, ...standIns]

/** Runs a Node script as a child on record. Its first line of output is JSON. */
async function launch({ hosts, host, node }, script, { args = [], cwd = tempFolder(), env = {}, admit } = {}) {
  const run = await openRun({ dataFolder: tempFolder(), log: console.error, hosts })
  defer(() => run.children.stopAll())
  const command = {
    file: node,
    args: ['-e', script, '--', ...args],
    cwd,
    env: { ...(await host.environment()), ...env },
  }
  const spec = { host, command, role: 'task', subject: 'contract', label: 'Contract', admit }
  const { child, process } = await run.children.start(spec, withPipes())
  const [line] = await once(createInterface(process.stdout), 'line')
  return { run, child, printed: JSON.parse(line) }
}

function parentOf(options = {}) {
  return `const { pid } = require('child_process').spawn(process.execPath, ['-e', '${IDLE}'], ${JSON.stringify(options)})
    console.log(JSON.stringify([process.pid, pid])); ${IDLE}`
}

/** On Windows the leader is the process that gives the command its console, and a console is a process too. */
const treeOf = (child, printed) => new Set([child.record.leader.pid, ...printed])
const pidsOf = (entries) => new Set(entries.filter(({ name }) => name !== 'conhost.exe').map(({ pid }) => pid))

describe.each(subjects)('The host for $name', ({ system, posix }) => {
  test('names the same machine to every Tender', async () => {
    const [first, second] = await Promise.all([system().host.machine(), system().host.machine()])
    expect(first).toEqual(second)
    expect(first.host).not.toBe('')
  })

  test("reads a process's arguments, exactly or saying that it cannot, and its variables where they show", async () => {
    const subject = system()
    const args = ['--model', 'a "b" c\\', 'é']
    const script = `console.log(process.pid);${IDLE}`
    const { printed: pid } = await launch(subject, script, { args, env: { TENDER_CHOICE: 'a b' } })
    const { words, isExact, variables } = await subject.host.commandOf(pid)
    const expected = isExact ? args : args.join(' ').split(' ')
    expect(words.slice(-expected.length)).toEqual(expected)
    expect(variables?.TENDER_CHOICE).toBe(posix ? 'a b' : undefined)
    expect(await subject.host.commandOf(2 ** 22 + 4)).toBe(null)
  })

  test('signals a process only under its own start, and then finds it gone', async () => {
    const { host } = system()
    const [spared, target] = [start(process.execPath, ['-e', IDLE]), start(process.execPath, ['-e', IDLE])]
    const [sparedProbe, targetProbe] = await Promise.all([host.probe(spared.pid), host.probe(target.pid)])
    expect(targetProbe).toMatchObject({ kind: 'running', pid: target.pid })

    await host.signal([{ pid: spared.pid, start: `1${sparedProbe.start}` }, targetProbe], 'SIGKILL')
    await target.ended
    expect(await host.probe(target.pid)).toEqual({ kind: 'gone' })
    expect(await host.probe(spared.pid)).toEqual(sparedProbe)
  })

  test('hands a child its arguments, folder and variables as they are', async () => {
    const cwd = join(tempFolder(), "it's $HOME & 日本語")
    mkdirSync(cwd)
    const env = { AWKWARD: AWKWARD.join('='), EMPTY: '', words: 'w' }
    const script = 'console.log(JSON.stringify({ args: process.argv.slice(1), cwd: process.cwd(), env: process.env }))'
    const { printed } = await launch(system(), script, { args: AWKWARD, cwd, env })
    expect(printed).toMatchObject({ args: AWKWARD, cwd, env })
  })

  test('stops a child with its descendants, and spares a bystander', async () => {
    const subject = system()
    const bystander = start(process.execPath, ['-e', IDLE])
    const { run, child, printed } = await launch(subject, parentOf({ env: {} }))
    expect(child.record.leader.pid === printed[0]).toBe(posix)
    expect(pidsOf((await child.survey()).owned)).toEqual(treeOf(child, printed))

    expect(await child.stop()).toEqual({ kind: 'joined' })
    expect((await subject.host.processes()).filter(({ pid }) => printed.includes(pid))).toEqual([])
    expect((await run.children.ledger.read()).records).toEqual([])
    expect(isProvenGone(bystander.pid)).toBe(false)
  })

  test('stops a descendant that outlives its parent', async () => {
    const subject = system()
    const { run, child, printed } = await launch(subject, parentOf())
    await child.survey()

    process.kill(printed[0], 'SIGKILL')
    await child.ended
    expect((await subject.host.processes()).filter(({ pid }) => printed.includes(pid))).toEqual([])
    expect((await run.children.ledger.read()).records).toEqual([])
  })

  test('lets a guardian, which has only the record, stop the whole of a child', async () => {
    const { run, child, printed } = await launch(system(), parentOf())
    await child.leave()
    const { host } = system()
    host.jobs?.follow(child.record)
    const seen = (await host.processes()).filter(({ session }) => session === child.record.session)
    expect(pidsOf(seen)).toEqual(treeOf(child, printed))

    expect(await stopAndJoin(child.record, { ...run.children.stopContext(child.record), host })).toEqual({
      kind: 'joined',
    })
    await child.ended
    expect((await host.processes()).filter(({ pid }) => printed.includes(pid))).toEqual([])
  })

  test('lists what has left for a session of its own, and does not stop it', async () => {
    const { child, printed } = await launch(system(), parentOf({ detached: true, stdio: 'ignore' }))
    defer(() => process.kill(printed[1], 'SIGKILL'))
    await child.stop()
    expect(await child.survey()).toMatchObject({ owned: [], detached: [{ pid: printed[1] }], unproven: [] })
  })

  test('never runs a child that was not admitted', async () => {
    const mark = join(tempFolder(), 'ran')
    const admit = () => Promise.reject(new Error('Sealed'))
    const script = 'require("fs").writeFileSync(process.argv[1], "")'
    await expect(launch(system(), script, { args: [mark], admit })).rejects.toThrow('Sealed')
    expect(existsSync(mark)).toBe(false)
  })

  test('tells the addresses that a process listens on from those of others', async () => {
    const { host } = system()
    const script = `for (const address of ['127.0.0.1', '::1']) {
      const server = require('net').createServer().listen(0, address, () => console.log(JSON.stringify(server.address())))
    }`
    const server = start(process.execPath, ['-e', script])
    const lines = await until(() => server.output.stdout.match(/^(.+)\n(.+)\n/))
    const bound = lines.slice(1).map((line) => JSON.parse(line))
    const heldBy = (pid) => expect.arrayContaining(bound.map(({ address, port }) => ({ pid, address, port })))

    const own = await host.listeners([server.pid])
    expect(own).toEqual(heldBy(server.pid))
    expect(own).not.toEqual(heldBy(null))
    expect(await host.listeners([process.pid])).toEqual(heldBy(null))
  })

  test('finds a program on the PATH that it is given, and on no other', async () => {
    const { host, node } = system()
    const name = basename(node, '.exe')
    expect(await host.which(name, { PATH: dirname(node) })).toBe(node)
    expect(await host.which(node, {})).toBe(node)
    expect(await host.which(name, { PATH: tempFolder() })).toBeNull()
    expect(await host.which(name, {})).toBeNull()
  })

  test('has a default shell that exists', async () => {
    const { host } = system()
    const env = await host.environment()
    expect(await host.which(host.defaultShell(env).file, env)).not.toBeNull()
  })

  // Wine makes no junctions.
  test.skipIf(isWine)('gives one spelling for a folder and a link to it', async () => {
    const { host } = system()
    const [folder, link] = [tempFolder(), join(tempFolder(), '-a link')]
    symlinkSync(folder, link, 'junction')
    expect(await host.realPath(link)).toBe(await host.realPath(folder))
    await expect(host.realPath(join(folder, 'missing'))).rejects.toThrow(/no such file/i)
  })

  test("answers a query, or rejects with the program's own words", async () => {
    const { host, node } = system()
    expect(await host.exec(node, ['-p', 'process.argv[1]', '日本語 $x'])).toBe('日本語 $x\n')
    await expect(host.exec(node, ['-e', 'console.error("No luck"); process.exit(3)'])).rejects.toThrow('No luck')
  })
})

describe.each(standIns)('When the programs of $name misbehave', ({ system }) => {
  test.each([
    { fault: 'fail', script: 'echo "Accès refusé" >&2; exit 1', cause: /Accès refusé/ },
    { fault: 'print nonsense', script: 'echo "<html>"', cause: /cannot read|hides/ },
    { fault: 'print nothing', script: 'exit 0', cause: /cannot read|hides/ },
    {
      fault: 'hang',
      script: 'trap "" TERM; exec /bin/sleep 600',
      cause: /did not answer within 0.1 s/,
      timeoutMs: 100,
    },
  ])('and $fault, a probe is unknown and there is no listing', async ({ script, cause, timeoutMs }) => {
    const { host, sabotage } = system(timeoutMs)
    sabotage(script)
    expect(await host.probe(process.pid)).toEqual({ kind: 'unknown', cause: expect.stringMatching(cause) })
    await expect(host.processes()).rejects.toThrow(cause)
  })
})
