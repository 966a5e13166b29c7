/** The part of xterm's buffer that is read here, which its headless build has too. */
export interface Rows {
  length: number
  getLine(
    row: number,
  ): { isWrapped: boolean; translateToString(trim: boolean, from: number, to: number): string } | undefined
}

/** Some rows as plain text, with the lines that the terminal wrapped joined again. A row can hold more than `cols` shows. */
export function textOfRows(rows: Rows, cols: number, from: number, to = rows.length): string {
  let text = ''
  for (let row = Math.max(0, from); row < to; row++) {
    const line = rows.getLine(row)
    if (line) text += (line.isWrapped ? '' : '\n') + line.translateToString(true, 0, cols)
  }
  return text.replace(/^\n/, '')
}

/** The last rows of the buffer that a terminal shows. */
export function screenText({ buffer, cols }: { buffer: { active: Rows }; cols: number }, lastRows = Infinity): string {
  return textOfRows(buffer.active, cols, buffer.active.length - lastRows).trimEnd()
}
