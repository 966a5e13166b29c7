import { existsSync, globSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { extractFile, listPackage } from '@electron/asar'
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import { spawn } from 'node-pty'
import { describe, expect, test } from 'vitest'
import { attach, paneText, tenderEnv } from '../../scripts/qa/attach.ts'
import { damage, givingUp, recovery } from '../../scripts/qa/scenes.ts'
import { run } from '../support/child.ts'
import { defer } from '../support/clean-up.ts'
import { codexHome } from '../support/codex-home.ts'
import { threadCount } from '../support/codex-index.ts'
import { stubModel } from '../support/stub-model.ts'
import { isLinux, isMac, isWindows } from '../support/systems.ts'
import { until } from '../support/until.ts'
import { wedge } from '../support/wedge.ts'

const { packaged, fromNpm, forWindows } = JSON.parse(process.env.TENDER_TEST_INSTALLS)

/** On the user's own PATH, so that a copy from npm runs on the system's Node. */
const commandOf = (file) =>
  isWindows ? ['cmd.exe', '/d', '/c', file] : ['env', `PATH=${process.env.TENDER_TEST_USER_PATH}`, file]

async function statesOf(scene, tender) {
  const states = []
  await scene(tender, async (state) => states.push(state))
  return states
}

describe.each(Object.entries({ ...packaged, ...fromNpm }))('%s', (_, path) => {
  const [file, ...args] = commandOf(path)

  test('recovers a wedged home with `tender recover`, and searches its history', async () => {
    const home = codexHome({ conversations: 210 })
    await wedge(home, { leaseSecondsLeft: 0 })
    const env = tenderEnv(home)
    expect(await run(file, [...args, 'recover'], { env })).toMatchObject({ code: 0 })
    expect(threadCount(home)).toBe(210)

    const wanted = home.conversations[137]
    const found = await run(file, [...args, 'history', 'search', '137', '--json'], { env })
    expect(found).toMatchObject({ code: 0 })
    expect(JSON.parse(found.stdout)).toMatchObject([{ id: wanted.id, agent: 'codex' }])
  })

  test('recovers a wedged home in the window, where a prompt is then answered', async () => {
    expect(await statesOf(recovery, [file, ...args])).toEqual(['wedged', 'recovering', 'recovered'])
  })
})

test.runIf(forWindows)("npm gives a copy on Windows koffi's binary for its processor", () => {
  expect(globSync('**/koffi.node', { cwd: forWindows })).toEqual([expect.stringContaining('win32_arm64')])
})

// On Windows, the same dependency brings the binary for Windows.
test.each(Object.entries(fromNpm))('%s has koffi', (_, path) => {
  expect(createRequire(realpathSync(path))('koffi').version).toMatch(/^3\./)
})

describe.each(Object.entries(packaged))('%s', (_, path) => {
  const tender = commandOf(path)
  const resources = join(realpathSync(path), '../..')
  const executable = join(resources, isMac ? '../..' : isWindows ? '../Tender.exe' : '../tender-desktop')

  test('shows that it has given up on a Codex that always fails', async () => {
    expect(await statesOf(givingUp, tender)).toEqual(['gave-up'])
  })

  test('shows a damaged index, and leaves it as it is', async () => {
    expect(await statesOf(damage, tender)).toEqual(['damaged'])
  })

  test('gives `tender codex` the terminal, and what is typed into it', async () => {
    const home = codexHome({ model: await stubModel() })
    const pty = spawn(tender[0], [...tender.slice(1), 'codex'], {
      cols: 120,
      rows: 30,
      cwd: home.project,
      env: tenderEnv(home),
    })
    const exited = new Promise((resolve) => pty.onExit(resolve))
    defer(() => (pty.kill(), exited))
    let output = ''
    pty.onData((text) => {
      output += text
      if (text.includes('\x1b[6n')) pty.write('\x1b[1;1R')
    })
    await until(() => output.includes('stub'))
    pty.write('\x1b[200~Heard\x1b[201~')
    await until(() => output.includes('Heard'))
    expect(output).not.toContain('not a terminal')
  })

  test("gives a pane the user's variables for Node, and does not obey them itself", async () => {
    const users = { NODE_OPTIONS: '--use-openssl-ca --max-old-space-size=1', NODE_EXTRA_CA_CERTS: import.meta.filename }
    const page = await attach(tender, codexHome(), users)
    await page.getByTestId('new-shell-pane').click()
    await until(async () => /[$#>]$/.test((await paneText(page)).trim()))
    await page.keyboard.insertText(
      isWindows ? 'echo "[$env:NODE_OPTIONS $env:NODE_EXTRA_CA_CERTS]"' : 'echo "[$NODE_OPTIONS $NODE_EXTRA_CA_CERTS]"',
    )
    await page.keyboard.press('Enter')
    const [, line] = await until(async () => /^\[([^$]*)\]/m.exec(await paneText(page)))
    expect(line).toBe(Object.values(users).join(' '))
  })

  test("holds the built app and this system's native modules, and nothing else", () => {
    const wanted = /^\/(package\.json|out(\/.*)?|node_modules(\/(better-sqlite3|node-pty)(\/.*)?)?)$/
    const files = listPackage(join(resources, 'app.asar'), { isPack: false }).map((file) => file.replaceAll('\\', '/'))
    const isKoffi = (file) => isWindows && /^\/node_modules\/koffi(\/|$)/.test(file)
    expect(files.filter((file) => !wanted.test(file) && !isKoffi(file))).toEqual([])
    const koffi = isWindows ? [join('koffi', `win32_${process.arch}`, 'koffi.node')] : []
    expect(globSync('**/koffi.node', { cwd: resources })).toEqual(koffi)
    const modules = globSync('app.asar.unpacked/node_modules/**/*.node', { cwd: resources })
    expect(modules.filter((file) => !file.includes(`${process.platform}-${process.arch}`))).toEqual([])
    expect(modules.length).toBeGreaterThanOrEqual(2)
  })

  test('cannot be debugged through Node, and keeps NODE_EXTRA_CA_CERTS when it is opened from the desktop', async () => {
    const fuses = await getCurrentFuseWire(executable)
    expect(String.fromCharCode(fuses[FuseV1Options.EnableNodeCliInspectArguments])).toBe('0')
    expect(String.fromCharCode(fuses[FuseV1Options.EnableNodeOptionsEnvironmentVariable])).toBe('1')
    expect(String.fromCharCode(fuses[FuseV1Options.OnlyLoadAppFromAsar])).toBe('1')
  })

  describe.runIf(isLinux && path.endsWith('/usr/bin/tender'))('as a deb', () => {
    const root = join(path, '../../..')

    test("has the desktop entry that the app names, and a helper for Chromium's sandbox", () => {
      const { desktopName } = JSON.parse(extractFile(join(resources, 'app.asar'), 'package.json'))
      const [, program] = /^Exec=(.+)/m.exec(readFileSync(join(root, 'usr/share/applications', desktopName), 'utf8'))
      expect(existsSync(join(root, program))).toBe(true)
      expect(statSync(join(resources, '../chrome-sandbox')).mode & 0o7777).toBe(0o4755)
    })

    test('asks for the newest glibc that one of its binaries needs', async () => {
      const binaries = [executable, ...globSync(join(resources, '**/*.node'))]
      const needs = binaries.map((file) => run('grep', ['-aoE', 'GLIBC_2\\.[0-9]+', file]))
      const minors = (await Promise.all(needs)).flatMap(({ stdout }) => stdout.match(/\d+$/gm).map(Number))
      const { stdout } = await run('dpkg-query', [`--root=${root}`, '--show', '--showformat=${Depends}', 'tender'])
      expect(stdout).toContain(`libc6 (>= 2.${Math.max(...minors)})`)
    })

    test('depends, directly or not, on every library that Electron links to', async () => {
      const output = async (file, ...args) => (await run(file, args)).stdout
      const depends = await output('dpkg-query', `--root=${root}`, '--show', '--showformat=${Depends}', 'tender')
      const kinds = ['recommends', 'suggests', 'conflicts', 'breaks', 'replaces', 'enhances'].map(
        (kind) => `--no-${kind}`,
      )
      const closure = await output(
        'apt-cache',
        'depends',
        '--recurse',
        ...kinds,
        ...depends.split(/[,|]/).map((name) => name.replace(/\(.*/, '').trim()),
      )
      const linked = await output('ldd', executable)
      const all = (await output('dpkg', '--search', '*-gnu/lib*.so*')).matchAll(/^([^:\s]+):.*-gnu\/([^/\n]+)$/gm)
      const owners = [...all].flatMap(([, name, library]) =>
        linked.includes(`\t${library} => /lib`) || linked.includes(`\t${library} => /usr/lib`) ? name : [],
      )
      expect(owners).toContain('libnss3')
      expect(owners.filter((name) => !closure.split('\n').includes(name))).toEqual([])
    })
  })
})
