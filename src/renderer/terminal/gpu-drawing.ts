import { WebglAddon } from '@xterm/addon-webgl'
import type { Terminal } from '@xterm/xterm'
import type { Settings } from '../../shared/settings.ts'

let hasGpu: boolean | undefined

/** Emulated on the processor, as in a virtual machine, WebGL is several times slower than the DOM. */
export function wantsWebgl({ webgl }: Settings): boolean {
  if (webgl !== 'auto') return webgl === 'on'
  hasGpu ??= document.createElement('canvas').getContext('webgl2', { failIfMajorPerformanceCaveat: true }) !== null
  return hasGpu
}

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
