import { stripVTControlCharacters } from 'node:util'

/** A carriage return, or a move to the first column, with which a progress line is drawn over itself. */
const LINE_RESTART = /\r|\x1b\[[01]?G/

/** A task's output as plain text. A line that was drawn over keeps its last form, and blank lines that cleared a screen become one. */
export function plainLog(output: string): string {
  const lines = output.split('\n').map((line) => {
    const forms = line.split(LINE_RESTART).map((form) => stripVTControlCharacters(form.replaceAll('\x1bc', '')))
    return forms.findLast((form) => form.trim() !== '') ?? ''
  })
  return lines.join('\n').replace(/\n{3,}/g, '\n\n')
}
