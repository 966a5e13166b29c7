import { once } from 'node:events'
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { COMPAT_VERSION } from '../../launcher/compat-electron.js'
import { run, start } from '../support/child.ts'
import { defer } from '../support/clean-up.ts'
import { hermeticEnv } from '../support/hermetic-env.ts'
import { tempFolder } from '../support/temp-folder.ts'

const root = join(import.meta.dirname, '../..')
const COMPAT = `.runtime/compat-${COMPAT_VERSION}`
const PRINT_COMMAND = `exports.main = async (args, launcher) => {
  console.log(JSON.stringify(args[0] === 'open' ? await launcher.electron() : args))
}`

/** A copy of the package with nothing set up, whose command line only prints what the launcher gives it. */
function installedCopy(files = { 'out/main/cli.cjs': PRINT_COMMAND }) {
  const folder = tempFolder()
  for (const name of ['bin', 'launcher', 'package.json'])
    cpSync(join(root, name), join(folder, name), { recursive: true })
  for (const name of ['package.json', 'install.js', 'checksums.json']) {
    cpSync(join(root, 'node_modules/electron', name), join(folder, 'node_modules/electron', name))
  }
  for (const name of ['@electron', 'better-sqlite3']) {
    symlinkSync(join(root, 'node_modules', name), join(folder, 'node_modules', name), 'junction')
  }
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), text, { mode: 0o755 })
  }
  const node = (args, env = {}) =>
    run(process.execPath, args, {
      cwd: folder,
      env: hermeticEnv({ TENDER_RUNTIME: '', TMPDIR: folder, npm_config_offline: 'true', ...env }),
    })
  return { folder, node, tender: (args, env) => node(['bin/tender.js', ...args], env) }
}

