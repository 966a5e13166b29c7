import type { Terminal } from '@xterm/xterm'
import { useApp } from '../store.ts'

const [LEFT_BUTTON, RIGHT_BUTTON] = [0, 2]

interface LinkHandlers {
  activate: (event: MouseEvent, text: string) => void
  hover: () => void
  leave: () => void
}

/** What xterm remembers of where it last looked for links, which its public interface does not give. */
interface Linkifier {
  _activeLine: number
  _lastBufferCell: unknown
  _handleMouseMove(event: MouseEvent): void
}

/** Gives each click to one taker: a link, the pane's menu, or the program. Agents open a link that is clicked, too. */
export class LinkClicks {
  #isOverLink = false

  /** What makes a link open on a click with Ctrl, or on macOS with Cmd. As in other terminals, a plain click selects. */
  opening(open: (text: string) => void): LinkHandlers {
    return {
      // The second click of a double click has a `detail` of 2.
      activate: (event, text) => void (isOpeningClick(event) && event.detail <= 1 && open(text)),
      hover: () => (this.#isOverLink = true),
      leave: () => (this.#isOverLink = false),
    }
  }

  /**
   * Has xterm look for links again once the screen has changed, and at a click. By itself it looks only as the mouse
   * enters a row, and so would miss a new link there, or open the one that was there before. Call it once it is open.
   */
  keepCurrent(xterm: Terminal): void {
    const { linkifier } = (xterm as unknown as { _core: { linkifier: Linkifier } })._core
    const forgetRow = (): void => {
      linkifier._activeLine = -1
      linkifier._lastBufferCell = undefined
    }
    // xterm does keep the link that the mouse is over up to date.
    xterm.onRender(() => this.#isOverLink || forgetRow())
    const lookAtClick = (event: MouseEvent): void => {
      if (this.#isOverLink || !isOpeningClick(event)) return
      forgetRow()
      linkifier._handleMouseMove(event)
    }
    xterm.screenElement?.addEventListener('mousedown', lookAtClick, { capture: true })
  }

  /** xterm follows links on its screen, and reports the mouse from the element round that. Call it once it is open. */
  keepFromProgram(xterm: Terminal): void {
    xterm.screenElement?.addEventListener('mousedown', (event) => {
      const opensMenu = event.button === RIGHT_BUTTON || (isMac() && event.ctrlKey)
      if (!opensMenu && !(this.#isOverLink && isOpeningClick(event))) return
      event.stopPropagation()
      event.preventDefault()
      xterm.focus()
    })
  }
}

function isOpeningClick({ button, ctrlKey, metaKey }: MouseEvent): boolean {
  return button === LEFT_BUTTON && (metaKey || (ctrlKey && !isMac()))
}

function isMac(): boolean {
  return useApp.getState().platform === 'darwin'
}
