import { execFileSync } from 'node:child_process'
import { posix, win32 } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { overlay } from '../../../src/main/hosts/variables.ts'
import { startOfFileTime } from '../../../src/main/hosts/windows/windows-processes.ts'
import { runChild } from '../../../src/main/process/run-child.ts'
import { openRun } from '../../../src/main/process/run.ts'
import { defer } from '../../support/clean-up.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { hasStandIns, macos, realSystem } from '../stand-ins/systems.ts'

async function ran({ hosts, host }, file, args, env = {}) {
  const { children } = await openRun({ dataFolder: tempFolder(), log: console.error, hosts })
  const command = { file, args, cwd: tempFolder(), env: { ...(await host.environment()), ...env } }
  return runChild(children, { host, command, subject: 'test', label: 'Test' }, 60_000)
}

/** What an app finds in NODE_OPTIONS when Electron has emptied it, and what the `tender` command finds. */
async function nodeOptionsOf(host) {
  vi.stubEnv('NODE_OPTIONS', '')
  const command = (await host.environment()).NODE_OPTIONS
  process.type = 'browser'
  defer(() => delete process.type)
  return { command, app: (await host.environment()).NODE_OPTIONS }
}

describe.runIf(process.platform === 'win32')('on Windows', () => {
  test("a child with pipes has a console, and the user's variables alone", async () => {
    const system = realSystem()
    const users = { NODE_OPTIONS: '--title=users', NODE_EXTRA_CA_CERTS: 'NUL' }
    const script = String.raw`fs.openSync('\\\\.\\CONOUT$', 'r+'); console.log(JSON.stringify(process.env))`
    const env = JSON.parse((await ran(system, system.node, ['-e', script], users)).stdout)
    expect(env).toMatchObject(users)
    expect(Object.keys(env).filter((name) => /^(ELECTRON|TENDER_USER)_/.test(name))).toEqual([])
  })

  test("a child's status and words come through", async () => {
    const system = realSystem()
    const script = 'console.error("No luck"); process.exit(3)'
    expect(await ran(system, system.node, ['-e', script])).toMatchObject({ code: 3, stderr: 'No luck\n' })
  })

  // It writes to the user's registry, so it runs only in the one that Wine makes for the tests.
  test.runIf(process.env.TENDER_TEST_WINE)('an app from the Start menu asks the system for NODE_OPTIONS', async () => {
    const reg = (verb, ...args) =>
      execFileSync('reg.exe', [verb, 'HKCU\\Environment', '/v', 'NODE_OPTIONS', '/f', ...args])
    reg('add', '/t', 'REG_EXPAND_SZ', '/d', '--require %SystemRoot%\\é日.js')
    defer(() => reg('delete'))
    expect(await nodeOptionsOf(realSystem().host)).toEqual({ app: `--require ${process.env.SystemRoot}\\é日.js` })
  })
})

test.runIf(hasStandIns)('an app from the Dock asks the system for NODE_OPTIONS', async () => {
  expect(await nodeOptionsOf(macos().host)).toEqual({ app: '--max-old-space-size=8192' })
})

test('on Windows, Path and PATH are one variable', () => {
  const [base, over] = [
    { PATH: 'app', TEMP: 'a' },
    { Path: 'caller', temp: 'b', New: 'c' },
  ]
  expect(overlay({ path: win32 }, base, over)).toEqual({ PATH: 'caller', TEMP: 'b', New: 'c' })
  expect(overlay({ path: posix }, base, over)).toEqual({ ...base, ...over })
})

test.each([
  [116444736000000000n, '1970-01-01T00:00:00.0000000Z'],
  [134120448000000129n, '2026-01-05T00:00:00.0000120Z'],
  [134120448599999999n, '2026-01-05T00:00:59.9999990Z'],
])('the FILETIME %s is the start that the releases stored, %s', (fileTime, stored) => {
  expect(startOfFileTime(fileTime)).toBe(stored)
})
