// Reads the escape sequences with which a program reports its status, its notifications and its title.
import type { Terminal } from '@xterm/headless'
import type { AgentSignal, Report } from '../../../shared/agent-status.ts'
import { oneLine } from '../../../shared/one-line.ts'

const REPORTED = new Map<string, Report['state']>([
  ['idle', 'idle'],
  ['working', 'working'],
  ['blocked', 'needs-you'],
  ['done', 'done'],
  ['error', 'failed'],
  ['clear', 'clear'],
])

/** ConEmu's commands, such as `4;1;50` for progress, share the number 9. */
const CONEMU_COMMAND = /^\d+(;|$)/

/** The most of a sequence that is read. A message is cut far shorter. */
const SEQUENCE_CHARACTERS = 8192

export function listenForSignals(
  terminal: Terminal,
  note: (signal: AgentSignal) => void,
  reply: (text: string) => void,
): void {
  const on = (code: number, handle: (text: string) => void): void =>
    void terminal.parser.registerOscHandler(code, (text) => (handle(text.slice(0, SEQUENCE_CHARACTERS)), true))
  const notify = (...parts: string[]): void => {
    const text = oneLine(parts.filter(Boolean).join(': '))
    if (text) note({ type: 'notification', text })
  }

  terminal.onBell(() => {
    // `less -X` stays on the normal screen, and still asks for an application's arrow keys.
    const isFullScreen = terminal.buffer.active.type === 'alternate' || terminal.modes.applicationCursorKeysMode
    note({ type: 'bell', ...(isFullScreen && { isFullScreen }) })
  })
  terminal.onTitleChange((text) => note({ type: 'title', text: oneLine(text) }))
  on(7501, (text) => {
    if (text === '?') return reply('\x1b]7501;?\x1b\\')
    const { state: word = '', id, msg = '', title = '', app, session } = keysIn(text)
    const state = REPORTED.get(word)
    if (!state) return
    const message = oneLine(fromBase64(msg || (id ? title : '')))
    note(id ? { type: 'part', id, state, message } : { type: 'report', state, message, app, session })
  })
  on(9, (text) => CONEMU_COMMAND.test(text) || notify(text))
  on(777, (text) => {
    const [command, title = '', ...body] = text.split(';')
    if (command === 'notify') notify(title, body.join(';'))
  })
  on(99, kittyNotifications(notify, reply))
}

/** OSC 99 is `KEYS;PAYLOAD`. A title and a body may come in several parts, of which the last has no `d=0`. */
function kittyNotifications(
  notify: (title: string, body: string) => void,
  reply: (text: string) => void,
): (text: string) => void {
  let unfinished = { id: '', title: '', body: '' }
  return (text) => {
    const [keys = '', ...rest] = text.split(';')
    const { i: id = '0', p: part = 'title', d: isLast = '1', e: isEncoded = '0' } = keysIn(keys)
    // The id is sent back to the program as input, so nothing in it may act as a key.
    if (part === '?') return reply(`\x1b]99;i=${id.replace(/[^\w+.-]/g, '')}:p=?;p=title,body:o=always\x1b\\`)
    if (unfinished.id !== id) unfinished = { id, title: '', body: '' }
    if (part === 'title' || part === 'body') {
      const payload = isEncoded === '1' ? fromBase64(rest.join(';')) : rest.join(';')
      unfinished[part] = (unfinished[part] + payload).slice(0, SEQUENCE_CHARACTERS)
    }
    if (isLast === '0') return
    notify(unfinished.title, unfinished.body)
    unfinished = { id: '', title: '', body: '' }
  }
}

/** Reads `key=value:key=value`. */
function keysIn(text: string): Record<string, string | undefined> {
  return Object.fromEntries(text.split(':').map((pair) => pair.split('=', 2)))
}

function fromBase64(text: string): string {
  return Buffer.from(text, 'base64').toString()
}
