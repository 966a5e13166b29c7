import { EventEmitter } from 'node:events'
import type { Message } from '../../shared/app-state.ts'
import type { Log } from '../../shared/errors.ts'
import { randomId } from '../process/identity.ts'

/** What follows from the user's answer to a message that makes an offer. */
interface Answers {
  /** The message stays if this rejects. */
  accept(): Promise<void>
  /** It has been accepted or dismissed. */
  onGone(): void
}

/** What the user has yet to dismiss. */
export class Messages extends EventEmitter<{ change: [] }> {
  current: Message[] = []
  readonly #log: Log
  readonly #answers = new Map<string, Answers>()

  constructor(log: Log) {
    super()
    this.#log = log
  }

  readonly warn = (text: string): void => {
    this.#log(text)
    this.add({ tone: 'warning', text, path: null })
  }

  add(message: Omit<Message, 'id'>, answers?: Answers): void {
    if (this.current.some(({ text, undo }) => text === message.text && undo?.id === message.undo?.id)) return
    const id = randomId()
    if (answers) this.#answers.set(id, answers)
    this.current = [...this.current, { id, ...message }]
    this.emit('change')
  }

  /** A second click does nothing. */
  async accept(id: string): Promise<void> {
    const answers = this.#answers.get(id)
    if (!answers) return
    this.#answers.delete(id)
    await answers.accept().finally(() => this.#answers.set(id, answers))
    this.dismiss(id)
  }

  dismiss(id: string): void {
    this.#answers.get(id)?.onGone()
    this.#answers.delete(id)
    this.current = this.current.filter((message) => message.id !== id)
    this.emit('change')
  }
}
