import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { openApp } from '../test/process/fixtures/open-app.ts'
import { host, isAlive, kill, trackPidIn, untilDead } from '../test/process/fixtures/real-processes.ts'
import { recordsIn } from '../test/process/fixtures/signal-matrix.ts'
import { job } from '../test/process/fixtures/test-run.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { threadCount, threadIds } from '../test/support/codex-index.ts'
import { typed } from '../test/support/programs.ts'
import { watchedCodex } from '../test/support/recovery.ts'
import { isPosix } from '../test/support/systems.ts'
import { tempFolder } from '../test/support/temp-folder.ts'
import { tenderEnv } from '../test/support/tender.ts'
import { until } from '../test/support/until.ts'
import { obstructIndexing, wedge } from '../test/support/wedge.ts'
import { expect, test } from './support/test.ts'

test.skip(!isPosix, 'Windows has no sessions.')

const recordWith = (env, role) => until(async () => (await recordsIn(env)).find((record) => record.role === role))

/** A pane with a job that no hang-up ends, and a detached process. */
async function appWithJobs(home, env) {
  const app = await openApp(env, home.project)
  const pane = await app.newShell()
  await pane.run(`nohup ${job('stubborn', 'trap "" TERM')} & ${typed("detach('detached')")}`)
  const stubborn = await trackPidIn(join(home.project, 'stubborn'))
  const detached = await trackPidIn(join(home.project, 'detached'))
  const { leader: guardian, owner: main } = await recordWith(env, 'guardian')
  return { app, main, guardian, stubborn, detached }
}

test("after SIGKILL the guardian ends the panes' sessions, and no survivor holds the DevTools port", async () => {
  const home = codexHome()
  const env = tenderEnv(home, { TMPDIR: tempFolder() })
  const { app, main, guardian, stubborn, detached } = await appWithJobs(home, env)
  const shell = (await recordWith(env, 'pane')).leader
  const ports = async () => (await host.listeners([])).map(({ port }) => port)
  expect(await ports()).toContain(app.port)

  await kill(main)
  await untilDead(guardian)
  expect(await Promise.all([shell, stubborn, detached].map(isAlive))).toEqual([false, false, true])
  expect(readdirSync(env.TMPDIR)).toEqual([])
  await expect.poll(ports).not.toContain(app.port)
  expect(await app.launcher.ended).toMatchObject({ code: 1, stderr: expect.stringContaining('ended by SIGKILL') })
})

test('the next start sweeps what a killed guardian could not, and adopts the claimant', async () => {
  const home = codexHome({ conversations: 4 })
  await wedge(home, { leaseSecondsLeft: 0, after: 1 })
  const letFinish = obstructIndexing(home, 2)
  const codex = watchedCodex()
  const env = tenderEnv(home, { TENDER_CODEX: codex.executable })
  const { main, guardian, stubborn, detached } = await appWithJobs(home, env)
  await until(() => threadCount(home) === 2)
  const claimant = (await recordWith(env, 'claimant')).leader

  await kill(guardian)
  await kill(main)
  expect(await isAlive(stubborn)).toBe(true)
  const next = await openApp(env, home.project)
  await untilDead(stubborn)
  await until(async () => (await recordWith(env, 'claimant')).owner.pid !== main.pid)
  expect(await Promise.all([claimant, detached].map(isAlive))).toEqual([true, true])

  letFinish()
  await expect(next.page.getByTestId('home-status')).toHaveAttribute('data-state', 'ready')
  expect(threadIds(home)).toEqual(home.conversations.map(({ id }) => id))
  expect(codex.starts().filter((args) => args === 'app-server')).toHaveLength(1)
  next.launcher.process.kill('SIGTERM')
  await next.launcher.ended
})
