import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { spawn } from 'node-pty'
import { describe, expect, test, vi } from 'vitest'
import { linuxHost } from '../../../src/main/hosts/linux/linux-host.ts'
import { identify, livenessOf, randomId } from '../../../src/main/process/identity.ts'
import { askLoginShell } from '../../../src/main/process/login-environment.ts'
import { runChild } from '../../../src/main/process/run-child.ts'
import { openRun } from '../../../src/main/process/run.ts'
import { withPipes } from '../../../src/main/process/spawners.ts'
import { run } from '../../support/child.ts'
import { defer } from '../../support/clean-up.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { until } from '../../support/until.ts'
import { hasStandIns, install, wsl } from '../stand-ins/systems.ts'

const spec = { role: 'task', subject: 'wsl', label: 'In WSL' }

async function childrenOn(hosts) {
  const { children } = await openRun({ dataFolder: tempFolder(), log: console.error, hosts })
  defer(() => children.stopAll())
  return children
}

describe.runIf(hasStandIns)('A WSL host', () => {
  test("is listed from UTF-16 or UTF-8, without other programs' distros, and not where WSL is missing", async () => {
    const { hosts, sabotage } = wsl()
    expect(await hosts.list()).toEqual(['local', 'wsl:ubuntu-24.04', 'wsl:debian'])
    sabotage("printf 'Arch\\r\\n'")
    expect(await hosts.list()).toEqual(['local', 'wsl:arch'])
    sabotage('echo Usage; exit 1')
    expect(await hosts.list()).toEqual(['local'])
  })

  test("is unknown, in wsl.exe's words, once its distro has been removed", async () => {
    const probe = await wsl().hosts.get('wsl:gone').probe(1)
    expect(probe).toEqual({ kind: 'unknown', cause: expect.stringContaining('WSL_E_DISTRO_NOT_FOUND') })
  })

  describe.each(['UTF-8', 'UTF-16LE'])('whose wsl.exe warns in %s', (encoding) => {
    const say = (text) => `printf '%s\\r\\n' "${text}" | iconv -f UTF-8 -t ${encoding}`
    function warningFirst(then) {
      const standIn = wsl()
      const own = join(standIn.root, 'System32', 'wsl.exe')
      const plain = install(standIn.root, 'plain', readFileSync(own, 'utf8'))
      const ofInit = "printf '%s\\n' '<3>WSL (9) ERROR: UtilTranslatePathList:2671: Failed to translate Z:\\bin' >&2"
      standIn.sabotage(`${say("wsl: Failed to translate 'Y:/工具'")} >&2; ${ofInit}; ${then ?? `exec '${plain}' "$@"`}`)
      return standIn
    }

    test('gives its own failure as the cause', async () => {
      const words = 'Schwerwiegender Fehler für Ubuntu. Fehlercode: Wsl/Service/E_UNEXPECTED'
      const { host } = warningFirst(`${say(words)}; exit 255`)
      await expect(host.exec('/bin/true', [])).rejects.toThrow(new Error(`wsl.exe failed: ${words}`))
    })

    test("gives a program's failure as the cause, and never its output", async () => {
      const { host, hosts } = warningFirst()
      const args = (script) => ['-c', `printf 'TOKEN=secret\\0'; ${script}`]
      const failure = (script) => host.exec('/bin/sh', args(script)).catch(({ message }) => message)
      expect(await failure('echo größe >&2; exit 1')).toBe('wsl.exe failed: größe')
      expect(await failure('exit 3')).toBe('wsl.exe failed: 3')
      const command = { file: '/bin/sh', args: args('echo größe >&2; exit 1'), cwd: '/', env: {} }
      expect((await runChild(await childrenOn(hosts), { ...spec, host, command }, 60_000)).stderr).toBe('größe\n')
    })
  })

  test('does not judge a PID of Windows', async () => {
    const { hosts, host } = wsl()
    expect(await livenessOf(await identify(hosts.local, process.pid), host)).toMatchObject({ kind: 'unknown' })
  })

  test('counts every process as dead once the distro has restarted, though the kernel has not', async () => {
    const { host, sabotage } = wsl()
    const initStartedAt = (ticks) =>
      sabotage(`printf '%s\\0' kernel '1 (init) S 0 1 1 ${'0 '.repeat(15)}${ticks} 0' ''`)
    initStartedAt(100)
    const init = await identify(host, 1)
    initStartedAt(900)
    expect(await livenessOf(init, host)).toEqual({ kind: 'dead', why: 'rebooted' })
  })

  test('leaves nothing in the distro of a query that hangs', async () => {
    const { host } = wsl()
    const id = randomId()
    const hanging = host.exec('/bin/sleep', ['600'], { env: { TENDER_CHILD_ID: id }, timeoutMs: 500 })
    await expect(hanging).rejects.toThrow('did not answer')
    await until(async () => (await linuxHost.processes()).every(({ childId }) => childId !== id))
  })

  test("finds a program on the distro's login PATH, and sees only the variables that the user shares", async () => {
    const { hosts, host, root } = wsl()
    const codex = install(root, 'home/.nvm/bin/codex', '')
    writeFileSync(join(root, 'home', '.bash_profile'), 'PATH=~/.nvm/bin:$PATH')
    vi.stubEnv('WSLENV', 'SHARED/u')
    vi.stubEnv('SHARED', 'yes')
    vi.stubEnv('CODEX_HOME', 'C:\\Users\\a\\.codex')

    const { env } = await askLoginShell(await childrenOn(hosts), host, console.error)
    expect(await host.which('codex', await host.environment())).toBeNull()
    expect(await host.which('codex', env)).toBe(codex)
    expect(env).toMatchObject({ SHARED: 'yes', WSLENV: 'SHARED/u', HOME: await host.userHome() })
    expect(Object.keys(env).filter((name) => /^(CODEX|TENDER_WORD)/.test(name))).toEqual([])
  })

  test("puts none of a command's text on the command line of wsl.exe", () => {
    const { host } = wsl()
    const lineOf = (text) => host.hold({ file: text, args: [text], cwd: text, env: { A: text } }, 0).args
    expect(lineOf('/one')).toEqual(lineOf('/other "two"'))
  })

  test('names a working folder that is missing', async () => {
    const { hosts, host } = wsl()
    const command = { file: '/bin/true', args: [], cwd: '/no such folder', env: {} }
    const result = await runChild(await childrenOn(hosts), { ...spec, host, command }, 60_000)
    expect(result).toMatchObject({ code: 126, stderr: expect.stringContaining('/no such folder') })
  })

  test("runs the distro's login shell in a terminal", async () => {
    const { host, root } = wsl()
    writeFileSync(join(root, 'home', '.bash_profile'), 'GREETING=hello')
    const env = await host.environment()
    const { file, args, cwd, env: outer, release } = host.hold({ ...host.defaultShell(env), cwd: root, env }, 0)
    const pty = spawn(file, args, { cwd, env: outer })
    let screen = ''
    pty.onData((text) => (screen += text))
    const exited = new Promise((resolve) => pty.onExit(resolve))
    pty.write(`${release}echo "$GREETING from $PWD"\r`)
    try {
      await until(() => screen.includes(`hello from ${root}`))
    } finally {
      pty.write('exit 3\r')
    }
    expect(await exited).toMatchObject({ exitCode: 3 })
  })

  test('runs a command at once when its release cannot cross into the distro', async () => {
    const { file, args, cwd, env, release } = wsl().host.hold(
      { file: '/bin/echo', args: ['ran'], cwd: '/', env: {} },
      3,
    )
    expect(release).toBe('')
    expect(await run(file, args, { cwd, env })).toMatchObject({ code: 0, stdout: 'ran\n' })
  })

  test('stops a child from inside after its wsl.exe has been killed', async () => {
    const { hosts, host } = wsl()
    const command = { file: '/bin/sh', args: ['-c', 'echo; exec /bin/sleep 600'], cwd: '/', env: {} }
    const { child, process: relay } = await (await childrenOn(hosts)).start({ ...spec, host, command }, withPipes())
    await once(relay.stdout, 'data')
    expect(child.record.leader.pid).not.toBe(relay.pid)

    process.kill(relay.pid, 'SIGKILL')
    await child.ended
    expect(await host.probe(child.record.leader.pid)).toEqual({ kind: 'gone' })
  })
})
