// A fault in one pane, or on one disk, stays there.
import { basename } from 'node:path'
import { processes } from '../test/hosts/stand-ins/this-system.js'
import { canMountFuse, NEEDS_FUSE, networkDisk } from '../test/support/network-disk.ts'
import { typed } from '../test/support/programs.ts'
import { tender } from '../test/support/tender.ts'
import { launchApp, thenPrompt } from './support/app.ts'
import { appOnNewHome } from './support/new-home.ts'
import { clickLink, pointAt, recordUrls } from './support/terminal.ts'
import { expect, SLOW, test } from './support/test.ts'

test('huge counts and a flood of links hold up neither the page nor another pane, and a link still opens', async () => {
  const app = await appOnNewHome()
  const urls = await recordUrls(app)
  const pane = await app.newShell()
  const counts = [...'LMSTbIZ'].map((final) => `x\x1b[999999999${final}`).join('')
  await pane.run(typed(`print(${JSON.stringify(`${counts}\ncounted`)} + 1)`))
  await pane.shows('counted1')

  const link = JSON.stringify('\x1b]8;;http://127.0.0.1:9/N\x07link-N\x1b]8;;\x07\n')
  await pane.run(typed(`for (let at = 1; at <= 30000; at++) print(${link}.replaceAll('N', at))`))
  await pane.shows(thenPrompt(/link-30000\n.*/))
  // The page may have skipped ahead. It has caught up once it draws the last link with the scrollback above it.
  await pointAt(pane, 'link-30000')
  await expect(pane.element.locator('.xterm-vertical .xterm-slider')).not.toHaveCSS('top', '0px')
  await clickLink(app, pane, 'link-29999')
  await expect.poll(urls).toEqual(['http://127.0.0.1:9/29999'])

  await app.newShell()
  expect(await app.quit()).toEqual({ code: 0, signal: null })
})

for (const silence of ['silent', 'holding'] as const) {
  const title = `panes restored on a dead mount say so, and the app works, saves and quits: ${silence}`
  test(title, silence === 'holding' ? SLOW : {}, async () => {
    test.skip(!canMountFuse(), NEEDS_FUSE)
    const disk = await networkDisk()
    const first = await appOnNewHome()
    const { env, home } = first
    for (let number = 1; number <= 6; number++) await tender(['pane', 'open', '--workspace', disk.folder(number)], env)
    await first.terminate()

    await disk.become(silence)
    const app = await launchApp(env, disk.folder(6))
    const card = app.page.getByTestId('pane-notice').filter({ visible: true })
    await expect(card).toContainText(`Waiting for ${disk.folder(6)} to answer.`)
    await expect(app.page.getByText('not checked')).toHaveCount(6)
    await app.page.screenshot({ path: test.info().outputPath('waiting-for-folder.png') })
    await card.getByRole('button', { name: 'Close' }).click()
    await expect(card).toHaveCount(0)

    await app.page.getByText(basename(home.project), { exact: true }).first().click()
    const shell = await app.newShell()
    await shell.run(typed("print('kept' + 1)"))
    await shell.shows('kept1')
    const started = new Set(processes().flatMap(({ pid, parent }) => (parent === app.pid ? pid : [])))
    const probes = () =>
      processes().filter(({ session, words }) => started.has(session) && words('cmdline').includes('--norc'))
    expect(probes().length).toBeGreaterThan(6)
    expect(await app.quit()).toEqual({ code: 0, signal: null })
    // The kernel lets nothing end that waits for a request which the server has taken.
    if (silence === 'holding') await disk.become('answering')
    await expect.poll(probes).toEqual([])

    await disk.become(silence)
    const again = await launchApp(env)
    await again.pane(shell.id).shows('kept1')
    await again.page
      .getByText(basename(disk.folder(1)), { exact: true })
      .first()
      .click()
    const waiting = again.page.getByTestId('pane').filter({ visible: true })
    await expect(waiting).toHaveAttribute('data-phase', 'waiting-for-folder')
    await disk.become('answering')
    await expect(waiting).toHaveAttribute('data-phase', 'running')
    await expect(again.page.getByText('not checked')).toHaveCount(0)
    await again.terminate()
  })
}

test('the app quits although one of its own calls was under way when a mount died', SLOW, async () => {
  test.skip(!canMountFuse(), NEEDS_FUSE)
  const disk = await networkDisk()
  const app = await appOnNewHome()
  await disk.become('silent')
  await app.electron.evaluate(
    (_, path) =>
      void process
        .getBuiltinModule('node:fs')
        .promises.stat(path)
        .catch(() => {}),
    disk.folder(1),
  )
  await app.newShell()
  expect(await app.quit()).toEqual({ code: null, signal: 'SIGTERM' })
})
