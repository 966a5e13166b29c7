/** The line of a TOML text that sets a dotted key, or else the only one that has its last part as a word. */
export function lineOfKey(text: string, key: string): number | null {
  const lines = text.split('\n')
  const plain = (name: string): string => name.replace(/["'\s]/g, '')
  let table = ''
  for (const [at, line] of lines.entries()) {
    const header = /^\s*\[+([^\]=,]+)\]+\s*(#|$)/.exec(line)?.[1]
    if (header) table = `${plain(header)}.`
    const name = header ? plain(header) : line.includes('=') && table + plain(line.slice(0, line.indexOf('=')))
    if (name === plain(key)) return at + 1
  }
  const word = key.split('.').at(-1) ?? ''
  const matches = lines.flatMap((line, at) =>
    line
      .replace(/#.*/, '')
      .split(/[^\w-]/)
      .includes(word)
      ? at + 1
      : [],
  )
  return matches.length === 1 ? (matches[0] ?? null) : null
}
