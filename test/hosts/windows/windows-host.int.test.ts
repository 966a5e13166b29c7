import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { overlay } from '../../../src/main/hosts/variables.ts'
import { runChild } from '../../../src/main/process/run-child.ts'
import { openRun } from '../../../src/main/process/run.ts'
import { defer } from '../../support/clean-up.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { until } from '../../support/until.ts'
import { hasStandIns, macos, powerShellsOf, windows } from '../stand-ins/systems.ts'

async function ran({ hosts, host }, file, args, env = {}) {
  const { children } = await openRun({ dataFolder: tempFolder(), log: console.error, hosts })
  const command = { file, args, cwd: tempFolder(), env: { ...(await host.environment()), ...env } }
  return runChild(children, { host, command, subject: 'test', label: 'Test' }, 60_000)
}

describe.runIf(hasStandIns)('on Windows', () => {
  test("a child with pipes has a console, and the user's variables alone", async () => {
    const system = windows()
    const users = { NODE_OPTIONS: '--title=users', NODE_EXTRA_CA_CERTS: '/dev/null' }
    const env = JSON.parse((await ran(system, join(system.root, 'console.exe'), [], users)).stdout)
    expect(env).toMatchObject(users)
    expect(Object.keys(env).filter((name) => /^(ELECTRON|TENDER_USER)_/.test(name))).toEqual([])
  })

  test("a child's status and words come through", async () => {
    const system = windows()
    const script = 'console.error("No luck"); process.exit(3)'
    expect(await ran(system, system.node, ['-e', script])).toMatchObject({ code: 3, stderr: 'No luck\n' })
  })

  test('one PowerShell answers every listing, and another takes over if it ends', async () => {
    const { host, root } = windows()
    await host.processes()
    const [first] = powerShellsOf(root)
    await host.signal([{ pid: process.pid, start: 'another' }], 'SIGKILL')
    await host.processes()
    expect(powerShellsOf(root)).toEqual([first])

    process.kill(first, 'SIGKILL')
    await until(async () => (await host.probe(process.pid)).kind === 'running')
    expect(powerShellsOf(root)).toEqual([expect.toSatisfy((pid) => pid !== first)])
  })

  test('Path and PATH are one variable', () => {
    const [base, over] = [
      { PATH: 'app', TEMP: 'a' },
      { Path: 'caller', temp: 'b', New: 'c' },
    ]
    expect(overlay(windows().host, base, over)).toEqual({ PATH: 'caller', TEMP: 'b', New: 'c' })
    expect(overlay(macos().host, base, over)).toEqual({ ...base, ...over })
  })
})

test.runIf(hasStandIns).each([
  ['the Start menu', windows, () => `--require ${process.env.HOME}/a.js`],
  ['the Dock', macos, () => '--max-old-space-size=8192'],
])(
  'an app that was opened from %s asks the system for the NODE_OPTIONS that Electron emptied',
  async (_, system, expected) => {
    const { host } = system()
    vi.stubEnv('NODE_OPTIONS', '')
    expect(await host.environment()).not.toHaveProperty('NODE_OPTIONS')
    process.type = 'browser'
    defer(() => delete process.type)
    expect((await host.environment()).NODE_OPTIONS).toBe(expected())
  },
)
