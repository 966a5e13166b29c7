/** The message in a server's JSON error, which some agents store whole. Any other text is given as it is. */
export function errorWordsIn(text: string): string {
  const quoted = /"message":\s*("(?:[^"\\]|\\.)*")/.exec(text.slice(0, 10_000))?.[1]
  try {
    return quoted ? errorWordsIn(JSON.parse(quoted) as string) : text
  } catch {
    return text
  }
}
