import { readSync } from 'node:fs'
import type { Readable } from 'node:stream'

/** Far more than a pty holds. A process that has detached may go on writing for ever. */
const MOST_READS = 256

const READ_BYTES = 65_536

/**
 * Has a pty's stream read what is left before it ends or is destroyed. libuv ends it after one more read once the
 * program has hung up, and node-pty destroys it 200 ms after the exit. Either loses the last output on a busy machine.
 */
export function drainBeforeEnd(stream: Readable, fd: number): void {
  const [push, destroy] = [stream.push.bind(stream), stream.destroy.bind(stream)]
  let isDrained = false
  const drain = (): void => {
    if (isDrained || stream.destroyed) return
    isDrained = true
    for (let reads = 0; reads < MOST_READS; reads++) {
      const bytes = readNow(fd)
      if (bytes.length === 0) return
      push(bytes)
    }
  }
  stream.push = (chunk: unknown, encoding) => {
    if (chunk === null) drain()
    return push(chunk, encoding)
  }
  stream.destroy = (error) => {
    drain()
    // Each read emits what a paused stream still holds.
    while (stream.readableLength > 0 && stream.read() !== null);
    return destroy(error)
  }
}

/** Empty if there is nothing more, for now or for good. */
function readNow(fd: number): Buffer {
  const buffer = Buffer.allocUnsafe(READ_BYTES)
  try {
    return buffer.subarray(0, readSync(fd, buffer))
  } catch {
    return Buffer.alloc(0)
  }
}
