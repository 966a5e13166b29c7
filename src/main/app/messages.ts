import { EventEmitter } from 'node:events'
import type { Message } from '../../shared/app-state.ts'
import type { Log } from '../../shared/errors.ts'
import { randomId } from '../process/identity.ts'
import type { Warn } from '../storage/standing-warning.ts'

/** What follows from the user's answer to a message that makes an offer. */
interface Answers {
  /** The message stays if this rejects. */
  accept(): Promise<void>
  /** It has been accepted or dismissed. */
  onGone(): void
}

/** A run can last for weeks. Beyond this many, the oldest past message that is no warning goes. */
const PAST_KEPT = 100

/** What the user has yet to dismiss. A message is a banner at first, and is then put away in a list. */
export class Messages extends EventEmitter<{ change: [] }> {
  current: Message[] = []
  past: Message[] = []
  readonly #log: Log
  readonly #answers = new Map<string, Answers>()

  constructor(log: Log) {
    super()
    this.#log = log
  }

  readonly warn: Warn = (text, until) => {
    this.#log(text)
    const id = this.add({ tone: 'warning', text, path: null, ...(until && { isLasting: true }) })
    until?.addEventListener('abort', () => this.#moveToPast(id, { tone: 'info', isOver: true }))
  }

  /** Gives its id. One that is shown already is not shown twice. */
  add(message: Omit<Message, 'id' | 'at'>, answers?: Answers): string {
    const isSame = ({ text, undo }: Message): boolean => text === message.text && undo?.id === message.undo?.id
    const shown = this.current.find(isSame)
    if (shown) return shown.id
    const id = randomId()
    if (answers) this.#answers.set(id, answers)
    this.past = this.past.filter((earlier) => !isSame(earlier))
    this.current = [...this.current, { id, at: Date.now(), ...message, ...(answers && { isLasting: true }) }]
    this.emit('change')
    return id
  }

  /** Call when the user has had time to read a banner. One that waits for them to act stays. */
  noteSeen(id: string): void {
    if (!this.current.find((message) => message.id === id)?.isLasting) this.#moveToPast(id)
  }

  #moveToPast(id: string, change?: Partial<Message>): void {
    const message = this.current.find((one) => one.id === id)
    if (!message) return
    this.current = this.current.filter((one) => one !== message)
    const spare = this.past.length >= PAST_KEPT && this.past.find(({ tone }) => tone === 'info')
    this.past = [...this.past.filter((one) => one !== spare), { ...message, ...change }]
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
    this.past = this.past.filter((message) => message.id !== id)
    this.emit('change')
  }
}
