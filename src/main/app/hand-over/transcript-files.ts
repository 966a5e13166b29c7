// The transcripts that agents have been told to read. Each lies in its agent's own folder, never in the user's project.
// They are copies of private text, so they go when Tender quits, or after a kill at its next start.
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import * as z from 'zod'
import { isAnswering, requireAnswer } from '../../hosts/answering.ts'
import type { Host } from '../../hosts/host.ts'
import { randomId } from '../../process/identity.ts'
import type { Run } from '../../process/run.ts'
import { readAllStored, writeStored } from '../../storage/stored-file.ts'

/** `path` is as Tender's own process reaches it. */
const RECORD = { schema: z.object({ path: z.string() }) }

const nameOf = (id: string): string => `tender-transcript-${id}.md`

export class TranscriptFiles {
  readonly #records: string
  /** Writes and removals take turns, so that a quit misses no file. */
  #last: Promise<unknown> = Promise.resolve()
  #isClosed = false

  constructor({ dataFolder }: Pick<Run, 'dataFolder'>) {
    this.#records = join(dataFolder, 'transcripts')
  }

  /** Puts the file on record, and then writes it for the user alone. Gives its path on the host. */
  write(host: Host, folder: string, text: string): Promise<string> {
    return this.#inTurn(async () => {
      if (this.#isClosed) throw new Error('Tender is quitting.')
      const id = randomId()
      const file = host.path.join(folder, nameOf(id))
      const path = host.outsidePath(file)
      await requireAnswer(dirname(path))
      await writeStored(join(this.#records, `${id}.json`), RECORD, { path })
      await mkdir(dirname(path), { recursive: true, mode: 0o700 })
      await writeFile(path, text, { mode: 0o600, flag: 'wx' })
      return file
    })
  }

  removeAll(): Promise<void> {
    return this.#inTurn(async () => {
      for (const stored of await readAllStored(this.#records, RECORD)) {
        if (stored.kind !== 'found' || !stored.value.path.endsWith(nameOf(stored.id))) continue
        if (!(await isAnswering(dirname(stored.value.path)))) continue
        await rm(stored.value.path, { force: true })
        await rm(join(this.#records, `${stored.id}.json`), { force: true })
      }
    })
  }

  close(): Promise<void> {
    this.#isClosed = true
    return this.removeAll()
  }

  #inTurn<T>(step: () => Promise<T>): Promise<T> {
    const result = this.#last.then(step)
    this.#last = result.catch(() => {})
    return result
  }
}
