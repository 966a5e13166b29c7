import { acceleratorOf, type CommandId } from '../../src/shared/commands.ts'

const PLAYWRIGHT_NAMES: Record<string, string> = {
  Cmd: 'Meta',
  Ctrl: 'Control',
  Left: 'ArrowLeft',
  Right: 'ArrowRight',
  Up: 'ArrowUp',
  Down: 'ArrowDown',
}

/** A command's shortcut in the product's own key map, as Playwright spells it. */
export function keysOf(id: CommandId, platform: string = process.platform): string {
  const accelerator = acceleratorOf(id, platform)
  if (!accelerator) throw new Error(`The command ${id} has no shortcut.`)
  return accelerator.replace(/\w+/g, (key) => PLAYWRIGHT_NAMES[key] ?? key)
}
