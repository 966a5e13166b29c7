// The transcripts that agents have been told to read. Each lies in its agent's own folder, never in the user's project.
// It is part of the conversation that was given it, and is removed once there is no such conversation.
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import * as z from 'zod'
import { transcriptName } from '../../../shared/words/hand-over.ts'
import type { AgentAccount } from '../../conversations/accounts.ts'
import type { ConversationThread } from '../../conversations/conversation-thread.ts'
import { requireAnswer } from '../../hosts/answering.ts'
import { randomId } from '../../process/identity.ts'
import type { Run } from '../../process/run.ts'
import { readAllStored, writeStored } from '../../storage/stored-file.ts'

/** `file` is in the terms of the account's host. `givenTo` is the conversation's id, once that has been found. */
const RECORD = {
  schema: z.object({
    agent: z.string(),
    account: z.object({ hostId: z.string(), path: z.string() }),
    file: z.string(),
    writtenAt: z.number(),
    givenTo: z.string().nullable(),
  }),
}

export class TranscriptFiles {
  readonly #run: Pick<Run, 'dataFolder' | 'hosts' | 'log'>
  readonly #conversations: ConversationThread
  /** Those of this run, whose agents may not have saved their conversations yet. */
  readonly #written = new Set<string>()
  readonly #underWay = new Set<Promise<unknown>>()
  #isClosed = false

  constructor(run: Pick<Run, 'dataFolder' | 'hosts' | 'log'>, conversations: ConversationThread) {
    this.#run = run
    this.#conversations = conversations
  }

  /** Puts the file on record, and then writes it for the user alone. Gives its path on the host. */
  write({ agent, account }: AgentAccount, folder: string, text: string): Promise<string> {
    return this.#beforeClosing(async () => {
      const [id, host] = [randomId(), this.#run.hosts.get(account.hostId)]
      const file = host.path.join(folder, transcriptName(id))
      const path = host.outsidePath(file)
      this.#written.add(id)
      await requireAnswer(dirname(path))
      await writeStored(this.#recordPath(id), RECORD, { agent, account, file, writtenAt: Date.now(), givenTo: null })
      await mkdir(dirname(path), { recursive: true, mode: 0o700 })
      await writeFile(path, text, { mode: 0o600, flag: 'wx' })
      return file
    })
  }

  /** Removes those whose conversation was deleted, or never began. One whose account cannot be read now stays. */
  async removeUnused(): Promise<void> {
    for (const stored of await readAllStored(join(this.#run.dataFolder, 'transcripts'), RECORD)) {
      if (stored.kind !== 'found' || this.#written.has(stored.id)) continue
      if (!stored.value.file.endsWith(transcriptName(stored.id))) continue
      await this.#removeIfUnused(stored.id, stored.value).catch(
        (error: unknown) =>
          this.#isClosed || this.#run.log(`Could not tell whether ${stored.value.file} is in use`, error),
      )
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true
    await Promise.allSettled(this.#underWay)
  }

  async #removeIfUnused(id: string, record: z.infer<typeof RECORD.schema>): Promise<void> {
    const givenTo = await this.#conversations.call(record.account, 'conversationGiven', record)
    await this.#beforeClosing(async () => {
      if (givenTo === null) {
        await rm(this.#run.hosts.get(record.account.hostId).outsidePath(record.file), { force: true })
        await rm(this.#recordPath(id), { force: true })
      } else if (givenTo !== record.givenTo) await writeStored(this.#recordPath(id), RECORD, { ...record, givenTo })
    })
  }

  #recordPath(id: string): string {
    return join(this.#run.dataFolder, 'transcripts', `${id}.json`)
  }

  /** Runs a write that `close` waits for. */
  async #beforeClosing<T>(step: () => Promise<T>): Promise<T> {
    if (this.#isClosed) throw new Error('Tender is quitting.')
    const result = step()
    this.#underWay.add(result)
    return result.finally(() => this.#underWay.delete(result))
  }
}
