import type { Terminal } from '@xterm/headless'

const SLICE_CHARACTERS = 4096

/** Queues output, and calls back once it is parsed. xterm lets other work run between writes, but never within one. */
export function writeInSlices(terminal: Pick<Terminal, 'write'>, text: string, onParsed: () => void): void {
  let at = 0
  while (text.length - at > SLICE_CHARACTERS) terminal.write(text.slice(at, (at += SLICE_CHARACTERS)))
  terminal.write(text.slice(at), onParsed)
}
