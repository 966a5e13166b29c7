import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { run, start } from '../support/child.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'

const gate = join(import.meta.dirname, '../../scripts/gate/main.ts')
const gated = (code, env = {}) => run(process.execPath, [gate, '--eval', code], { env: { ...process.env, ...env } })
const leave = (options) => `
  const child = child_process.spawn('/bin/sleep', ['600'], { detached: true, stdio: 'ignore', ...${options} })
  child.unref()`

function isAlive(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8') !== ''
  } catch {
    return false
  }
}

const hasNamespace = process.platform === 'linux' && !(await gated('')).stderr.includes('no network namespace')

test('passes on the exit status of a clean run', async () => {
  expect(await gated('')).toMatchObject({ code: 0 })
  expect(await gated('process.exit(7)')).toMatchObject({ code: 7 })
})

test("hides the user's home, settings and credentials, and removes its own folders", async () => {
  const { stdout } = await gated('console.log(JSON.stringify(process.env))', { CODEX_HOME: '/x', OPENAI_API_KEY: 'k' })
  const env = JSON.parse(stdout)
  expect(env).not.toHaveProperty('CODEX_HOME')
  expect(env).not.toHaveProperty('OPENAI_API_KEY')
  expect(dirname(env.HOME)).toBe(dirname(env.TMPDIR))
  expect(existsSync(dirname(env.HOME))).toBe(false)
})

test('fails on a file left in the temporary folder', async () => {
  const { code, stderr } = await gated(`fs.writeFileSync(path.join(os.tmpdir(), 'forgotten'), '')`)
  expect(stderr).toMatch(/Leaked file: .*forgotten/)
  expect(code).toBe(1)
})

test.runIf(hasNamespace)('offers no network but loopback', async () => {
  const { stdout } = await gated('console.log(Object.keys(os.networkInterfaces()).join())')
  expect(stdout).toBe('lo\n')
})

describe.runIf(process.platform === 'linux')('on Linux', () => {
  test('fails on a leaked process, kills it, and leaves a bystander alone', async () => {
    const bystander = start('/bin/sleep', ['600'])
    const { code, stdout, stderr } = await gated(`${leave('{}')}; console.log(String(child.pid))`)
    expect(stderr).toContain(`Leaked process: ${stdout.trim()} /bin/sleep 600`)
    expect(code).toBe(1)
    expect(isAlive(stdout.trim())).toBe(false)
    expect(isAlive(bystander.pid)).toBe(true)
  })

  test('with --not-root, runs as an ordinary user who has no setsid, reads the checkout and has a home', async () => {
    const script = `fs.writeFileSync(path.join(os.homedir(), 'mine'), fs.readFileSync('package.json'))
      const isMissing = (name) => child_process.spawnSync(name, ['--version']).error !== undefined
      console.log(JSON.stringify([process.getuid(), ['git', 'setsid'].filter(isMissing)]))`
    const { code, stdout } = await run(process.execPath, [gate, '--not-root', '--eval', script])
    expect([code, JSON.parse(stdout)]).toEqual([0, [process.getuid() || 65_534, ['setsid']]])
  })

  test.runIf(hasNamespace)('finds a leaked process that has no environment', async () => {
    expect((await gated(leave('{ env: {} }'))).stderr).toMatch(/Leaked process: \d+ \/bin\/sleep 600/)
  })

  test.each([
    ['SIGINT', 'SIGTERM'],
    ['SIGTERM', 'SIGHUP'],
    ['SIGHUP', 'SIGINT'],
  ])('cleans up and dies of %s, though %s follows', async (first, second) => {
    const release = join(tempFolder(), 'release')
    const running = start(process.execPath, [
      gate,
      '--eval',
      `const child = child_process.spawn('/bin/sleep', ['600'], { stdio: 'ignore' })
       process.on('${first}', () => console.error('cleaning up'))
       setInterval(() => fs.existsSync(${JSON.stringify(release)}) && process.exit(), 20)
       console.log(JSON.stringify({ orphan: child.pid, folder: os.tmpdir() }))`,
    ])
    const { orphan, folder } = JSON.parse(await until(() => running.output.stdout))
    running.process.kill(first)
    await until(() => running.output.stderr.includes('cleaning up'))
    running.process.kill(second)
    writeFileSync(release, '')

    expect(await running.ended).toMatchObject({ signal: first })
    expect(isAlive(orphan)).toBe(false)
    expect(existsSync(dirname(folder))).toBe(false)
  })

  test('ends when npm is told to, though npm tells only its shell', async () => {
    const project = tempFolder()
    writeFileSync(join(project, 'wait.cjs'), 'console.log(require("os").tmpdir()); setInterval(() => {}, 1000)')
    writeFileSync(join(project, 'package.json'), JSON.stringify({ scripts: { test: 'node "$GATE" wait.cjs; true' } }))
    const env = { ...process.env, GATE: gate, TMPDIR: project, npm_config_update_notifier: 'false' }
    const npm = start('npm', ['test', '--silent'], { cwd: project, env })
    const folder = (await until(() => npm.output.stdout)).trim()
    npm.process.kill('SIGTERM')

    expect(await npm.ended).toMatchObject({ signal: 'SIGTERM' })
    expect(existsSync(folder)).toBe(false)
  })
})
