import { readdirSync } from 'node:fs'
import { codexAction } from '../src/shared/codex/panes.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { backfillRow } from '../test/support/codex-index.ts'
import { typed } from '../test/support/programs.ts'
import { tempFolder } from '../test/support/temp-folder.ts'
import { wedge } from '../test/support/wedge.ts'
import { appOnNewHome } from './support/new-home.ts'
import { expect, test } from './support/test.ts'

const waiting = (home) =>
  `state db backfill is running at ${home}; waiting up to 30s before retrying startup initialization`
const timeout = (home) => `  Cause: timed out waiting for state db backfill at ${home} after 30s (status: running)`
const notReady = (home) =>
  `Error: app server did not become ready on ${home}/app-server-control/app-server-control.sock`

/** A command that prints a byte at a time, in changing colours, starting near the right edge. */
function printing(text) {
  const coloured = [...text].map((letter, at) => `\x1b[3${at % 7}m${letter}`).join('')
  const output = JSON.stringify(`\x1b[999C\x1b[12D${coloured}\x1b[0m\nprinted\n`)
  return `clear; ${typed(`for (const byte of Buffer.from(${output})) print(Buffer.of(byte))`)}`
}

test('each text about a wedged home that Tender does not know raises a notice, and only a click recovers it', async () => {
  const other = codexHome({ conversations: 4, name: 'another home é' })
  await wedge(other, { leaseSecondsLeft: 0 })
  const app = await appOnNewHome()
  const pane = await app.newShell()
  await app.page.clock.install()
  const readIt = async () => {
    await pane.element.locator('.xterm-screen').click()
    await app.page.keyboard.press('Shift')
    await app.page.clock.runFor(21_000)
  }

  for (const text of [waiting, timeout, notReady]) {
    if (text !== waiting) await pane.notice.getByRole('button', { name: 'Dismiss' }).click()
    await expect(pane.notice).toHaveCount(0)
    await pane.run(printing(text(other.path)))
    await expect(pane.notice).toContainText(`${other.path}: Tender has only read this home`)
  }
  expect(backfillRow(other).status).toBe('running')

  // Once read, a banner that waits for the user folds, and one about what is over goes.
  await readIt()
  await expect(pane.notice.getByText('Tender has only read this home')).toBeHidden()
  await pane.notice.getByRole('button', { name: 'Recover this home' }).click()
  await expect(pane.notice).toHaveAttribute('data-kind', 'ready')
  expect(backfillRow(other).status).toBe('complete')
  await expect(pane.notice).toBeVisible()
  await readIt()
  await expect(pane.notice).toHaveCount(0)
})

test('the same words about a healthy home, or about a folder that is none, raise nothing', async () => {
  const app = await appOnNewHome()
  await expect(app.page.getByTestId('home-status')).toHaveAttribute('data-state', 'ready')
  const pane = await app.newShell()
  const plainFolder = tempFolder()
  await pane.run(printing([waiting, timeout, notReady].map((text) => text(app.home.path)).join('\n')))
  await pane.shows('printed')

  // The call that the page makes for such words. It resolves once the hint has been checked.
  const causes = ['backfill', 'not-ready', 'checksum', 'locked', 'damaged', 'config', 'disk-full']
  const hints = [
    ...causes.map((cause) => ({ cause, folder: app.home.path })),
    { cause: 'backfill', folder: plainFolder },
  ]
  for (const hint of hints) {
    await app.page.evaluate((input) => window.tender.call('pane.act', input), {
      paneId: pane.id,
      action: codexAction({ type: 'hint', hint }),
    })
  }
  await app.newShell()
  await expect(app.page.getByTestId('pane-notice')).toHaveCount(0)
  expect(readdirSync(plainFolder)).toEqual([])
})
