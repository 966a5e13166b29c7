/** The most of a title or a message that is kept. */
const LINE_CHARACTERS = 500

/** Control characters, and the marks that turn the direction of the text around them. */
const UNPRINTABLE = /[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu

/** A program's title or message as one line of printable text. */
export function oneLine(text: string): string {
  return text.slice(0, LINE_CHARACTERS).replace(UNPRINTABLE, ' ').trim()
}
