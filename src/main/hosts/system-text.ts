/** Windows programs may write UTF-16, in which every line has a zero byte, and may lead with a byte order mark. */
export function systemText(bytes: Buffer): string {
  return new TextDecoder(bytes.includes(0) ? 'utf-16le' : 'utf-8').decode(bytes)
}
