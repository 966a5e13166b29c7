// The mouse, the input method and drags, as a terminal gets them from the system.
import type { App, Pane } from './app.ts'
import { expect } from './test.ts'

/** The middle of the first character of the last `text` that is drawn within one row. */
export async function pointAt(pane: Pane, text: string): Promise<{ x: number; y: number }> {
  const find = () =>
    pane.element.locator('.xterm-rows').evaluate((rows, wanted) => {
      const row = [...rows.children].findLast(({ textContent }) => textContent.includes(wanted))
      if (!row) return null
      let offset = row.textContent.lastIndexOf(wanted)
      for (const { firstChild: node, textContent } of row.children) {
        if (node && offset < textContent.length) {
          const range = rows.ownerDocument.createRange()
          range.setStart(node, offset)
          range.setEnd(node, offset + 1)
          const { x, y, width, height } = range.getBoundingClientRect()
          return { x: x + width / 2, y: y + height / 2 }
        }
        offset -= textContent.length
      }
      return null
    }, text)
  let point = { x: 0, y: 0 }
  await expect.poll(async () => (point = (await find()) ?? point).x).toBeGreaterThan(0)
  return point
}

/** Moves onto a link, and clicks it with Ctrl or Cmd. */
export async function clickLink({ page }: App, pane: Pane, text: string, options = {}): Promise<void> {
  const screen = pane.element.locator('.xterm-screen')
  await page.mouse.move(0, 0)
  await expect(screen).not.toHaveClass(/xterm-cursor-pointer/)
  await page.keyboard.down('ControlOrMeta')
  let point = { x: 0, y: 0 }
  // The mouse follows the text, which an agent may move or draw anew as its turn ends.
  const isOverLink = async () => {
    const now = await pointAt(pane, text)
    const isThere = now.x === point.x && now.y === point.y
    if (isThere && (await screen.evaluate((one) => one.matches('.xterm-cursor-pointer')))) return true
    point = now
    // xterm looks for a link only when the cell is another than last time.
    await page.mouse.move(point.x + 10, point.y)
    await page.mouse.move(point.x, point.y)
    return false
  }
  await expect.poll(isOverLink, { intervals: [50] }).toBe(true)
  await page.mouse.click(point.x, point.y, options)
  await page.keyboard.up('ControlOrMeta')
}

/** Keeps the app from opening URLs. Gives a function that takes those which it would have opened. */
export async function recordUrls({ electron }: App): Promise<() => Promise<string[]>> {
  const opened = await electron.evaluateHandle(async ({ shell }) => {
    const urls: string[] = []
    shell.openExternal = async (url: string) => void urls.push(url)
    return urls
  })
  return () => opened.evaluate(async (urls) => urls.splice(0))
}

export async function dropFiles({ page }: App, files: string[]): Promise<void> {
  const cdp = await page.context().newCDPSession(page)
  const data = { items: [], files, dragOperationsMask: 1 }
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await cdp.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data })
}

/**
 * Presses Shift+Enter while a syllable is being composed. A Korean input method takes the key, commits the syllable and
 * passes the key on, all at once. With `commitsFirst` false, the key arrives while the syllable is still open.
 */
export async function composeAndBreakLine({ page }: App, syllable: string, commitsFirst = true): Promise<void> {
  const cdp = await page.context().newCDPSession(page)
  const key = (type: 'rawKeyDown' | 'keyUp', windowsVirtualKeyCode: number) =>
    cdp.send('Input.dispatchKeyEvent', { type, key: 'Enter', code: 'Enter', modifiers: 8, windowsVirtualKeyCode })
  const commit = () => cdp.send('Input.insertText', { text: syllable })
  await cdp.send('Input.imeSetComposition', { text: syllable, selectionStart: 1, selectionEnd: 1 })
  // xterm notes how long the syllable is in a timer of its own.
  await page.evaluate('new Promise((resolve) => setTimeout(resolve))')
  await Promise.all(commitsFirst ? [key('rawKeyDown', 229), commit(), key('rawKeyDown', 13)] : [key('rawKeyDown', 13)])
  await key('keyUp', 13)
}