/** Stands where Electron's downloads would come from, and has none. */
async function emptyMirror() {
  const requests = []
  const server = createServer((request, response) => {
    requests.push(request.url)
    response.writeHead(404).end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  defer(() => server.close())
  return { requests, env: { ELECTRON_MIRROR: `http://127.0.0.1:${server.address().port}/` } }
}

test('hands its arguments to the command line, and sets nothing up for that', async () => {
  const { folder, tender } = installedCopy()
  expect(JSON.parse((await tender(['status', '--home', 'a b'])).stdout)).toEqual(['status', '--home', 'a b'])
  expect(readdirSync(folder)).not.toContain('.runtime')
})

test('says how to build when there is no build', async () => {
  expect(await installedCopy({}).tender([])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('npm run build'),
  })
})

test('names the values that TENDER_RUNTIME may have', async () => {
  const { code, stderr } = await installedCopy().tender(['open'], { TENDER_RUNTIME: 'new' })
  expect(stderr).toBe('TENDER_RUNTIME is "new", but must be "official" or "compat".\n')
  expect(code).toBe(1)
})

test("blames a Node that is too old for Electron's installer, and not the download", async () => {
  const mirror = await emptyMirror()
  const args = ['--no-experimental-require-module', 'bin/tender.js', 'open']
  const { code, stderr } = await installedCopy().node(args, { ...mirror.env, TENDER_RUNTIME: 'official' })
  expect(stderr).toMatch(/^Electron's installer needs Node 20\.19, or 22\.12 or later, and this is v\d/)
  expect([code, mirror.requests]).toEqual([1, []])
})

describe.runIf(process.platform === 'linux' && process.arch === 'x64')('on Linux', () => {
  const AS_A_USER = 'data:text/javascript,process.getuid = () => 1000'
  const AS_ROOT = 'data:text/javascript,process.getuid = () => 0'
  const ON_NODE_20 = 'data:text/javascript,Object.defineProperty(process.versions, "napi", { value: "9" })'
  const withOfficial = (files) =>
    installedCopy({
      'out/main/cli.cjs': PRINT_COMMAND,
      'node_modules/electron/path.txt': 'electron',
      'node_modules/electron/dist/electron': '',
      [`${COMPAT}/electron`]: '',
      'programs/apt-get': '#!/bin/sh\necho "$*" >> apt-get-was-run\n',
      ...files,
    })

  function withMicromamba(script) {
    const copy = installedCopy({ 'out/main/cli.cjs': PRINT_COMMAND, 'programs/micromamba': `#!/bin/sh\n${script}\n` })
    const PATH = `${join(copy.folder, 'programs')}:/usr/bin:/bin`
    return { ...copy, tender: (args, env) => copy.tender(args, { PATH, ...env }) }
  }

  test('prefers official Electron, and keeps its sandbox for anyone but root', async () => {
    const { folder, node } = withOfficial({ 'programs/ldd': '#!/bin/sh\n' })
    const { stdout } = await node(['--import', AS_A_USER, 'bin/tender.js', 'open'], { PATH: join(folder, 'programs') })
    expect(JSON.parse(stdout)).toEqual({ file: join(folder, 'node_modules/electron/dist/electron'), args: [folder] })
  })

  test('names missing libraries, with one command that installs them', async () => {
    const { folder, node } = withOfficial({ 'programs/ldd': '#!/bin/sh\necho "\tlibnss3.so => not found"\n' })
    const { stderr } = await node(['--import', AS_A_USER, 'bin/tender.js', 'open'], { PATH: join(folder, 'programs') })
    expect(stderr).toMatch(/lacks libnss3\.so\..*\n {2}sudo apt-get update && sudo apt-get satisfy '.*libnss3.*'\n/s)
  })

  test('installs no system package unasked, even for root', async () => {
    const { folder, node } = withOfficial({ 'programs/ldd': '#!/bin/sh\necho "\tlibnss3.so => not found"\n' })
    const outcome = await node(['--import', AS_ROOT, 'bin/tender.js', 'open'], { PATH: join(folder, 'programs') })
    expect(outcome).toMatchObject({ code: 1, stderr: expect.stringContaining('\n  apt-get update && apt-get satisfy') })
    expect(existsSync(join(folder, 'apt-get-was-run'))).toBe(false)
  })

  test('says that an older Node needs a compiler, when there is none', async () => {
    const { folder, node } = installedCopy()
    const { code, stderr } = await node(['--import', ON_NODE_20, 'bin/tender.js', 'status'], { PATH: folder })
    expect(stderr).toMatch(/compile its SQLite binding for Node before 22\.14.*lacks cc, c\+\+/s)
    expect(code).toBe(1)
  })

  test('turns to the compat runtime when the download fails, and leaves no partial folder if that fails too', async () => {
    const mirror = await emptyMirror()
    const { folder, tender } = withMicromamba('echo "no route" >&2; exit 1')
    const { code, stderr } = await tender(['open'], mirror.env)
    expect(mirror.requests).toHaveLength(1)
    expect(stderr).toMatch(/Fetching the compat runtime.*could not be downloaded.*micromamba failed: no route/s)
    expect(code).toBe(1)
    expect(readdirSync(join(folder, '.runtime'))).toEqual([])
  })

  test('names ELECTRON_MIRROR when the download fails and there is no micromamba', async () => {
    const { folder, tender } = installedCopy()
    const { code, stderr } = await tender(['open'], { ...(await emptyMirror()).env, PATH: folder })
    expect(stderr).toMatch(/404.*set ELECTRON_MIRROR.*needs micromamba, which is not on PATH/s)
    expect(code).toBe(1)
  })

  test("deletes an earlier Tender's compat runtime, and never runs it", async () => {
    const { folder, tender } = withOfficial({ '.runtime/compat/electron': '', 'programs/ldd': '#!/bin/sh\n' })
    const { stdout } = await tender(['open'], { TENDER_RUNTIME: 'compat', PATH: join(folder, 'programs') })
    expect(JSON.parse(stdout).file).toBe(join(folder, COMPAT, 'electron'))
    expect(readdirSync(join(folder, '.runtime'))).toEqual([`compat-${COMPAT_VERSION}`])
  })

  test('removes what a killed set-up left, but not the work of a live one', async () => {
    const { folder, tender } = withMicromamba('exit 1')
    const ended = start('true', [])
    await ended.ended
    for (const pid of [ended.pid, process.pid])
      mkdirSync(join(folder, `.runtime/partial-${pid}-x`), { recursive: true })
    await tender(['open'], { TENDER_RUNTIME: 'compat' })
    expect(readdirSync(join(folder, '.runtime'))).toEqual([`partial-${process.pid}-x`])
  })

  test('does not fall back when official Electron is demanded', async () => {
    const { stderr } = await installedCopy().tender(['open'], {
      ...(await emptyMirror()).env,
      TENDER_RUNTIME: 'official',
    })
    expect(stderr).toContain('404')
    expect(stderr).not.toContain('compat')
  })

  test('refuses a compat runtime that has the wrong checksum', async () => {
    const { tender } = withMicromamba(`mkdir -p "$CONDA_PKGS_DIRS"; echo other > "$CONDA_PKGS_DIRS/x.conda"
      echo '{"result": {"pkgs": [{"url": "x.conda"}]}}'`)
    const { stderr } = await tender(['open'], { TENDER_RUNTIME: 'compat' })
    expect(stderr).toContain('does not have the expected checksum')
  })
})
