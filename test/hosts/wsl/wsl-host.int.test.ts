import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { identify, livenessOf } from '../../../src/main/process/identity.ts'
import { loginEnvironment } from '../../../src/main/process/login-environment.ts'
import { runChild } from '../../../src/main/process/run-child.ts'
import { openRun } from '../../../src/main/process/run.ts'
import { withPipes } from '../../../src/main/process/spawners.ts'
import { defer } from '../../support/clean-up.ts'
import { tempFolder } from '../../support/temp-folder.ts'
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

  test('does not judge a PID of Windows', async () => {
    const { hosts, host } = wsl()
    expect(await livenessOf(await identify(hosts.local, process.pid), host)).toMatchObject({ kind: 'unknown' })
  })

  test("finds a program on the distro's login PATH, and sees only the variables that the user shares", async () => {
    const { hosts, host, root } = wsl()
    const codex = install(root, 'home/.nvm/bin/codex', '')
    writeFileSync(join(root, 'home', '.bash_profile'), 'PATH=~/.nvm/bin:$PATH')
    vi.stubEnv('WSLENV', 'SHARED/u')
    vi.stubEnv('SHARED', 'yes')
    vi.stubEnv('CODEX_HOME', 'C:\\Users\\a\\.codex')

    const env = await loginEnvironment(await childrenOn(hosts), host, console.error)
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
