import { EventEmitter } from 'node:events'
import type { Message } from '../../shared/app-state.ts'
import type { Log } from '../../shared/errors.ts'
import { randomId } from '../process/identity.ts'

/** What the user has yet to dismiss. */
export class Messages extends EventEmitter<{ change: [] }> {
  current: Message[] = []
  readonly #log: Log

  constructor(log: Log) {
    super()
    this.#log = log
  }

  readonly warn = (text: string): void => {
    this.#log(text)
    this.add({ tone: 'warning', text, path: null })
  }

  add(message: Omit<Message, 'id'>): void {
    if (this.current.some(({ text, undo }) => text === message.text && undo?.id === message.undo?.id)) return
    this.current = [...this.current, { id: randomId(), ...message }]
    this.emit('change')
  }

  dismiss(id: string): void {
    this.current = this.current.filter((message) => message.id !== id)
    this.emit('change')
  }
}
