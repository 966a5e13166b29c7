import { ensureXvfb, needsVirtualDisplay, startVirtualDisplay } from './virtual-display.ts'

/** Playwright's global set-up: a display for a spec that is run by itself, outside the gate. */
export default async function provideDisplay(): Promise<(() => Promise<void>) | undefined> {
  if (!needsVirtualDisplay) return undefined
  await ensureXvfb()
  const display = await startVirtualDisplay()
  process.env.DISPLAY = display.name
  return display.stop
}
