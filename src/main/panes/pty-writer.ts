import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs'
import { codeOf } from '../../shared/errors.ts'
import { PASTE_END, PASTE_START } from '../../shared/terminal/paste.ts'

const CTRL_C = '\x03'

/** The wait before another try at a full pty doubles from the first to the second. */
const RETRY_MS = { least: 1, most: 50 }

/** The most that is written before the main thread is given to other work. */
const BATCH_BYTES = 65_536

/** A terminal's input queue holds at least this much. Behind a full one, Ctrl-C is never seen. */
const SMALLEST_QUEUE_BYTES = 1000

/** The master side of a POSIX pty. */
export interface Master {
  fd: number
  /** The path of the program's side. */
  ptsName: string
  isClosed(): boolean
}

/** Feeds a pty as fast as its program reads. node-pty's own writer spins a core for as long as the program does not. */
export class PtyWriter {
  /** The bytes that the pty has had no room for. */
  backlog = 0
  readonly #master: Master
  #queue: Buffer[] = []
  #sinceCtrlC = 0
  #retryMs = RETRY_MS.least
  #timer: NodeJS.Timeout | undefined

  constructor(master: Master) {
    this.#master = master
  }

  write(data: string | Buffer): void {
    if (data === CTRL_C) this.#dropUnread()
    this.#enqueue(Buffer.from(data))
    this.#pump()
  }

  #enqueue(bytes: Buffer): void {
    this.#queue.push(bytes)
    this.backlog += bytes.length
    this.#sinceCtrlC += bytes.length
  }

  #pump(): void {
    clearTimeout(this.#timer)
    let batchBytes = 0
    for (let bytes = this.#queue[0]; bytes && batchBytes < BATCH_BYTES; bytes = this.#queue[0]) {
      const written = this.#tryWrite(bytes.subarray(0, BATCH_BYTES))
      batchBytes += written
      this.backlog -= written
      if (written === bytes.length) this.#queue.shift()
      else if (written === 0) break
      else this.#queue[0] = bytes.subarray(written)
    }
    this.#retryMs = batchBytes > 0 ? RETRY_MS.least : Math.min(this.#retryMs * 2, RETRY_MS.most)
    if (this.#queue.length > 0) this.#timer = setTimeout(() => this.#pump(), this.#retryMs)
  }

  /** Writes what fits, and gives the byte count. A closed pty takes all, as its descriptor may have been reused. */
  #tryWrite(bytes: Buffer): number {
    try {
      return this.#master.isClosed() ? bytes.length : writeSync(this.#master.fd, bytes)
    } catch (error) {
      return codeOf(error) === 'EAGAIN' ? 0 : bytes.length
    }
  }

  /** Drops what is left of a paste, here and in the system, and ends its bracket if the program has read the start. */
  #dropUnread(): void {
    if (this.#sinceCtrlC < SMALLEST_QUEUE_BYTES) return
    const dropped = Buffer.concat([...this.#flushInputQueue(), ...this.#queue])
    this.#queue = []
    this.backlog = this.#sinceCtrlC = 0
    const [start, end] = [dropped.indexOf(PASTE_START), dropped.indexOf(PASTE_END)]
    if (end >= 0 && (start < 0 || end < start)) this.#enqueue(Buffer.from(PASTE_END))
  }

  /** Empties the terminal's input queue by reading it, as Node has no call that flushes one. */
  #flushInputQueue(): Buffer[] {
    const taken: Buffer[] = []
    if (this.#master.isClosed()) return taken
    let terminal: number | undefined
    try {
      terminal = openSync(this.#master.ptsName, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY)
      const buffer = Buffer.alloc(BATCH_BYTES)
      for (let read = readSync(terminal, buffer); read > 0; read = readSync(terminal, buffer))
        taken.push(Buffer.from(buffer.subarray(0, read)))
    } catch {
      // The queue is empty, or the terminal has gone.
    }
    if (terminal !== undefined) closeSync(terminal)
    return taken
  }
}
