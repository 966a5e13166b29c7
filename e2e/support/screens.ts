import axe from 'axe-core'
import type { App } from './app.ts'
import { expect, test } from './test.ts'

/** Has axe look at the window in both themes, and saves a screenshot of each. A minor fault counts only with `anyImpact`. */
export async function checkScreen(
  { page }: Pick<App, 'page'>,
  name: string,
  { anyImpact = false } = {},
): Promise<void> {
  if (!(await page.evaluate(`'axe' in window`))) await page.evaluate(axe.source)
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme })
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme)
    // xterm draws its rows in the new colours in the next frame.
    await page.evaluate(`new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))`)
    // Text that a program asks to have dimmed is its own choice.
    const { violations } = await page.evaluate<axe.AxeResults>(
      `axe.run({ exclude: '.xterm-dim' }, { resultTypes: ['violations'] })`,
    )
    const serious = violations.filter(({ impact }) => anyImpact || impact === 'serious' || impact === 'critical')
    expect
      .soft(serious.map(({ id, nodes }) => `${name}, ${colorScheme}: ${id} at ${nodes.map(({ target }) => target)}`))
      .toEqual([])
    await page.screenshot({ path: test.info().outputPath(`${name}-${colorScheme}.png`) })
  }
}

/** Does the same, with faults of any weight, in the smallest window and then at 1280 by 800. */
export async function checkBothSizes(app: App, name: string): Promise<void> {
  for (const size of [
    { width: 640, height: 420 },
    { width: 1280, height: 800 },
  ]) {
    await app.electron.evaluate(
      ({ BrowserWindow }, { width, height }) => BrowserWindow.getAllWindows()[0]?.setContentSize(width, height),
      size,
    )
    await expect.poll(() => app.page.evaluate('innerWidth')).toBe(size.width)
    await checkScreen(app, `${name}-${size.width}`, { anyImpact: true })
  }
}
