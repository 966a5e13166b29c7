import type { IParser } from '@xterm/headless'

/** `SELECTIONS;BASE64`. The parser has dropped any line breaks. */
const COPY = /^[cpqs0-7]*;([A-Za-z0-9+/]+)={0,2}$/

/**
 * Reads OSC 52, with which a program sets the clipboard. A `?` in place of the text asks to read it, and gets no answer.
 * Anything else that is not text would clear it, and is ignored too.
 */
export function listenForCopies(parser: IParser, copy: (text: string) => void): void {
  parser.registerOscHandler(52, (sequence) => {
    const text = Buffer.from(COPY.exec(sequence)?.[1] ?? '', 'base64').toString()
    if (text) copy(text)
    return true
  })
}
