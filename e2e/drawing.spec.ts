import { typed } from '../test/support/programs.ts'
import { emptyBoxesIn } from './support/glyphs.ts'
import { appOnNewHome } from './support/new-home.ts'
import { checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

/** From the programs of Claude Code, Codex, Gemini CLI and opencode. DejaVu has none of them. */
const SYMBOLS = '⎿ ⏺ ⏵ ⏸ ⧉ ⎯ ⛶ ⛝ ⑂ ⬝ ⬥ ⦿ ⏳ ⛔ ✅ ❌ ✨ 🎉 🤖'

test("agents' symbols have glyphs, and reverse video is readable on any colour", SLOW, async () => {
  const app = await appOnNewHome()
  const pane = await app.newShell()
  const reversed = ['7', '7;30', '7;31', '7;97', '7;44', '7;38;2;20;20;30', '7;38;2;250;250;250']
  const lines = [SYMBOLS, ...reversed.map((codes) => `\x1b[${codes}m reversed ${codes} \x1b[0m`)]
  await pane.run(
    `clear; ${typed(`print(Buffer.from('${Buffer.from(`${lines.join('\n')}\n`).toString('hex')}', 'hex'))`)}`,
  )
  await pane.shows(`reversed ${reversed.at(-1)}`)
  await expect
    .configure({ soft: true })
    .poll(() => emptyBoxesIn(pane))
    .toBe('')

  // axe measures the contrast of each.
  await checkScreen(app, 'symbols-and-reverse')
  const plain = pane.element.locator('.xterm-rows span', { hasText: /reversed 7\s*$/ })
  await expect(plain).toHaveCSS('color', 'rgb(255, 255, 255)')
  await expect(plain).toHaveCSS('background-color', 'rgb(35, 38, 46)')
})
