import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, expect, test } from 'vitest'
import { LOGIN_TIMES, loginEnvironments } from '../../src/main/process/environments.ts'
import { askLoginShell } from '../../src/main/process/login-environment.ts'
import { hermeticEnv } from '../support/hermetic-env.ts'
import { isPosix } from '../support/systems.ts'
import { until } from '../support/until.ts'
import { hostsWith, testRun } from './fixtures/test-run.ts'

beforeEach(({ skip }) => skip(!isPosix, 'Windows has no login shell.'))

async function login(profile, { extra = {}, timeoutMs = 60_000 } = {}) {
  // TERM describes the launching terminal, and is not passed on.
  const { TERM: _term, ...inherited } = hermeticEnv(extra)
  writeFileSync(join(inherited.HOME, '.bash_profile'), profile)
  const run = await testRun({ hosts: hostsWith({ environment: async () => inherited }) })
  return { run, inherited, env: (await askLoginShell(run.children, run.hosts.local, run.log, timeoutMs)).env }
}

test('reads multi-line values past a banner and a farewell', async () => {
  const { env } = await login(`echo 'Welcome! FAKE=1'; trap 'echo BYE=1' EXIT; export NOTE='one=1\ntwo=日本\n'`)
  expect(env.NOTE).toBe('one=1\ntwo=日本\n')
  expect(Object.keys(env).filter((name) => /FAKE|BYE|TENDER_CHILD_ID|^SHLVL$|^PWD$/.test(name))).toEqual([])
})

test("puts the login's PATH first, and lets any other inherited variable win", async () => {
  const { env } = await login('export PATH="/login bin:/usr/bin" CODEX_HOME=/login', {
    extra: { PATH: '/usr/bin:/inherited', CODEX_HOME: '/inherited' },
  })
  expect(env).toMatchObject({ PATH: '/login bin:/usr/bin:/inherited', CODEX_HOME: '/inherited' })
})

test('is not held up by a profile that asks a question', async () => {
  expect((await login('read answer; export ASKED=yes')).env.ASKED).toBe('yes')
})

test('stops a profile that hangs, says so, and keeps the inherited environment', async () => {
  const { run, env, inherited } = await login('sleep 600', { timeoutMs: 200 })
  expect(env).toEqual(inherited)
  expect(run.logged).toEqual([expect.stringContaining('took too long')])
  expect(await run.records()).toEqual([])
})

test('asks a shell that was too slow again, and keeps the answer that it then gives', async () => {
  const { TERM: _term, ...inherited } = hermeticEnv()
  const profile = join(inherited.HOME, '.bash_profile')
  const run = await testRun({ hosts: hostsWith({ environment: async () => inherited }) })
  const environmentOf = loginEnvironments(run, { ...LOGIN_TIMES, firstMs: 200, waitAgainMs: 60_000 })
  writeFileSync(profile, 'sleep 600')
  expect(await environmentOf(run.hosts.local)).toEqual(inherited)
  writeFileSync(profile, 'export ANSWER=second')
  expect((await environmentOf(run.hosts.local)).ANSWER).toBe('second')
  writeFileSync(profile, 'export ANSWER=third')
  expect((await environmentOf(run.hosts.local)).ANSWER).toBe('second')
})

test('does not make callers wait for a shell that is slow again, and takes its late answer', async () => {
  const { TERM: _term, ...inherited } = hermeticEnv()
  const go = join(inherited.HOME, 'go')
  writeFileSync(join(inherited.HOME, '.bash_profile'), `until [ -e '${go}' ]; do sleep 0.05; done; export ANSWER=late`)
  const run = await testRun({ hosts: hostsWith({ environment: async () => inherited }) })
  const environmentOf = loginEnvironments(run, { ...LOGIN_TIMES, firstMs: 200, waitAgainMs: 1 })
  for (let call = 0; call < 3; call++) expect(await environmentOf(run.hosts.local)).toEqual(inherited)
  writeFileSync(go, '')
  await until(async () => (await environmentOf(run.hosts.local)).ANSWER === 'late')
})

test('names a shell that does not exist, and keeps the inherited environment', async () => {
  const { run, env, inherited } = await login('', { extra: { SHELL: '/no/shell' } })
  expect(env).toEqual(inherited)
  expect(run.logged).toEqual([expect.stringContaining('/no/shell')])
})
