/** The part of xterm's buffer that is read here, which its headless build has too. */
export interface Screen {
  length: number
  getLine(row: number): { isWrapped: boolean; translateToString(trimRight: boolean): string } | undefined
}

/** The last rows as plain text, with the lines that the terminal wrapped joined again. */
export function screenText(screen: Screen, rows = screen.length): string {
  let text = ''
  for (let row = Math.max(0, screen.length - rows); row < screen.length; row++) {
    const line = screen.getLine(row)
    if (line) text += (line.isWrapped ? '' : '\n') + line.translateToString(true)
  }
  return text.replace(/^\n/, '').trimEnd()
}
