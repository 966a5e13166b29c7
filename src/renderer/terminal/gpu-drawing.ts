import { WebglAddon } from '@xterm/addon-webgl'
import type { Terminal } from '@xterm/xterm'

/** Draws with WebGL until the returned function is called. Without a context, or after losing it, xterm uses the DOM. */
export function drawOnGpu(terminal: Terminal): () => void {
  const addon = new WebglAddon()
  addon.onContextLoss(() => addon.dispose())
  try {
    terminal.loadAddon(addon)
  } catch {
    addon.dispose()
  }
  const canvases = [...(terminal.element?.querySelectorAll('canvas') ?? [])]
  return () => {
    addon.dispose()
    // Chromium allows 16 contexts, and would take one from a visible pane before it collected these.
    for (const canvas of canvases) canvas.getContext('webgl2')?.getExtension('WEBGL_lose_context')?.loseContext()
  }
}
