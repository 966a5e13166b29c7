import { openApp } from '../test/process/fixtures/open-app.ts'
import { isAlive } from '../test/process/fixtures/real-processes.ts'
import {
  awkwardEnv,
  lockHoldersIn,
  NOTHING,
  recordsIn,
  remainsOf,
  sendSignals,
  SIGNAL_MATRIX,
} from '../test/process/fixtures/signal-matrix.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { isLinux } from '../test/support/systems.ts'
import { tenderEnv } from '../test/support/tender.ts'
import { until } from '../test/support/until.ts'
import { wedge } from '../test/support/wedge.ts'
import { expect, SLOW, test } from './support/test.ts'

test.skip(!isLinux, 'These read /proc.')

/** An app with a pane, a guardian, its own lock and the lock of a wedged index. */
async function busyApp(target, caller = []) {
  const home = codexHome()
  await wedge(home)
  const env = tenderEnv(home, awkwardEnv({ target }))
  const app = await openApp(env, home.project, caller)
  await app.newShell()
  await until(async () => (await lockHoldersIn(env)).length === 2)
  const children = await recordsIn(env)
  expect(children.map(({ role }) => role)).toEqual(expect.arrayContaining(['guardian', 'pane']))

  async function expectNothingLeft() {
    const ours = children.flatMap(({ leader, owner }) => [leader, owner])
    expect(await Promise.all(ours.map(isAlive))).not.toContain(true)
    // Chromium's own helpers end by themselves, a moment after the app.
    await expect.poll(() => remainsOf(app.launcher.pid, children, env), { intervals: [25] }).toEqual(NOTHING)
  }
  return { launcher: app.launcher, shell: children.find(({ role }) => role === 'pane').leader, expectNothingLeft }
}

/** Each signal and each target once, alone and followed by another. */
const SAMPLE = [
  'SIGINT to the group',
  'SIGTERM to the process, and SIGINT during the clean-up',
  'SIGHUP to the group, and SIGTERM during the clean-up',
]

for (const signals of SIGNAL_MATRIX) {
  const tier = SAMPLE.includes(signals.title) ? {} : SLOW
  test(`tender open dies of the first signal and leaves nothing: ${signals.title}`, tier, async () => {
    const { launcher, shell, expectNothingLeft } = await busyApp(signals.target)
    await sendSignals(launcher.pid, signals, shell)
    expect(await launcher.ended).toMatchObject({ signal: signals.first })
    await expectNothingLeft()
  })
}

test('tender open stops the shell loop that calls it', async () => {
  const loop = ['bash', '-c', 'for round in 1 2; do "$@"; echo went on; exit; done', 'bash']
  const { launcher, expectNothingLeft } = await busyApp('group', loop)
  process.kill(-launcher.pid, 'SIGINT')
  const { signal, stdout } = await launcher.ended
  expect(signal).toBe('SIGINT')
  expect(stdout).not.toContain('went on')
  await expectNothingLeft()
})
