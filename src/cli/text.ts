export const CLEAR_LINE = '\r\x1b[K'

/** Takes the control characters out of a text. A title or a file's name must not be able to control the terminal. */
export function printable(line: string): string {
  return line.replace(/[\0-\x08\x0b-\x1f\x7f-\x9f]/g, '\ufffd')
}

/** A line for each value that is set, after its label. */
export function labelledLines(values: Record<string, unknown>): string {
  const lines = Object.entries(values).flatMap(([label, value]) => (value ? `${label.padEnd(12)}${value}` : []))
  return lines.join('\n')
}

/** Rows of cells, with each column as wide as its longest. */
export function columns(rows: string[][]): string {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0)) + 2
  const widths = rows[0]?.map((_, column) => widthOf(column)) ?? []
  const padded = (cell: string, column: number): string => cell.padEnd(widths[column] ?? 0)
  return rows.map((row) => row.map(padded).join('').trimEnd()).join('\n')
}
