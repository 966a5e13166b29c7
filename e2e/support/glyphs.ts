import type { Pane } from './app.ts'

/** The characters on a pane's screen that its font draws as the box that stands for a missing glyph. */
export async function emptyBoxesIn(pane: Pane): Promise<string> {
  const symbols = [...new Set((await pane.text()).match(/[^\0-\x7f\s\p{M}\p{Cf}]/gu))]
  return pane.element.page().evaluate<string>(`{
    const rows = document.querySelector('[data-pane-id="${pane.id}"] .xterm-rows')
    const drawn = (character) => {
      const context = new OffscreenCanvas(40, 40).getContext('2d')
      context.font = '20px ' + getComputedStyle(rows).fontFamily
      context.fillText(character, 5, 28)
      return context.getImageData(0, 0, 40, 40).data.join()
    }
    // Unicode has no character there.
    const box = drawn('\\u0378')
    ;${JSON.stringify(symbols)}.filter((symbol) => drawn(symbol) === box).join('')
  }`)
}
